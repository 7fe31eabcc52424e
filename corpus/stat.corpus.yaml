# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [stat, -c, "%s", a]
    action: show
    fields: {files: [a], format: "%s"}
