format: 3
version: 1
name: echo
program: echo
describes: GNU coreutils 9.1
shell:
  print:
    usage: echo [<words>...]
    any_operand: true
    verbatim: true
