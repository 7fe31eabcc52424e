# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [npm, --version]
    action: about
    fields: {version: true}
  - argv: [npm, ci]
    action: ci
    effects: [delete_file, network, run_program, write_file]
  - argv: [npm, i, -D, typescript, --ignore-scripts]
    action: install
    fields: {ignore_scripts: true, packages: [typescript], save_dev: true}
    effects: [delete_file, network, run_program, write_file]
  - argv: [npm, run]
    action: run
  - argv: [npm, run, build, -w, app, --, --watch]
    action: run
    fields: {arguments: [--watch], script: build, workspace: [app]}
    effects: [run_program]
  - argv: [npm, --prefix, web, test]
    action: test
    fields: {prefix: web}
    effects: [run_program]
  - argv: [npm, ls, --depth=0]
    action: ls
    fields: {depth: "0"}
  - argv: [npm, view, react, version]
    action: view
    fields: {keys: [version], spec: react}
    effects: [network]
  - argv: [npm, audit, --json]
    action: audit
    fields: {json: true}
    effects: [network]
  - argv: [npm, audit, --json, fix]
    action: audit_fix
    fields: {json: true}
    effects: [delete_file, network, run_program, write_file]
  - argv: [npm, audit, --, fix]
    action: unmodeled
  - argv: [npm, --json=install, ls]
    action: unmodeled
  - argv: [npm, version]
    action: version
  - argv: [npm, version, patch]
    action: version
    fields: {new_version: patch}
    effects: [run_program, write_file]
  - argv: [npm, init, -y]
    action: init
    fields: {"yes": true}
    effects: [write_file]
  - argv: [npm, publish, --dry-run]
    action: publish
    fields: {dry_run: true}
    effects: [delete_file, network, publish_package, run_program, write_file]
  - argv: [npm, view, a, --git=canary]
    action: unmodeled
  - argv: [npm, init, -y, -w, sub]
    action: init
    fields: {workspace: [sub], "yes": true}
    effects: [delete_file, network, run_program, write_file]
  - argv: [npm, ls, --registry, "http://a.invalid"]
    action: ls
    fields: {registry: "http://a.invalid"}
    effects: [network]
