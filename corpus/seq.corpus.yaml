# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [seq, "1", "10"]
    action: count
    fields: {numbers: ["1", "10"]}
  - argv: [seq, -w, "-s,", "10", "-1", "1"]
    action: count
    fields: {equal_width: true, numbers: ["-1", "1", "10"], separator: ","}
