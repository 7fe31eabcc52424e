# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [make, -j4, -C, src, test, A=1]
    action: make
    fields: {directory: [src], jobs: "4", targets: [A=1, test]}
    effects: [delete_file, run_program, write_file]
  - argv: [make, -n]
    action: make
    fields: {dry_run: true}
    effects: [delete_file, run_program, write_file]
  - argv: [make, --version]
    action: make
    fields: {version: true}
  - argv: [make, --version, "A!=canary"]
    action: make
    fields: {targets: ["A!=canary"], version: true}
    effects: [delete_file, run_program, write_file]
  - argv: [make, -v, -j, "A!=canary"]
    action: make
    fields: {jobs: "A!=canary", version: true}
    effects: [delete_file, run_program, write_file]
