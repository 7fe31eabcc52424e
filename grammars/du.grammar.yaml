format: 3
version: 1
name: du
program: du
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  measure:
    usage: du [options] [<files>...]
    any_operand: true
    options:
      "null": {flag: [-0, --null]}
      all: {flag: [-a, --all]}
      apparent_size: {flag: --apparent-size}
      block_size: {flag: [-B, --block-size], value: required}
      bytes: {flag: [-b, --bytes]}
      total: {flag: [-c, --total]}
      dereference_args: {flag: [-D, -H, --dereference-args]}
      dereference: {flag: [-L, --dereference]}
      no_dereference: {flag: [-P, --no-dereference]}
      max_depth: {flag: [-d, --max-depth], value: required}
      files0_from: {flag: --files0-from, value: required}
      human_readable: {flag: [-h, --human-readable]}
      si: {flag: --si}
      kibibytes: {flag: -k}
      mebibytes: {flag: -m}
      inodes: {flag: --inodes}
      count_links: {flag: [-l, --count-links]}
      separate_dirs: {flag: [-S, --separate-dirs]}
      summarize: {flag: [-s, --summarize]}
      threshold: {flag: [-t, --threshold], value: required}
      time: {flag: --time, value: optional}
      time_style: {flag: --time-style, value: required}
      exclude_from: {flag: [-X, --exclude-from], value: required, repeated: true}
      exclude: {flag: --exclude, value: required, repeated: true}
      one_file_system: {flag: [-x, --one-file-system]}
      help: {flag: --help}
      version: {flag: --version}
