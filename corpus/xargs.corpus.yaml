# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [xargs]
    action: run
    effects: [run_program]
    complete: false
  - argv: [xargs, rm, -f]
    action: run
    fields: {command: [rm, -f]}
    effects: [delete_file, run_program]
    complete: false
  - argv: [xargs, -0r, grep, x]
    action: run
    fields: {"null": true, no_run_if_empty: true, command: [grep, x]}
    effects: [run_program]
    complete: false
  - argv: [xargs, -n1, -P, 4, sed, -i, s/a/b/]
    action: run
    fields: {max_args: "1", max_procs: "4", command: [sed, -i, s/a/b/]}
    effects: [run_program, write_file]
    complete: false
  - argv: [xargs, cp, -t, d]
    action: run
    fields: {command: [cp, -t, d]}
    effects: [run_program, write_file]
    complete: false
  - argv: [xargs, -I, "{}", mv, "{}", d]
    action: run
    fields: {replace_word: "{}", command: [mv, "{}", d]}
    effects: [delete_file, run_program, write_file]
    complete: false
  - argv: [xargs, -i, rm, "{}"]
    action: run
    fields: {replace: "", command: [rm, "{}"]}
    effects: [delete_file, run_program]
    complete: false
  - argv: [xargs, --max-lines, rm]
    action: run
    fields: {max_lines: "", command: [rm]}
    effects: [delete_file, run_program]
    complete: false
  - argv: [xargs, -E, rm, grep, x]
    action: run
    fields: {eof_word: rm, command: [grep, x]}
    effects: [run_program]
    complete: false
  - argv: [xargs, -a, list, sh, -c, date]
    action: run
    fields: {arg_file: list, command: [sh, -c, date]}
    effects: [run_program]
    complete: false
  - argv: [xargs, --max, 1, rm]
    action: unmodeled
  - argv: [xargs, unknown]
    action: unmodeled
  - argv: [xargs, --process-slot-var=GIT_INDEX_FILE, git, add]
    action: unmodeled
