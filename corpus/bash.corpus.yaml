# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [bash, -c, "rm a"]
    action: run
    fields: {command: true, script: "rm a"}
    effects: [run_program]
  - argv: [bash, -euo, pipefail, script.sh, -x]
    action: run
    fields: {arguments: [-x], errexit: true, nounset: true, option: [pipefail], script: script.sh}
    effects: [run_program]
  - argv: [bash, --version]
    action: run
    fields: {version: true}
  - argv: [bash, script.sh, --version]
    action: run
    fields: {arguments: [--version], script: script.sh}
    effects: [run_program]
  - argv: [bash, -oc, errexit, date]
    action: unmodeled
  - argv: [bash, -i]
    action: run
    fields: {interactive: true}
    effects: [run_program, write_file]
