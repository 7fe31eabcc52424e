# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [mkdir, -p, a/b]
    action: create
    fields: {directories: [a/b], parents: true}
    effects: [write_file]
  - argv: [mkdir, --help]
    action: create
    fields: {help: true}
