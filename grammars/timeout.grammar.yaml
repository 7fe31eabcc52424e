format: 2
version: 1
name: timeout
program: timeout
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  run:
    usage: timeout [options] <duration> [<command>...]
    any_operand: true
    options_first: true
    options:
      signal: {flag: [-s, --signal], value: required}
      kill_after: {flag: [-k, --kill-after], value: required}
      foreground: {flag: --foreground}
      preserve_status: {flag: --preserve-status}
      verbose: {flag: [-v, --verbose]}
      help: {flag: --help}
      version: {flag: --version}
    operands:
      duration: {unless: [help, version]}
      command: {command: whole}
