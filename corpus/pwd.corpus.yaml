# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [pwd, -P]
    action: show
    fields: {physical: true}
