# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [rm, a]
    action: remove
    fields: {files: [a]}
    effects: [delete_file]
  - argv: [rm, -rf, build, dist]
    action: remove
    fields: {recursive: true, force: true, files: [build, dist]}
    effects: [delete_file]
  - argv: [rm, build, -Rv]
    action: remove
    fields: {recursive: true, verbose: true, files: [build]}
    effects: [delete_file]
  - argv: [rm, -i, -f, a]
    action: remove
    fields: {force: true, files: [a]}
    effects: [delete_file]
    note: The last of -i and -f counts.
  - argv: [rm, -fi, a]
    action: remove
    fields: {prompt_always: true, files: [a]}
    effects: [delete_file]
  - argv: [rm, --rec, --forc, a]
    action: remove
    fields: {recursive: true, force: true, files: [a]}
    effects: [delete_file]
  - argv: [rm, --interactive, never]
    action: remove
    fields: {interactive: "", files: [never]}
    effects: [delete_file]
  - argv: [rm, --interactive=once, -d, a]
    action: remove
    fields: {interactive: once, dir: true, files: [a]}
    effects: [delete_file]
  - argv: [rm, --, -rf]
    action: remove
    fields: {files: [-rf]}
    effects: [delete_file]
  - argv: [rm, -f]
    action: remove
    fields: {force: true}
    effects: [delete_file]
    note: As under xargs.
  - argv: [rm, a, --help]
    action: remove
    fields: {help: true, files: [a]}
  - argv: [rm, --, --help]
    action: remove
    fields: {files: [--help]}
    effects: [delete_file]
  - argv: [rm, --ver, a]
    action: unmodeled
    note: Either --verbose or --version.
  - argv: [rm, --force=yes, a]
    action: unmodeled
  - argv: [rm, -z, a]
    action: unmodeled
