# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [basename, a/b.txt, .txt]
    action: strip
    fields: {names: [.txt, a/b.txt]}
  - argv: [basename, -s, .c, a.c, b.c]
    action: strip
    fields: {names: [a.c, b.c], suffix: .c}
