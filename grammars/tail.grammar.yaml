format: 3
version: 1
name: tail
program: tail
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  print:
    usage: tail [options] [<files>...]
    any_operand: true
    unmodeled: [---disable-inotify, ---presume-input-pipe]
    options:
      bytes: {flag: [-c, --bytes], value: required, cancels: [lines]}
      lines: {flag: [-n, --lines], value: required, numeric: true, cancels: [bytes]}
      quiet: {flag: [-q, --quiet, --silent]}
      verbose: {flag: [-v, --verbose]}
      zero_terminated: {flag: [-z, --zero-terminated]}
      follow: {flag: --follow, value: optional}
      follow_descriptor: {flag: -f}
      follow_name: {flag: -F}
      retry: {flag: --retry}
      pid: {flag: --pid, value: required}
      sleep_interval: {flag: [-s, --sleep-interval], value: required}
      max_unchanged_stats: {flag: --max-unchanged-stats, value: required}
      help: {flag: --help}
      version: {flag: --version}
