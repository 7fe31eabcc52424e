format: 3
version: 1
name: ln
program: ln
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
shell:
  link:
    usage: ln [options] [<paths>...]
    any_operand: true
    adds: [write_file]
    options:
      symbolic: {flag: [-s, --symbolic]}
      relative: {flag: [-r, --relative]}
      force: {flag: [-f, --force], cancels: [interactive]}
      interactive: {flag: [-i, --interactive], cancels: [force]}
      no_dereference: {flag: [-n, --no-dereference]}
      logical: {flag: [-L, --logical], cancels: [physical]}
      physical: {flag: [-P, --physical], cancels: [logical]}
      directory: {flag: [-d, -F, --directory]}
      target_directory: {flag: [-t, --target-directory], value: required, last_wins: false}
      no_target_directory: {flag: [-T, --no-target-directory]}
      backup: {flag: --backup, value: optional}
      default_backup: {flag: -b}
      suffix: {flag: [-S, --suffix], value: required}
      verbose: {flag: [-v, --verbose]}
      help: {flag: --help, removes: [write_file]}
      version: {flag: --version, removes: [write_file]}
