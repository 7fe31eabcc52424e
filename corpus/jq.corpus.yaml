# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [jq, -r, .name, package.json]
    action: filter
    fields: {filter: .name, inputs: [package.json], raw_output: true}
  - argv: [jq, -nc, --arg, a, -b, "$a"]
    action: filter
    fields: {arg: [a, -b], compact_output: true, filter: "$a", null_input: true}
