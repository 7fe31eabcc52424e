# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [tr, -d, "\\r"]
    action: translate
    fields: {delete: true, from: "\\r"}
  - argv: [tr, a, -z]
    action: translate
    fields: {from: a, to: -z}
