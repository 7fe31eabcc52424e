# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [echo, -n, "--- a ---", --, b]
    action: print
    fields: {words: [--, "--- a ---", -n, b]}
  - argv: [echo]
    action: print
