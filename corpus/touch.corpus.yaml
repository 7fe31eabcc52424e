# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [touch, -d, now, a]
    action: touch
    fields: {date: now, files: [a]}
    effects: [write_file]
