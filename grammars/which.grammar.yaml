format: 3
version: 1
name: which
program: which
describes: debianutils 5.7
shell:
  locate:
    usage: which [options] [<names>...]
    any_operand: true
    options_first: true
    options:
      all: {flag: -a}
