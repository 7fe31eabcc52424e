# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [tree, -aL, "2", -I, node_modules]
    action: list
    fields: {all: true, ignore: [node_modules], level: "2"}
  - argv: [tree, -o, out]
    action: list
    fields: {output: out}
    effects: [write_file]
  - argv: [tree, -RL, "1", -H, .]
    action: list
    fields: {html: ., level: "1", rerun: true}
    effects: [write_file]
  - argv: [tree, -Lo, "1", out]
    action: unmodeled
