format: 3
version: 1
name: comm
program: comm
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  compare:
    usage: comm [options] [<first> [<second>]]
    any_operand: true
    options:
      hide_first: {flag: "-1"}
      hide_second: {flag: "-2"}
      hide_common: {flag: "-3"}
      check_order: {flag: --check-order}
      nocheck_order: {flag: --nocheck-order}
      output_delimiter: {flag: --output-delimiter, value: required}
      total: {flag: --total}
      zero_terminated: {flag: [-z, --zero-terminated]}
      help: {flag: --help}
      version: {flag: --version}
