# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [command, -v, git, rm]
    action: run
    fields: {identify: true, names: [git, rm]}
  - argv: [command, rm, a]
    action: run
    fields: {command: [rm, a]}
    effects: [delete_file]
  - argv: [command, unknown]
    action: unmodeled
