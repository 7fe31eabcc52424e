# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [find]
    action: search
  - argv: [find, src, -name, "*.py", -type, f]
    action: search
    fields: {paths: [src], name: ["*.py"], type: [f]}
  - argv: [find, -L, ., -maxdepth, 2, -mtime, -7]
    action: search
    fields: {logical: true, paths: [.], maxdepth: "2", mtime: ["-7"]}
  - argv: [find, ., "(", -name, a, -o, "!", -empty, ")", ",", -print]
    action: search
    fields: {paths: [.], open: true, name: [a], or: true, not: true, empty: true, close: true, comma: true, print: true}
  - argv: [find, ., -newermt, yesterday]
    action: search
    fields: {paths: [.], newermt: [yesterday]}
  - argv: [find, ., -name, "*.o", -delete]
    action: search
    fields: {paths: [.], name: ["*.o"], delete: true}
    effects: [delete_file]
  - argv: [find, ., -name, -delete]
    action: search
    fields: {paths: [.], name: [-delete]}
  - argv: [find, ., -fprint, out]
    action: search
    fields: {paths: [.], fprint: [out]}
    effects: [write_file]
  - argv: [find, ., -fprintf, out, -delete]
    action: search
    fields: {paths: [.], fprintf: [out, -delete]}
    effects: [write_file]
  - argv: [find, ., -exec, rm, -f, "{}", +]
    action: search
    fields: {paths: [.], exec: [rm, -f, "{}"]}
    effects: [delete_file, run_program]
    complete: false
  - argv: [find, ., -exec, grep, +, "{}", ;, -delete]
    action: search
    fields: {paths: [.], exec: [grep, +, "{}"], delete: true}
    effects: [delete_file, run_program]
    complete: false
  - argv: [find, ., -execdir, sed, -i, s/a/b/, "{}", ;]
    action: search
    fields: {paths: [.], execdir: [sed, -i, s/a/b/, "{}"]}
    effects: [run_program, write_file]
    complete: false
  - argv: [find, ., -ok, rm, "{}", ;]
    action: search
    fields: {paths: [.], ok: [rm, "{}"]}
    effects: [delete_file, run_program]
    complete: false
  - argv: [find, --, src]
    action: search
    fields: {paths: [src]}
  - argv: [find, --, ., -delete]
    action: unmodeled
    note: find still reads the expression, and deletes.
  - argv: [find, ., -ok, rm, "{}", +]
    action: unmodeled
  - argv: [find, ., -exec, rm, "{}"]
    action: unmodeled
  - argv: [find, ., -exec, ./unknown, "{}", ;]
    action: unmodeled
  - argv: [find, ., -del]
    action: unmodeled
