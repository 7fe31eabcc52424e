format: 3
version: 1
name: wc
program: wc
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  count:
    usage: wc [options] [<files>...]
    any_operand: true
    unmodeled: [--debug]
    options:
      bytes: {flag: [-c, --bytes]}
      chars: {flag: [-m, --chars]}
      lines: {flag: [-l, --lines]}
      words: {flag: [-w, --words]}
      max_line_length: {flag: [-L, --max-line-length]}
      files0_from: {flag: --files0-from, value: required}
      help: {flag: --help}
      version: {flag: --version}
