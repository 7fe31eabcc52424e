format: 3
version: 1
name: rev
program: rev
describes: util-linux 2.38.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  reverse:
    usage: rev [options] [<files>...]
    any_operand: true
    options:
      help: {flag: [-h, --help]}
      version: {flag: [-V, --version]}
