# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [python, a.py, -V]
    action: run
    fields: {arguments: [-V], script: a.py}
    effects: [run_program]
  - argv: [python, -c, "print(1)"]
    action: run
    fields: {code: "print(1)"}
    effects: [run_program]
  - argv: [python]
    action: run
    effects: [run_program]
  - argv: [python, --version]
    action: run
    fields: {version: true}
  - argv: [python, -m, pytest, -q, -V]
    action: run
    fields: {arguments: [-V, -q], module: true, script: pytest}
    effects: [run_program]
  - argv: [python, -m, -V]
    action: run
    fields: {module: true, version: true}
    effects: [run_program]
  - argv: [python, -m, pip, install, -r, requirements.txt]
    action: run
    fields: {command: [pip, install, -r, requirements.txt], module: true}
    effects: [delete_file, network, run_program, write_file]
  - argv: [python, -m, pip, show, a]
    action: run
    fields: {command: [pip, show, a], module: true}
  - argv: [python, -i, -m, pip, show, a]
    action: run
    fields: {command: [pip, show, a], interactive: true, module: true}
    effects: [run_program, write_file]
  - argv: [python, pip, show, a]
    action: run
    fields: {arguments: [a, show], script: pip}
    effects: [run_program]
    note: A script of that name.
  - argv: [python, -m, pip, frobnicate]
    action: unmodeled
