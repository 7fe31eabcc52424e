# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [nl, -ba, a.py]
    action: number
    fields: {body_numbering: a, files: [a.py]}
  - argv: [nl, -w3, -s, ": ", --body-num=a, "-"]
    action: number
    fields: {body_numbering: a, files: ["-"], number_separator: ": ", number_width: "3"}
