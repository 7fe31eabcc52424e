format: 3
version: 1
name: stat
program: stat
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  show:
    usage: stat [options] [<files>...]
    any_operand: true
    options:
      dereference: {flag: [-L, --dereference]}
      file_system: {flag: [-f, --file-system]}
      cached: {flag: --cached, value: required}
      format: {flag: [-c, --format], value: required}
      printf: {flag: --printf, value: required}
      terse: {flag: [-t, --terse]}
      help: {flag: --help}
      version: {flag: --version}
