format: 3
version: 1
name: tac
program: tac
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  reverse:
    usage: tac [options] [<files>...]
    any_operand: true
    options:
      before: {flag: [-b, --before]}
      regex: {flag: [-r, --regex]}
      separator: {flag: [-s, --separator], value: required}
      help: {flag: --help}
      version: {flag: --version}
