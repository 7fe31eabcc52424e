# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [which, -a, git]
    action: locate
    fields: {all: true, names: [git]}
