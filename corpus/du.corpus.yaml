# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [du, -sh, --max-depth, "1", .]
    action: measure
    fields: {files: [.], human_readable: true, max_depth: "1", summarize: true}
