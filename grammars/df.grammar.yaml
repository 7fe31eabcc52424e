format: 3
version: 1
name: df
program: df
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  report:
    usage: df [options] [<files>...]
    any_operand: true
    options:
      all: {flag: [-a, --all]}
      block_size: {flag: [-B, --block-size], value: required}
      human_readable: {flag: [-h, --human-readable]}
      si: {flag: [-H, --si]}
      inodes: {flag: [-i, --inodes]}
      kilobytes: {flag: -k}
      local: {flag: [-l, --local]}
      no_sync: {flag: --no-sync}
      output: {flag: --output, value: optional}
      portability: {flag: [-P, --portability]}
      sync: {flag: --sync}
      total: {flag: --total}
      type: {flag: [-t, --type], value: required, repeated: true}
      print_type: {flag: [-T, --print-type]}
      exclude_type: {flag: [-x, --exclude-type], value: required, repeated: true}
      ignored: {flag: -v}
      help: {flag: --help}
      version: {flag: --version}
      megabytes: {flag: -m}
