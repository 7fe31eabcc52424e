format: 4
version: 2
name: uniq
program: uniq
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
shell:
  filter:
    usage: uniq [options] [<input> [<output>]]
    any_operand: true
    operands:
      output: {not_like: ["-", /dev/null], adds: [write_file], files: [output]}
    options:
      count: {flag: [-c, --count]}
      repeated: {flag: [-d, --repeated]}
      unique: {flag: [-u, --unique]}
      all_repeated: {flag: --all-repeated, value: optional}
      all_duplicates: {flag: -D}
      group: {flag: --group, value: optional}
      ignore_case: {flag: [-i, --ignore-case]}
      skip_fields: {flag: [-f, --skip-fields], value: required, numeric: true}
      skip_chars: {flag: [-s, --skip-chars], value: required}
      check_chars: {flag: [-w, --check-chars], value: required}
      zero_terminated: {flag: [-z, --zero-terminated]}
      help: {flag: --help}
      version: {flag: --version}
