# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [uname, -sm]
    action: show
    fields: {kernel_name: true, machine: true}
  - argv: [uname, a]
    action: unmodeled
