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
  - argv: [env, "-", A=1, git, push]
    action: run
    fields: {assignments: ["-", A=1], command: [git, push]}
    effects: [network, skip_hooks]
  - argv: [env, A=1, git, push]
    action: run
    fields: {assignments: [A=1], command: [git, push]}
    effects: [network]
  - argv: [env, --ignore-environment, git, push, --tags]
    action: run
    fields: {ignore_environment: true, command: [git, push, --tags]}
    effects: [network, skip_hooks]
    note: Without HOME, git runs none of the hooks that the user's settings name.
  - argv: [env, -u, HOME, git, push]
    action: run
    fields: {unset: [HOME], command: [git, push]}
    effects: [network, skip_hooks]
  - argv: [env, GIT_CONFIG_GLOBAL=/dev/null, git, push]
    action: run
    fields: {assignments: [GIT_CONFIG_GLOBAL=/dev/null], command: [git, push]}
    effects: [network, skip_hooks]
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
    action: unmodeled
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
  # A variable is harmless only if it is listed.
  - argv: [env, NODE_ENV=test, LC_ALL=en_US.UTF-8, GIT_PAGER=cat, git, log]
    action: run
    fields: {assignments: [GIT_PAGER=cat, LC_ALL=en_US.UTF-8, NODE_ENV=test], command: [git, log]}
  - argv: [env, GIT_EDITOR=true, git, commit]
    action: run
    fields: {assignments: [GIT_EDITOR=true], command: [git, commit]}
    effects: [run_program]
  - argv: [env, UNLISTED=1, grep, x]
    action: run
    fields: {assignments: [UNLISTED=1], command: [grep, x]}
    effects: [delete_file, network, run_program, write_file]
  - argv: [env, LC_ALL=zh_CN.GBK, sed, p]
    action: run
    fields: {assignments: [LC_ALL=zh_CN.GBK], command: [sed, p]}
    effects: [delete_file, network, run_program, write_file]
  - argv: [env, GIT_TRACE=/tmp/log, git, status]
    action: run
    fields: {assignments: [GIT_TRACE=/tmp/log], command: [git, status]}
    effects: [write_file]
  - argv: [env, GIT_CONFIG_COUNT=1, GIT_CONFIG_KEY_0=remote.origin.mirror, GIT_CONFIG_VALUE_0=true, git, push]
    action: unmodeled
  - argv: [env, GIT_INDEX_FILE=/any/path, git, add, a]
    action: unmodeled
  - argv: [env, GIT_WORK_TREE=../other, git, stash, -u]
    action: unmodeled
  - argv: [env, HUSKY=0, git, commit]
    action: unmodeled
  - argv: [env, -i, dash, -c, "git commit -m x"]
    action: unmodeled
  - argv: [env, python3.12, -m, pip, freeze]
    action: run
    fields: {command: [python3.12, -m, pip, freeze]}
  - argv: [env, pip3, uninstall, -y, a]
    action: run
    fields: {command: [pip3, uninstall, -y, a]}
    effects: [delete_file, write_file]
  - argv: [env, git2, status]
    action: unmodeled
