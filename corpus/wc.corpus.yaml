# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [wc, -l, a, b]
    action: count
    fields: {files: [a, b], lines: true}
