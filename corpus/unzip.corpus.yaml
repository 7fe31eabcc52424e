# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [unzip, -qo, a.zip, -d, out]
    action: extract
    fields: {archive: a.zip, members: [-d, out], overwrite: true, quiet: 1}
    effects: [write_file]
  - argv: [unzip, -l, a.zip]
    action: extract
    fields: {archive: a.zip, list: true}
  - argv: [unzip, -p, a.zip, b]
    action: extract
    fields: {archive: a.zip, members: [b], to_pipe: true}
  - argv: [unzip, a.zip, -l, "*"]
    action: extract
    fields: {archive: a.zip, members: ["*", -l]}
    effects: [write_file]
    note: After the archive, -l is a member's name.
  - argv: [unzip, -l, "--", -l, a.zip]
    action: unmodeled
    note: The second -l undoes the first.
  - argv: [unzip, -lT, a.zip]
    action: extract
    fields: {archive: a.zip, list: true, timestamp: true}
    effects: [write_file]
