# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [cd, ..]
    action: change
    fields: {directory: ..}
  - argv: [cd, "-"]
    action: change
    fields: {directory: "-"}
  - argv: [cd, a, b]
    action: unmodeled
