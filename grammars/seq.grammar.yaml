format: 3
version: 1
name: seq
program: seq
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  count:
    usage: seq [options] [<numbers>...]
    any_operand: true
    options_first: true
    options:
      format: {flag: [-f, --format], value: required}
      separator: {flag: [-s, --separator], value: required}
      equal_width: {flag: [-w, --equal-width]}
      help: {flag: --help}
      version: {flag: --version}
