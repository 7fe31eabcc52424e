format: 2
version: 2
name: xargs
program: xargs
describes: GNU findutils 4.9.0
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  run_program: Runs a program or script that the line chooses
shell:
  run:
    usage: xargs [options] [<command>...]
    any_operand: true
    options_first: true
    adds: [run_program]  # The input adds words to the command, and they can be flags.
    unmodeled: [--process-slot-var]  # It sets a variable, which may mean anything to the command.
    operands:
      command: {command: partial}
    options:
      # Input.
      arg_file: {flag: [-a, --arg-file], value: required}
      "null": {flag: [-0, --null], cancels: [delimiter]}
      delimiter: {flag: [-d, --delimiter], value: required, cancels: ["null"]}

      # Pairs with one meaning, of which only the capital takes the next word.
      eof: {flag: [-e, --eof], value: optional, cancels: [eof_word]}
      eof_word: {flag: -E, value: required, cancels: [eof]}
      replace: {flag: [-i, --replace], value: optional, cancels: [replace_word]}
      replace_word: {flag: -I, value: required, cancels: [replace]}
      # The help pairs --max-lines with -L, but xargs reads it as -l.
      max_lines: {flag: [-l, --max-lines], value: optional, cancels: [max_lines_word]}
      max_lines_word: {flag: -L, value: required, cancels: [max_lines]}

      # The commands.
      max_args: {flag: [-n, --max-args], value: required}
      max_chars: {flag: [-s, --max-chars], value: required}
      max_procs: {flag: [-P, --max-procs], value: required}
      no_run_if_empty: {flag: [-r, --no-run-if-empty]}
      exit: {flag: [-x, --exit]}
      open_tty: {flag: [-o, --open-tty]}
      interactive: {flag: [-p, --interactive]}

      verbose: {flag: [-t, --verbose]}
      show_limits: {flag: --show-limits}
      help: {flag: --help, removes: [run_program]}
      version: {flag: --version, removes: [run_program]}
