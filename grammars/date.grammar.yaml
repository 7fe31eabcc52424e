format: 3
version: 1
name: date
program: date
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  show:
    usage: date [options] [<format>]
    any_operand: true
    # -s sets the clock, and so does an operand that is no format.
    operands:
      format: {when: [{not_like: +*, unmodeled: true}]}
    unmodeled: [-s, --set]
    options:
      date: {flag: [-d, --date], value: required}
      file: {flag: [-f, --file], value: required}
      reference: {flag: [-r, --reference], value: required}
      iso_8601: {flag: [-I, --iso-8601], value: optional}
      rfc_email: {flag: [-R, --rfc-email, --rfc-822, --rfc-2822]}
      rfc_3339: {flag: --rfc-3339, value: required}
      utc: {flag: [-u, --utc, --universal, --uct]}
      resolution: {flag: --resolution}
      debug: {flag: --debug}
      help: {flag: --help}
      version: {flag: --version}
