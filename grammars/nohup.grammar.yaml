format: 4
version: 2
name: nohup
program: nohup
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
shell:
  run:
    usage: nohup [options] [<command>...]
    files: []
    any_operand: true
    adds: [write_file]  # Output to a terminal goes to nohup.out.
    options_first: true
    operands:
      command: {command: whole}
    options:
      help: {flag: --help, removes: [write_file]}
      version: {flag: --version, removes: [write_file]}
