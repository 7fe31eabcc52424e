format: 3
version: 1
name: nl
program: nl
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  number:
    usage: nl [options] [<files>...]
    any_operand: true
    options:
      body_numbering: {flag: [-b, --body-numbering], value: required}
      section_delimiter: {flag: [-d, --section-delimiter], value: required}
      footer_numbering: {flag: [-f, --footer-numbering], value: required}
      header_numbering: {flag: [-h, --header-numbering], value: required}
      line_increment: {flag: [-i, --line-increment], value: required}
      join_blank_lines: {flag: [-l, --join-blank-lines], value: required}
      number_format: {flag: [-n, --number-format], value: required}
      no_renumber: {flag: [-p, --no-renumber]}
      number_separator: {flag: [-s, --number-separator], value: required}
      starting_line_number: {flag: [-v, --starting-line-number], value: required}
      number_width: {flag: [-w, --number-width], value: required}
      help: {flag: --help}
      version: {flag: --version}
