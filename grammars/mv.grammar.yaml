format: 4
version: 2
name: mv
program: mv
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
  delete_file: Removes a file or folder
shell:
  move:
    usage: mv [options] [<sources>...] <destination>
    files: [sources, destination, target_directory]
    any_operand: true
    adds: [write_file, delete_file]  # One name appears and another goes.
    operands:
      destination: {unless: [target_directory, help, version]}
    options:
      target_directory: {flag: [-t, --target-directory], value: required, last_wins: false}
      no_target_directory: {flag: [-T, --no-target-directory]}
      strip_trailing_slashes: {flag: --strip-trailing-slashes}

      # A destination that exists. Of the first three, the last one given counts.
      force: {flag: [-f, --force], cancels: [interactive, no_clobber]}
      interactive: {flag: [-i, --interactive], cancels: [force, no_clobber]}
      no_clobber: {flag: [-n, --no-clobber], cancels: [force, interactive]}
      update: {flag: [-u, --update]}
      backup: {flag: --backup, value: optional}
      default_backup: {flag: -b}
      suffix: {flag: [-S, --suffix], value: required, adds: [write_file]}  # Under a new name.

      context: {flag: [-Z, --context]}
      verbose: {flag: [-v, --verbose]}
      help: {flag: --help, removes: [write_file, delete_file]}
      version: {flag: --version, removes: [write_file, delete_file]}
