# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [cut, "-d:", "-f1,3", a]
    action: select
    fields: {delimiter: ":", fields: "1,3", files: [a]}
  - argv: [cut, -d, "=", -f2]
    action: select
    fields: {delimiter: "=", fields: "2"}
