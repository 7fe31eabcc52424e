# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [file, -b, --mime-type, a, b]
    action: identify
    fields: {brief: true, files: [a, b], mime_type: true}
  - argv: [file, -C, -m, magic]
    action: identify
    fields: {compile: true, magic_file: magic}
    effects: [write_file]
  - argv: [file, -p, a]
    action: identify
    fields: {files: [a], preserve_date: true}
    effects: [write_file]
