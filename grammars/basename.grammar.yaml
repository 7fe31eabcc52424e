format: 3
version: 1
name: basename
program: basename
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  strip:
    usage: basename [options] [<names>...]
    any_operand: true
    options_first: true
    options:
      multiple: {flag: [-a, --multiple]}
      suffix: {flag: [-s, --suffix], value: required}
      zero: {flag: [-z, --zero]}
      help: {flag: --help}
      version: {flag: --version}
