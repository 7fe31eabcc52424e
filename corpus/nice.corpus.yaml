# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [nice]
    action: run
  - argv: [nice, rm, a]
    action: run
    fields: {command: [rm, a]}
    effects: [delete_file]
  - argv: [nice, -5, rm, a]
    action: run
    fields: {adjustment: "5", command: [rm, a]}
    effects: [delete_file]
  - argv: [nice, -n, -5, grep, -5, x]
    action: run
    fields: {adjustment: "-5", command: [grep, "-5", x]}
  - argv: [nice, -n19, tar, xf, a.tar]
    action: run
    fields: {adjustment: "19", command: [tar, xf, a.tar]}
    effects: [write_file]
  - argv: [nice, --adj=3, -7, grep, x]
    action: run
    fields: {adjustment: "7", command: [grep, x]}
  - argv: [nice, --, nice, rm, a]
    action: run
    fields: {command: [nice, rm, a]}
    effects: [delete_file]
  - argv: [nice, --version]
    action: run
    fields: {version: true}
  - argv: [nice, 5, rm, a]
    action: unmodeled
  - argv: [nice, -n]
    action: unmodeled
