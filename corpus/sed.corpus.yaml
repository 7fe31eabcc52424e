# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [sed, s/hello/world/, f]
    action: edit
    fields: {script: s/hello/world/, files: [f]}
  - argv: [sed, "s/new /old/", f]
    action: edit
    fields: {script: "s/new /old/", files: [f]}
  - argv: [sed, /^e/d]
    action: edit
    fields: {script: /^e/d}
  - argv: [sed, -n, "10,20p", f]
    action: edit
    fields: {quiet: true, script: "10,20p", files: [f]}
  - argv: [sed, -i, s/a/b/, f]
    action: edit
    fields: {in_place: "", script: s/a/b/, files: [f]}
    effects: [write_file]
  - argv: [sed, -ibak, s/a/b/, f]
    action: edit
    fields: {in_place: bak, script: s/a/b/, files: [f]}
    effects: [write_file]
  - argv: [sed, -ni, p, f]
    action: edit
    fields: {quiet: true, in_place: "", script: p, files: [f]}
    effects: [write_file]
  - argv: [sed, -in, p, f]
    action: edit
    fields: {in_place: n, script: p, files: [f]}
    effects: [write_file]
  - argv: [sed, -ie, p, f]
    action: edit
    fields: {in_place: e, script: p, files: [f]}
    effects: [write_file]
  - argv: [sed, s/a/b/, f, --in-pl]
    action: edit
    fields: {in_place: "", script: s/a/b/, files: [f]}
    effects: [write_file]
  - argv: [sed, -i, s/a/b/]
    action: edit
    fields: {in_place: "", script: s/a/b/}
    effects: [write_file]
    note: As under xargs.
  - argv: [sed, -sE, -e, 1d, -e, $d, weekly, errors]
    action: edit
    fields: {separate: true, regexp_extended: true, expression: [1d, $d], files: [weekly, errors]}
  - argv: [sed, weekly, --expr=p]
    action: edit
    fields: {expression: [p], files: [weekly]}
  - argv: [sed, -e, -i, f]
    action: edit
    fields: {expression: [-i], files: [f]}
  - argv: [sed, -n, "/a/w out", f]
    action: edit
    fields: {quiet: true, script: "/a/w out", files: [f]}
    effects: [write_file]
  - argv: [sed, "s|a|b|gw out", f]
    action: edit
    fields: {script: "s|a|b|gw out", files: [f]}
    effects: [write_file]
  - argv: [sed, -e, "1W out", f]
    action: edit
    fields: {expression: ["1W out"], files: [f]}
    effects: [write_file]
  - argv: [sed, "1e date", f]
    action: edit
    fields: {script: "1e date", files: [f]}
    effects: [run_program]
  - argv: [sed, s/a/date/e, f]
    action: edit
    fields: {script: s/a/date/e, files: [f]}
    effects: [run_program]
  - argv: [sed, --sandbox, "w out", f]
    action: edit
    fields: {sandbox: true, script: "w out", files: [f]}
  - argv: [sed, -e, "w out", --sandbox, f]
    action: edit
    fields: {sandbox: true, expression: ["w out"], files: [f]}
    effects: [write_file]
  - argv: [sed, -f, fix.sed, f]
    action: edit
    fields: {file: [fix.sed], files: [f]}
    effects: [run_program, write_file]
  - argv: [sed, --s, p, f]
    action: unmodeled
  - argv: [sed, -e]
    action: unmodeled
