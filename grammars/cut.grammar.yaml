format: 3
version: 1
name: cut
program: cut
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  select:
    usage: cut [options] [<files>...]
    any_operand: true
    unmodeled: [-M]
    options:
      bytes: {flag: [-b, --bytes], value: required}
      characters: {flag: [-c, --characters], value: required}
      fields: {flag: [-f, --fields], value: required}
      delimiter: {flag: [-d, --delimiter], value: required}
      output_delimiter: {flag: --output-delimiter, value: required}
      complement: {flag: --complement}
      only_delimited: {flag: [-s, --only-delimited]}
      zero_terminated: {flag: [-z, --zero-terminated]}
      whole_characters: {flag: -n}
      help: {flag: --help}
      version: {flag: --version}
