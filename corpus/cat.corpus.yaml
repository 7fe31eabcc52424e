# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [cat, -n, a, "-", b]
    action: print
    fields: {files: ["-", a, b], number: true}
  - argv: [cat, --num, a]
    action: unmodeled
