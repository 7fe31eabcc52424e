format: 3
version: 1
name: command
program: command
describes: bash 5.2.15
shell:
  run:
    usage: command [options] [<command>...] [<names>...]
    any_operand: true
    options_first: true
    operands:
      # With -v or -V the words are names, which are only looked up.
      command: {command: whole, unless: [identify, describe]}
    options:
      default_path: {flag: -p}
      identify: {flag: -v}
      describe: {flag: -V}
