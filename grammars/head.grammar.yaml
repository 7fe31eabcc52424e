format: 3
version: 1
name: head
program: head
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  print:
    usage: head [options] [<files>...]
    any_operand: true
    unmodeled: [---presume-input-pipe]
    options:
      bytes: {flag: [-c, --bytes], value: required, cancels: [lines]}
      lines: {flag: [-n, --lines], value: required, numeric: true, cancels: [bytes]}
      quiet: {flag: [-q, --quiet, --silent]}
      verbose: {flag: [-v, --verbose]}
      zero_terminated: {flag: [-z, --zero-terminated]}
      help: {flag: --help}
      version: {flag: --version}
