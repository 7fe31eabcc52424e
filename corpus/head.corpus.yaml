# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [head, "-5", a]
    action: print
    fields: {files: [a], lines: "5"}
  - argv: [head, -n, "-5", -c1k, a]
    action: print
    fields: {bytes: 1k, files: [a]}
