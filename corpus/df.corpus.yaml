# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [df, -h, "."]
    action: report
    fields: {files: ["."], human_readable: true}
  - argv: [df, -m, -x, tmpfs, -x, overlay]
    action: report
    fields: {exclude_type: [overlay, tmpfs], megabytes: true}
