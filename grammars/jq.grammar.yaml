# A filter can read files and variables, but can't write a file or start a program.
format: 3
version: 1
name: jq
program: jq
describes: jq 1.6
syntax: {last_wins: true, attached: short, short_equals: keep}
shell:
  filter:
    usage: jq [options] [<filter>] [<inputs>...]
    any_operand: true
    unmodeled: [--run-tests, --argfile]
    options:
      null_input: {flag: [-n, --null-input]}
      raw_input: {flag: [-R, --raw-input]}
      slurp: {flag: [-s, --slurp]}
      stream: {flag: --stream}
      seq: {flag: --seq}
      from_file: {flag: [-f, --from-file]}
      library_path: {flag: -L, value: required, repeated: true}
      arg: {flag: --arg, value: required, arity: 2, repeated: true}
      argjson: {flag: --argjson, value: required, arity: 2, repeated: true}
      slurpfile: {flag: --slurpfile, value: required, arity: 2, repeated: true}
      rawfile: {flag: --rawfile, value: required, arity: 2, repeated: true}
      string_arguments: {flag: --args}
      json_arguments: {flag: --jsonargs}
      compact_output: {flag: [-c, --compact-output]}
      raw_output: {flag: [-r, --raw-output]}
      join_output: {flag: [-j, --join-output]}
      ascii_output: {flag: [-a, --ascii-output]}
      sort_keys: {flag: [-S, --sort-keys]}
      color_output: {flag: [-C, --color-output]}
      monochrome_output: {flag: [-M, --monochrome-output]}
      tab: {flag: --tab}
      indent: {flag: --indent, value: required}
      unbuffered: {flag: --unbuffered}
      exit_status: {flag: [-e, --exit-status]}
      help: {flag: [-h, --help]}
      version: {flag: [-V, --version]}
