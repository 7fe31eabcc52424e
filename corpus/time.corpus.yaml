# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [time, -p, git, push, -f]
    action: run
    fields: {command: [git, push, -f], portability: true}
    effects: [force_push, network]
  - argv: [time, -o, log, ls]
    action: run
    fields: {command: [ls], output: log}
    effects: [write_file]
