# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [ls, -lah, --color=auto, src]
    action: list
    fields: {all: true, color: auto, files: [src], human_readable: true, long: true}
  - argv: [ls, -1t, --sort, size]
    action: list
    fields: {by_time: true, one_per_line: true, sort: size}
  - argv: [ls, --al]
    action: unmodeled
