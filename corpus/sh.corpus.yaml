# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [sh]
    action: run
    effects: [run_program]
  - argv: [sh, -c, rm a]
    action: run
    fields: {command: true, script: rm a}
    effects: [run_program]
  - argv: [sh, -ec, date, name, -x]
    action: run
    fields: {errexit: true, command: true, script: date, arguments: [name, -x]}
    effects: [run_program]
  - argv: [sh, -c, -x, date]
    action: run
    fields: {command: true, xtrace: true, script: date}
    effects: [run_program]
  - argv: [sh, build.sh, --release]
    action: run
    fields: {script: build.sh, arguments: [--release]}
    effects: [run_program]
  - argv: [sh, -o, errexit, build.sh]
    action: run
    fields: {option: [errexit], script: build.sh}
    effects: [run_program]
  - argv: [sh, -s, --, -y]
    action: run
    fields: {stdin: true, arguments: [-y]}
    effects: [run_program]
  - argv: [sh, -n, build.sh]
    action: run
    fields: {noexec: true, script: build.sh}
    effects: [run_program]
  - argv: [sh, +e, build.sh]
    action: unmodeled
  - argv: [sh, --help]
    action: unmodeled
