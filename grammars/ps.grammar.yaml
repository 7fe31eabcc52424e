# Options without a dash, as in ps aux, are operands here.
format: 3
version: 1
name: ps
program: ps
describes: procps-ng 4.0.2
syntax: {last_wins: true, short_equals: keep}
shell:
  list:
    usage: ps [options] [<words>...]
    any_operand: true
    options:
      all: {flag: [-A, -e]}
      with_terminal: {flag: -a}
      no_leaders: {flag: -d}
      deselect: {flag: [-N, --deselect]}
      command: {flag: -C, value: required, repeated: true}
      real_group: {flag: [-G, --Group], value: required, repeated: true}
      group: {flag: [-g, --group], value: required, repeated: true}
      pid: {flag: [-p, --pid], value: required, repeated: true}
      quick_pid: {flag: [-q, --quick-pid], value: required}
      sid: {flag: [-s, --sid], value: required, repeated: true}
      tty: {flag: [-t, --tty], value: required, repeated: true}
      user: {flag: [-u, --user], value: required, repeated: true}
      real_user: {flag: [-U, --User], value: required, repeated: true}
      extra_full: {flag: -F}
      full: {flag: -f}
      hierarchy: {flag: -H}
      jobs: {flag: -j}
      long: {flag: -l}
      security: {flag: -M}
      extra_format: {flag: -O, value: required}
      format: {flag: [-o, --format], value: required, repeated: true}
      processor: {flag: -P}
      no_flags: {flag: -y}
      context: {flag: --context}
      headers: {flag: --headers}
      no_headers: {flag: [--no-headers, --no-heading]}
      columns: {flag: [--cols, --columns, --width], value: required}
      lines: {flag: [--rows, --lines], value: required}
      threads: {flag: -L}
      threads_after: {flag: -m}
      thread_ids: {flag: -T}
      scheduling: {flag: -c}
      version: {flag: [-V, --version]}
      wide: {flag: -w, value: count}
      ppid: {flag: --ppid, value: required, repeated: true}
      sort: {flag: --sort, value: required}
      forest: {flag: --forest}
      cumulative: {flag: --cumulative}
      help: {flag: --help, value: optional-next}
