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
    action: unmodeled
    note: The script is -i, which sed can't read.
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
  # A script is read as sed reads it.
  - argv: [sed, -n, "1 wnew", a]
    action: edit
    fields: {files: [a], quiet: true, script: "1 wnew"}
    effects: [write_file]
  - argv: [sed, -n, sxaxbxwnew, a]
    action: edit
    fields: {files: [a], quiet: true, script: sxaxbxwnew}
    effects: [write_file]
  - argv: [sed, -n, "1{\n  wnew\n}", a]
    action: edit
    fields: {files: [a], quiet: true, script: "1{\n  wnew\n}"}
    effects: [write_file]
  - argv: [sed, -n, "1 ecanary", a]
    action: edit
    fields: {files: [a], quiet: true, script: "1 ecanary"}
    effects: [run_program]
  - argv: [sed, -n, "s|a|canary|pe;q", a]
    action: edit
    fields: {files: [a], quiet: true, script: "s|a|canary|pe;q"}
    effects: [run_program]
  - argv: [sed, -n, "/start/,/end/p", a]
    action: edit
    fields: {files: [a], quiet: true, script: "/start/,/end/p"}
  - argv: [sed, "s/[/]w x/e/", a]
    action: edit
    fields: {files: [a], script: "s/[/]w x/e/"}
  - argv: [sed, -n, "w /dev/stdout", a]
    action: edit
    fields: {files: [a], quiet: true, script: "w /dev/stdout"}
  - argv: [sed, -e, "a\\", -e, "w new", a]
    action: edit
    fields: {expression: ["a\\", "w new"], files: [a]}
  - argv: [sed, -e, "w new", -e, "a\\", a]
    action: edit
    fields: {expression: ["a\\", "w new"], files: [a]}
    effects: [write_file]
  - argv: [sed, -e, "a\\\\", -e, "w new", a]
    action: edit
    fields: {expression: ["a\\\\", "w new"], files: [a]}
    effects: [write_file]
  - argv: [sed, -n, -e, "1 wnew", --sandbox, a]
    action: edit
    fields: {expression: ["1 wnew"], files: [a], quiet: true, sandbox: true}
    effects: [write_file]
  - argv: [sed, ":a w new", a]
    action: unmodeled
