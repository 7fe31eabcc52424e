format: 3
version: 1
name: paste
program: paste
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  merge:
    usage: paste [options] [<files>...]
    any_operand: true
    options:
      delimiters: {flag: [-d, --delimiters], value: required}
      serial: {flag: [-s, --serial]}
      zero_terminated: {flag: [-z, --zero-terminated]}
      help: {flag: --help}
      version: {flag: --version}
