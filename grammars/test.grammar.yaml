format: 3
version: 1
name: test
program: test
describes: GNU coreutils 9.1
shell:
  evaluate:
    usage: test [<words>...]
    any_operand: true
    verbatim: true
