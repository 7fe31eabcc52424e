format: 3
version: 1
name: sleep
program: sleep
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  wait:
    usage: sleep [options] [<durations>...]
    any_operand: true
    options:
      help: {flag: --help}
      version: {flag: --version}
