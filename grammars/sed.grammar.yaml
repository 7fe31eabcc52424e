format: 4
version: 3
name: sed
program: sed
describes: GNU sed 4.9
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
  run_program: Runs a program or script that the line chooses
shell:
  edit:
    usage: sed [options] [<script>] [<files>...]
    any_operand: true
    options:
      # --sandbox binds only the scripts after it, and sed opens the file of a w as it reads it.
      expression:
        flag: [-e, --expression]
        value: required
        repeated: true
        script: sed
        when:
          - {does: write, adds: [write_file]}
          - {does: run, adds: [run_program]}
      # The line does not show this script, so it may do anything.
      file: {flag: [-f, --file], value: required, repeated: true, adds: [write_file, run_program]}
      sandbox: {flag: --sandbox}

      # The suffix is attached or absent: -in keeps a backup whose name ends in n.
      in_place:
        flag: [-i, --in-place]
        value: optional
        adds: [write_file]
        files: [files]
        when: [{not_like: ["", .bak, .orig], adds: [write_file]}]  # The backup may have any name.
      follow_symlinks: {flag: --follow-symlinks}

      quiet: {flag: [-n, --quiet, --silent]}
      regexp_extended: {flag: [-E, -r, --regexp-extended]}
      separate: {flag: [-s, --separate]}
      null_data: {flag: [-z, --null-data, --zero-terminated]}
      line_length: {flag: [-l, --line-length], value: required}
      unbuffered: {flag: [-u, --unbuffered]}
      binary: {flag: [-b, --binary]}
      posix: {flag: --posix}
      debug: {flag: --debug}

      # These remove nothing: an earlier -e has already opened the file of its w command.
      help: {flag: --help}
      version: {flag: --version}
    operands:
      script:
        unless: [expression, file]
        script: sed
        # This script is read last, so --sandbox binds it wherever that stands.
        when:
          - {does: write, without: [sandbox], adds: [write_file]}
          - {does: run, without: [sandbox], adds: [run_program]}
