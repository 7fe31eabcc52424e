# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: ["true", --anything]
    action: succeed
    fields: {words: [--anything]}
