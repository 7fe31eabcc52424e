format: 3
version: 1
name: dirname
program: dirname
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  strip:
    usage: dirname [options] [<names>...]
    any_operand: true
    options:
      zero: {flag: [-z, --zero]}
      help: {flag: --help}
      version: {flag: --version}
