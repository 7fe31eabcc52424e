format: 3
version: 1
name: true_command
program: "true"
describes: GNU coreutils 9.1
shell:
  succeed:
    usage: true [<words>...]
    any_operand: true
    verbatim: true
