format: 3
version: 1
name: cd
program: cd
describes: bash 5.2.15
shell:
  change:
    usage: cd [options] [<directory>]
    any_operand: true
    options_first: true
    options:
      logical: {flag: -L, cancels: [physical]}
      physical: {flag: -P, cancels: [logical]}
      strict: {flag: -e}
