# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [rev, a]
    action: reverse
    fields: {files: [a]}
