# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [chmod, +x, a]
    action: change
    fields: {files: [a], mode: +x}
    effects: [write_file]
  - argv: [chmod, -R, "755", a, b]
    action: change
    fields: {files: [a, b], mode: "755", recursive: true}
    effects: [write_file]
  - argv: [chmod, -x, a]
    action: change
    fields: {drop_execute: "", files: [a]}
    effects: [write_file]
