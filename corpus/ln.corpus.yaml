# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [ln, -sf, a, b]
    action: link
    fields: {force: true, paths: [a, b], symbolic: true}
    effects: [write_file]
