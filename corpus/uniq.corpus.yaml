# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [uniq, -c, a]
    action: filter
    fields: {count: true, input: a}
  - argv: [uniq, a, out]
    action: filter
    fields: {input: a, output: out}
    effects: [write_file]
  - argv: [uniq, -f, "1", a, "-"]
    action: filter
    fields: {input: a, output: "-", skip_fields: "1"}
  - argv: [uniq, "-1", --, a, out]
    action: filter
    fields: {input: a, output: out, skip_fields: "1"}
    effects: [write_file]
