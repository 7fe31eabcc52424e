# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [paste, "-sd,", a]
    action: merge
    fields: {delimiters: ",", files: [a], serial: true}
