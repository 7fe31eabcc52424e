format: 4
version: 2
name: tee
program: tee
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
shell:
  copy:
    usage: tee [options] [<files>...]
    any_operand: true
    operands:
      files: {not_like: /dev/null, adds: [write_file], files: [files]}  # A dash is a file's name here.
    options:
      append: {flag: [-a, --append]}
      ignore_interrupts: {flag: [-i, --ignore-interrupts]}
      output_error: {flag: --output-error, value: optional}
      pipe_mode: {flag: -p}
      help: {flag: --help, removes: [write_file]}
      version: {flag: --version, removes: [write_file]}
