format: 4
version: 2
name: touch
program: touch
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
shell:
  touch:
    usage: touch [options] [<files>...]
    files: [files]
    any_operand: true
    adds: [write_file]
    options:
      access_time: {flag: -a}
      modification_time: {flag: -m}
      time: {flag: --time, value: required}
      no_create: {flag: [-c, --no-create]}
      no_dereference: {flag: [-h, --no-dereference]}
      date: {flag: [-d, --date], value: required}
      reference: {flag: [-r, --reference], value: required}
      stamp: {flag: -t, value: required}
      force: {flag: -f}
      help: {flag: --help, removes: [write_file]}
      version: {flag: --version, removes: [write_file]}
