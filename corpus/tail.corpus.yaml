# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [tail, -n, "+2", a]
    action: print
    fields: {files: [a], lines: "+2"}
  - argv: [tail, -fn20, a]
    action: print
    fields: {files: [a], follow_descriptor: true, lines: "20"}
