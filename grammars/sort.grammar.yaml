format: 4
version: 2
name: sort
program: sort
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
  run_program: Runs a program or script that the line chooses
shell:
  sort:
    usage: sort [options] [<files>...]
    any_operand: true
    unmodeled: [-y]
    options:
      output:
        flag: [-o, --output]
        value: required
        last_wins: false
        not_like: /dev/null
        adds: [write_file]
        files: [output]
      temporary_directory:
        flag: [-T, --temporary-directory]
        value: required
        repeated: true
        adds: [write_file]
      compress_program:
        flag: --compress-program
        value: required
        last_wins: false
        adds: [run_program]
      ignore_leading_blanks: {flag: [-b, --ignore-leading-blanks]}
      dictionary_order: {flag: [-d, --dictionary-order]}
      ignore_case: {flag: [-f, --ignore-case]}
      ignore_nonprinting: {flag: [-i, --ignore-nonprinting]}
      general_numeric_sort: {flag: [-g, --general-numeric-sort]}
      human_numeric_sort: {flag: [-h, --human-numeric-sort]}
      month_sort: {flag: [-M, --month-sort]}
      numeric_sort: {flag: [-n, --numeric-sort]}
      random_sort: {flag: [-R, --random-sort]}
      version_sort: {flag: [-V, --version-sort]}
      sort: {flag: --sort, value: required, repeated: true}
      reverse: {flag: [-r, --reverse]}
      key: {flag: [-k, --key], value: required, repeated: true}
      field_separator: {flag: [-t, --field-separator], value: required}
      stable: {flag: [-s, --stable]}
      unique: {flag: [-u, --unique]}
      merge: {flag: [-m, --merge]}
      check: {flag: --check, value: optional}
      check_first: {flag: -c}
      check_quietly: {flag: -C}
      files0_from: {flag: --files0-from, value: required}
      random_source: {flag: --random-source, value: required}
      batch_size: {flag: --batch-size, value: required}
      buffer_size: {flag: [-S, --buffer-size], value: required}
      parallel: {flag: --parallel, value: required}
      zero_terminated: {flag: [-z, --zero-terminated]}
      debug: {flag: --debug}
      help: {flag: --help}
      version: {flag: --version}
