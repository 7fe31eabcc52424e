format: 3
version: 1
name: tr
program: tr
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  translate:
    usage: tr [options] [<from> [<to>]]
    any_operand: true
    options_first: true
    options:
      complement: {flag: [-c, -C, --complement]}
      delete: {flag: [-d, --delete]}
      squeeze_repeats: {flag: [-s, --squeeze-repeats]}
      truncate_set1: {flag: [-t, --truncate-set1]}
      help: {flag: --help}
      version: {flag: --version}
