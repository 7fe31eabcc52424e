# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [timeout, 5, grep, x]
    action: run
    fields: {duration: "5", command: [grep, x]}
  - argv: [timeout, 1m, rm, -v, a]
    action: run
    fields: {duration: 1m, command: [rm, -v, a]}
    effects: [delete_file]
  - argv: [timeout, -s, KILL, -k5, 10, mv, a, b]
    action: run
    fields: {signal: KILL, kill_after: "5", duration: "10", command: [mv, a, b]}
    effects: [delete_file, write_file]
  - argv: [timeout, --sig=INT, --fore, 5, sh, -c, date]
    action: run
    fields: {signal: INT, foreground: true, duration: "5", command: [sh, -c, date]}
    effects: [run_program]
  - argv: [timeout, --, 5, rm, a]
    action: run
    fields: {duration: "5", command: [rm, a]}
    effects: [delete_file]
  - argv: [timeout, 5, xargs, rm]
    action: run
    fields: {duration: "5", command: [xargs, rm]}
    effects: [delete_file, run_program]
    complete: false
  - argv: [timeout, --help]
    action: run
    fields: {help: true}
  - argv: [timeout, 5, -v, rm, a]
    action: unmodeled
    note: Options end at the duration.
  - argv: [timeout, 5, --, rm, a]
    action: unmodeled
  - argv: [timeout, 5, unknown]
    action: unmodeled
  - argv: [timeout]
    action: unmodeled
