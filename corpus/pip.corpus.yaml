# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [pip, install, -q, -e, ".[dev]"]
    action: install
    fields: {editable: [".[dev]"], quiet: 1}
    effects: [delete_file, network, run_program, write_file]
  - argv: [pip, install, --dry-run, a]
    action: install
    fields: {dry_run: true, packages: [a]}
    effects: [delete_file, network, run_program, write_file]
  - argv: [pip, install, --help]
    action: install
    fields: {help: true}
  - argv: [pip, --python, ./x, freeze]
    action: freeze
    fields: {python: ./x}
    effects: [run_program]
  - argv: [pip, uninstall, -y, a]
    action: uninstall
    fields: {packages: [a], "yes": true}
    effects: [delete_file, write_file]
  - argv: [pip, list]
    action: list
    effects: [network]
  - argv: [pip, list, --disable-pip-version-check]
    action: list
    fields: {disable_pip_version_check: true}
  - argv: [pip, list, -o, --no-index]
    action: list
    fields: {no_index: true, outdated: true}
    effects: [network]
  - argv: [pip, show, --log, a, b]
    action: show
    fields: {log: a, packages: [b]}
    effects: [write_file]
  - argv: [pip, config, set, global.index-url, a]
    action: config_set
    fields: {name: global.index-url, value: a}
    effects: [write_file]
  - argv: [pip, config, edit]
    action: unmodeled
  - argv: [pip, cache, purge]
    action: cache_remove
    effects: [delete_file]
  - argv: [pip, --version]
    action: about
    fields: {version: true}
