# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [id, -un]
    action: show
    fields: {name: true, user: true}
  - argv: [id, root]
    action: show
    fields: {users: [root]}
