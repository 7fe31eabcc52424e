# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [realpath, --relative-to=., a]
    action: resolve
    fields: {files: [a], relative_to: "."}
