# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [od, -An, -tx1, -tc, -N, "16", a]
    action: dump
    fields: {address_radix: "n", files: [a], format: [c, x1], read_bytes: "16"}
  - argv: [od, -c, -w8, a]
    action: dump
    fields: {characters: true, files: [a], width: "8"}
