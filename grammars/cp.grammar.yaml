format: 4
version: 2
name: cp
program: cp
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
  delete_file: Removes a file or folder
shell:
  copy:
    usage: cp [options] [<sources>...] <destination>
    files: [sources, destination, target_directory]
    any_operand: true
    adds: [write_file]
    unmodeled: [--path]
    operands:
      destination: {unless: [target_directory, help, version]}
    options:
      # Where the copies go.
      target_directory: {flag: [-t, --target-directory], value: required, last_wins: false}
      no_target_directory: {flag: [-T, --no-target-directory]}
      parents: {flag: --parents}
      strip_trailing_slashes: {flag: --strip-trailing-slashes}

      # What is copied.
      archive: {flag: [-a, --archive]}
      recursive: {flag: [-r, -R, --recursive]}
      one_file_system: {flag: [-x, --one-file-system]}
      attributes_only: {flag: --attributes-only}
      copy_contents: {flag: --copy-contents}
      dereference: {flag: [-L, --dereference], cancels: [no_dereference, dereference_operands]}
      no_dereference: {flag: [-P, --no-dereference], cancels: [dereference, dereference_operands]}
      dereference_operands: {flag: -H, cancels: [dereference, no_dereference]}
      keep_links: {flag: -d}
      keep_attributes: {flag: -p}
      preserve: {flag: --preserve, value: optional, repeated: true}
      no_preserve: {flag: --no-preserve, value: required, repeated: true}
      context: {flag: --context, value: optional}
      default_context: {flag: -Z}

      # How it is copied.
      link: {flag: [-l, --link]}
      symbolic_link: {flag: [-s, --symbolic-link]}
      reflink: {flag: --reflink, value: optional}
      sparse: {flag: --sparse, value: required}

      # A destination that exists.
      force: {flag: [-f, --force]}
      interactive: {flag: [-i, --interactive], cancels: [no_clobber]}
      no_clobber: {flag: [-n, --no-clobber], cancels: [interactive]}
      update: {flag: [-u, --update]}
      # If the copy then fails, nothing takes the place of what was removed.
      remove_destination: {flag: --remove-destination, adds: [delete_file], files: []}
      backup: {flag: --backup, value: optional}
      default_backup: {flag: -b}
      suffix: {flag: [-S, --suffix], value: required, adds: [write_file]}  # Under a new name.

      verbose: {flag: [-v, --verbose]}
      help: {flag: --help, removes: [write_file, delete_file]}
      version: {flag: --version, removes: [write_file, delete_file]}
