# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [test, -f, a, -a, "!", -d, b]
    action: evaluate
    fields: {words: ["!", -a, -d, -f, a, b]}
