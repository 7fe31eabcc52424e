# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [sleep, "0.5"]
    action: wait
    fields: {durations: ["0.5"]}
