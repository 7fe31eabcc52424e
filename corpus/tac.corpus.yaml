# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [tac, -s, ",", a]
    action: reverse
    fields: {files: [a], separator: ","}
