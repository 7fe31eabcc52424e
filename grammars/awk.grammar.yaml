# The options that every awk has. The program is read so that it holds for gawk too.
format: 3
version: 1
name: awk
program: awk
describes: mawk 1.3.4
syntax: {last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
  run_program: Runs a program or script that the line chooses
  network: Talks to another machine
shell:
  run:
    usage: awk [options] [<script>] [<arguments>...]
    any_operand: true
    options_first: true
    unmodeled: [-W]  # It takes further options, exec and its file among them.
    options:
      field_separator: {flag: -F, value: required}
      assign: {flag: -v, value: required, repeated: true}
      # The line does not show this program, so it may do anything.
      file: {flag: -f, value: required, repeated: true, adds: [write_file, run_program, network]}
    operands:
      script:
        unless: [file]
        script: awk
        when:
          - {like: "-", unmodeled: true}  # To some awks it ends the options.
          - {does: write, adds: [write_file]}
          - {does: run, adds: [run_program]}
          - {does: network, adds: [network]}
      # To gawk, /inet/tcp/0/HOST/PORT is a socket.
      arguments: {like: /inet*, adds: [network]}
