# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [env]
    action: run
  - argv: [env, A=1, LC_ALL=C, grep, x]
    action: run
    fields: {assignments: [A=1, LC_ALL=C], command: [grep, x]}
  - argv: [env, A=1, timeout, 5, rm, -f, a]
    action: run
    fields: {assignments: [A=1], command: [timeout, "5", rm, -f, a]}
    effects: [delete_file]
  - argv: [env, -i, -u, A, -C, src, rm, -i, a]
    action: run
    fields: {ignore_environment: true, unset: [A], chdir: src, command: [rm, -i, a]}
    effects: [delete_file]
  - argv: [env, "-", A=1, rm, a]
    action: run
    fields: {assignments: ["-", A=1], command: [rm, a]}
    effects: [delete_file]
  - argv: [env, --, rm, a]
    action: run
    fields: {command: [rm, a]}
    effects: [delete_file]
    commands: [{program: rm, action: remove, fields: {files: [a]}, effects: [delete_file]}]
  - argv: [env, grep, PATH=x]
    action: run
    fields: {command: [grep, PATH=x]}
  - argv: [env, PATH=., grep, x]
    action: run
    fields: {assignments: [PATH=.], command: [grep, x]}
    effects: [run_program]
  - argv: [env, LD_PRELOAD=./a.so, grep, x]
    action: run
    fields: {assignments: [LD_PRELOAD=./a.so], command: [grep, x]}
    effects: [run_program]
  - argv: [env, GIT_CONFIG_COUNT=1, GIT_PAGER=less]
    action: run
    fields: {assignments: [GIT_CONFIG_COUNT=1, GIT_PAGER=less]}
    effects: [run_program]
  - argv: [env, TAR_OPTIONS=--remove-files, tar, c, a]
    action: unmodeled
  - argv: [env, POSIXLY_CORRECT=1, rm, a, --help]
    action: unmodeled
  - argv: [env, -S, rm a]
    action: unmodeled
  - argv: [env, A=1, -i, rm, a]
    action: unmodeled
  - argv: [env, ./rm, a]
    action: unmodeled
  - argv: [env, rm, -z]
    action: unmodeled
