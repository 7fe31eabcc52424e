# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [printf, "%s\\n", -a, b]
    action: print
    fields: {arguments: [-a, b], format: "%s\\n"}
  - argv: [printf, -v, PATH, x]
    action: unmodeled
