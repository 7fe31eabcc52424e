format: 3
version: 1
name: printf
program: printf
describes: GNU coreutils 9.1
shell:
  print:
    usage: printf [<format>] [<arguments>...]
    any_operand: true
    verbatim: true
    operands:
      format: {when: [{like: -v*, unmodeled: true}]}  # The shell's own printf then sets a variable.
