format: 3
version: 1
name: cat
program: cat
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  print:
    usage: cat [options] [<files>...]
    any_operand: true
    options:
      show_all: {flag: [-A, --show-all]}
      number_nonblank: {flag: [-b, --number-nonblank]}
      show_ends: {flag: [-E, --show-ends]}
      number: {flag: [-n, --number]}
      squeeze_blank: {flag: [-s, --squeeze-blank]}
      show_tabs: {flag: [-T, --show-tabs]}
      show_nonprinting: {flag: [-v, --show-nonprinting]}
      nonprinting_and_ends: {flag: -e}
      nonprinting_and_tabs: {flag: -t}
      unbuffered: {flag: -u}
      help: {flag: --help}
      version: {flag: --version}
