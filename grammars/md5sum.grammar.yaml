format: 3
version: 1
name: md5sum
program: md5sum
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  digest:
    usage: md5sum [options] [<files>...]
    any_operand: true
    options:
      binary: {flag: [-b, --binary]}
      check: {flag: [-c, --check]}
      tag: {flag: --tag}
      text: {flag: [-t, --text]}
      zero: {flag: [-z, --zero]}
      ignore_missing: {flag: --ignore-missing}
      quiet: {flag: --quiet}
      status: {flag: --status}
      strict: {flag: --strict}
      warn: {flag: [-w, --warn]}
      help: {flag: --help}
      version: {flag: --version}
