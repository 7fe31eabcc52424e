format: 3
version: 1
name: pwd
program: pwd
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  show:
    usage: pwd [options]
    any_operand: true
    options:
      logical: {flag: [-L, --logical], cancels: [physical]}
      physical: {flag: [-P, --physical], cancels: [logical]}
      help: {flag: --help}
      version: {flag: --version}
