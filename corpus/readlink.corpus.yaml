# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [readlink, -f, a]
    action: resolve
    fields: {canonicalize: true, files: [a]}
