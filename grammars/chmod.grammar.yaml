format: 4
version: 2
name: chmod
program: chmod
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
shell:
  change:
    usage: chmod [options] [<mode>] [<files>...]
    files: [mode, files]
    any_operand: true
    adds: [write_file]
    operands:
      mode: {unless: [reference, drop_read, drop_write, drop_execute]}
    options:
      recursive: {flag: [-R, --recursive], adds: [write_file]}  # To files that no word names.
      reference: {flag: --reference, value: required}
      changes: {flag: [-c, --changes]}
      silent: {flag: [-f, --silent, --quiet]}
      verbose: {flag: [-v, --verbose]}
      preserve_root: {flag: --preserve-root, negation: --no-preserve-root}
      # A mode that begins with a dash. Its further letters are the value.
      drop_read: {flag: -r, value: optional}
      drop_write: {flag: -w, value: optional}
      drop_execute: {flag: -x, value: optional}
      help: {flag: --help, removes: [write_file]}
      version: {flag: --version, removes: [write_file]}
