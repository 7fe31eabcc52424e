# The program. In a shell string, a command's first word `time` is the shell's keyword.
format: 4
version: 2
name: time
program: time
describes: GNU time 1.9
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
shell:
  run:
    usage: time [options] [<command>...]
    any_operand: true
    options_first: true
    operands:
      command: {command: whole}
    unmodeled: [-h]
    options:
      output:
        {flag: [-o, --output], value: required, not_like: /dev/null, adds: [write_file], files: [output]}
      append: {flag: [-a, --append]}
      format: {flag: [-f, --format], value: required}
      portability: {flag: [-p, --portability]}
      quiet: {flag: [-q, --quiet]}
      verbose: {flag: [-v, --verbose]}
      help: {flag: --help}
      version: {flag: [-V, --version]}
