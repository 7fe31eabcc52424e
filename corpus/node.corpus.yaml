# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [node, app.js, --port, "1"]
    action: run
    fields: {arguments: [--port, "1"], script: app.js}
    effects: [run_program]
  - argv: [node, -e, "console.log(1)"]
    action: run
    fields: {eval: "console.log(1)"}
    effects: [run_program]
  - argv: [node, --version]
    action: run
    fields: {version: true}
  - argv: [node, app.js, --version]
    action: run
    fields: {arguments: [--version], script: app.js}
    effects: [run_program]
  - argv: [node, --inspect, app.js]
    action: run
    fields: {inspect: "", script: app.js}
    effects: [network, run_program]
  - argv: [node, -r, ./x.js, --help]
    action: run
    fields: {help: true, require: [./x.js]}
    effects: [run_program]
  - argv: [node, --help, inspect, "127.0.0.1:8000"]
    action: run
    fields: {arguments: ["127.0.0.1:8000"], help: true, script: inspect}
    effects: [network, run_program]
