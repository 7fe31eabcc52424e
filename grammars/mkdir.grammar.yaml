format: 4
version: 2
name: mkdir
program: mkdir
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
shell:
  create:
    usage: mkdir [options] [<directories>...]
    files: []
    any_operand: true
    adds: [write_file]
    options:
      mode: {flag: [-m, --mode], value: required}
      parents: {flag: [-p, --parents]}
      verbose: {flag: [-v, --verbose]}
      context: {flag: --context, value: optional}
      default_context: {flag: -Z}
      help: {flag: --help, removes: [write_file]}
      version: {flag: --version, removes: [write_file]}
