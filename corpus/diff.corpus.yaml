# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [diff, -ruN, a, b]
    action: compare
    fields: {default_unified: true, files: [a, b], new_file: true, recursive: true}
  - argv: [diff, -U0, --color, a, b]
    action: compare
    fields: {color: "", files: [a, b], unified_lines: "0"}
