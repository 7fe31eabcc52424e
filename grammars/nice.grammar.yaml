format: 2
version: 1
name: nice
program: nice
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  run:
    usage: nice [options] [<command>...]
    any_operand: true
    options_first: true
    options:
      adjustment: {flag: [-n, --adjustment], value: required, numeric: true}  # -5 is -n 5.
      help: {flag: --help}
      version: {flag: --version}
    operands:
      command: {command: whole}
