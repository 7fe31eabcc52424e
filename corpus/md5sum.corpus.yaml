# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [md5sum, "-"]
    action: digest
    fields: {files: ["-"]}
