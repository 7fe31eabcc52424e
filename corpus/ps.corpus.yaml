# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [ps, aux, "--sort=-%mem"]
    action: list
    fields: {sort: "-%mem", words: [aux]}
  - argv: [ps, -eo, "pid,comm"]
    action: list
    fields: {all: true, format: ["pid,comm"]}
  - argv: [ps, -fp, "1"]
    action: list
    fields: {full: true, pid: ["1"]}
