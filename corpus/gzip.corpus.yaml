# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [gzip, "-6", a]
    action: compress
    fields: {files: [a], level_6: true}
    effects: [delete_file, write_file]
  - argv: [gzip, -dc, a.gz]
    action: compress
    fields: {decompress: true, files: [a.gz], stdout: true}
  - argv: [gzip, -k, a]
    action: compress
    fields: {files: [a], keep: true}
    effects: [write_file]
  - argv: [gzip, -dkf, a.gz]
    action: compress
    fields: {decompress: true, files: [a.gz], force: true, keep: true}
    effects: [delete_file, write_file]
  - argv: [gzip, -S, -c, a]
    action: compress
    fields: {files: [a], suffix: -c}
    effects: [delete_file, write_file]
    note: The -c is the suffix.
  - argv: [gzip, -l, a.gz]
    action: compress
    fields: {files: [a.gz], list: true}
