# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [dirname, a/b, c]
    action: strip
    fields: {names: [a/b, c]}
