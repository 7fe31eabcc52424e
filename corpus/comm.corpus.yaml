# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [comm, "-12", a, b]
    action: compare
    fields: {first: a, hide_first: true, hide_second: true, second: b}
