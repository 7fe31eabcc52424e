# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [sudo, rm, -rf, a]
    action: run
    fields: {command: [rm, -rf, a]}
    effects: [delete_file]
  - argv: [sudo, -u, x, grep, -i, y]
    action: run
    fields: {user: x, command: [grep, -i, y]}
  - argv: [sudo, -nEHux, --, cp, a, b]
    action: run
    fields: {non_interactive: true, preserve_all_env: true, set_home: true, user: x, command: [cp, a, b]}
    effects: [write_file]
  - argv: [sudo, --preserve-env, rm, a]
    action: run
    fields: {preserve_env: [""], command: [rm, a]}
    effects: [delete_file]
  - argv: [sudo, A=1, rm, a]
    action: run
    fields: {assignments: [A=1], command: [rm, a]}
    effects: [delete_file]
  - argv: [sudo, LD_PRELOAD=a.so, grep, x]
    action: run
    fields: {assignments: [LD_PRELOAD=a.so], command: [grep, x]}
    effects: [run_program]
  - argv: [sudo, -s]
    action: run
    fields: {shell: true}
    effects: [run_program]
  - argv: [sudo, -iu, x, rm, a]
    action: run
    fields: {login: true, user: x, command: [rm, a]}
    effects: [delete_file, run_program]
  - argv: [sudo, -e, notes]
    action: run
    fields: {edit: true, operands: [notes]}
    effects: [run_program, write_file]
  - argv: [sudo, -l, rm, a]
    action: run
    fields: {list: 1, operands: [rm, a]}
  - argv: [sudo, -v]
    action: run
    fields: {validate: true}
  - argv: [sudo, /tmp/a=b, grep, x]
    action: unmodeled
  - argv: [sudo, -h, host, rm, a]
    action: unmodeled
  - argv: [sudo, -R, jail, grep, x]
    action: unmodeled
  - argv: [sudo, unknown]
    action: unmodeled
  # A variable is harmless only if it is listed.
  - argv: [sudo, DEBIAN_FRONTEND=noninteractive, rm, a]
    action: run
    fields: {assignments: [DEBIAN_FRONTEND=noninteractive], command: [rm, a]}
    effects: [delete_file]
  - argv: [sudo, UNLISTED=1, grep, x]
    action: run
    fields: {assignments: [UNLISTED=1], command: [grep, x]}
    effects: [delete_file, network, run_program, write_file]
  - argv: [sudo, GIT_INDEX_FILE=index, git, add, a]
    action: unmodeled
