# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [tee]
    action: copy
  - argv: [tee, /dev/null]
    action: copy
    fields: {files: [/dev/null]}
  - argv: [tee, -a, log]
    action: copy
    fields: {append: true, files: [log]}
    effects: [write_file]
  - argv: [tee, "-"]
    action: copy
    fields: {files: ["-"]}
    effects: [write_file]
