# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [xxd, -l, "64", -g1, a]
    action: dump
    fields: {group_size: "1", input: a, length: "64"}
  - argv: [xxd, -r, -ps, a, b]
    action: dump
    fields: {input: a, output: b, plain: s, revert: true}
    effects: [write_file]
  - argv: [xxd, a, -l]
    action: dump
    fields: {input: a, output: -l}
    effects: [write_file]
    note: After the input, any word is the output.
  - argv: [xxd, -ac, "8", a]
    action: unmodeled
    note: xxd ignores the c, and writes to a.
