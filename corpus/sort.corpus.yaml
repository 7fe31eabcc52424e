# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [sort, "-k2,2nr", "-t,", a]
    action: sort
    fields: {field_separator: ",", files: [a], key: ["2,2nr"]}
  - argv: [sort, -c, a]
    action: sort
    fields: {check_first: true, files: [a]}
  - argv: [sort, -ro, out, a]
    action: sort
    fields: {files: [a], output: out, reverse: true}
    effects: [write_file]
  - argv: [sort, a, --out=out]
    action: sort
    fields: {files: [a], output: out}
    effects: [write_file]
  - argv: [sort, -T, tmp, a]
    action: sort
    fields: {files: [a], temporary_directory: [tmp]}
    effects: [write_file]
  - argv: [sort, --compress-prog, canary, a]
    action: sort
    fields: {compress_program: canary, files: [a]}
    effects: [run_program]
  - argv: [sort, -t, -o, a]
    action: sort
    fields: {field_separator: -o, files: [a]}
  - argv: [sort, -yo, out]
    action: unmodeled
