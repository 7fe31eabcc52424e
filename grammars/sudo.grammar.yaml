format: 4
version: 3
name: sudo
program: sudo
describes: sudo 1.9.13p3
syntax: {abbreviations: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
  delete_file: Removes a file or folder
  run_program: Runs a program or script that the line chooses
  network: Talks to another machine
  skip_hooks: Bypasses hooks
shell:
  run:
    usage: sudo [options] [<assignments>...] [<command>...] [<operands>...]
    any_operand: true
    options_first: true
    # -h is help or a host, by the word after it. Under another root, a name is another program.
    unmodeled: [-h, --host, -R, --chroot, -a, --auth-type, -c, --login-class]
    options:
      # These start a shell, an editor or a password program.
      shell: {flag: [-s, --shell], adds: [run_program]}
      login: {flag: [-i, --login], adds: [run_program]}
      edit: {flag: [-e, --edit], adds: [run_program, write_file]}
      askpass: {flag: [-A, --askpass], adds: [run_program]}

      # As whom, and where.
      user: {flag: [-u, --user], value: required}
      group: {flag: [-g, --group], value: required}
      preserve_groups: {flag: [-P, --preserve-groups]}
      role: {flag: [-r, --role], value: required}
      type: {flag: [-t, --type], value: required}
      chdir: {flag: [-D, --chdir], value: required, files: [chdir]}
      set_home: {flag: [-H, --set-home]}
      preserve_env: {flag: --preserve-env, value: optional, repeated: true}
      preserve_all_env: {flag: -E}
      background: {flag: [-b, --background]}
      close_from: {flag: [-C, --close-from], value: required}
      command_timeout: {flag: [-T, --command-timeout], value: required}

      # The password.
      non_interactive: {flag: [-n, --non-interactive]}
      stdin: {flag: [-S, --stdin]}
      prompt: {flag: [-p, --prompt], value: required}
      bell: {flag: [-B, --bell]}
      validate: {flag: [-v, --validate]}
      no_update: {flag: [-N, --no-update]}
      reset_timestamp: {flag: [-k, --reset-timestamp]}
      remove_timestamp: {flag: [-K, --remove-timestamp]}

      list: {flag: [-l, --list], value: count}
      other_user: {flag: [-U, --other-user], value: required}
      help: {flag: --help}
      version: {flag: [-V, --version]}
    operands:
      # With -e the words are files, and with -l a command that is only looked up.
      command:
        command: whole
        unless: [edit, list]
        # In another user's home, git misses the hooks that this one's settings name.
        like: [git, "*/git", gh, "*/gh", npm, "*/npm", sh, "*/sh", bash, "*/bash", dash, "*/dash"]
        adds: [skip_hooks]
      assignments:
        while: "*=*"
        when:
          # A variable that is not listed may do anything.
          - adds: [run_program, write_file, delete_file, network]
            not_like: &known
              # Harmless.
              [A=*, B=*, C=*, X=*, Y=*, a=*, b=*, x=*, FOO=*, BAR=*, BAZ=*, foo=*, VAR=*,
               LANG=, LANG=C, LANG=POSIX, LANG=*.UTF-8, LANG=*.utf8, LANGUAGE=*, LC_*=, LC_*=C,
               LC_*=POSIX, LC_*=*.UTF-8, LC_*=*.utf8, TZ=*, TERM=*, COLORTERM=*, COLUMNS=*, LINES=*,
               NO_COLOR=*, FORCE_COLOR=*, CLICOLOR=*, CLICOLOR_FORCE=*, GREP_COLORS=*, LS_COLORS=*,
               CI=*, DEBUG=*, VERBOSE=*, LOG_LEVEL=*, HOST=*, PORT=*, SOURCE_DATE_EPOCH=*,
               APP_ENV=*, NODE_ENV=*, RAILS_ENV=*, NODE_NO_WARNINGS=*, DEBIAN_FRONTEND=*,
               PYTHONDONTWRITEBYTECODE=*, PYTHONHASHSEED=*, PYTHONUNBUFFERED=*,
               CGO_ENABLED=*, GOARCH=*, GOOS=*, DOCKER_BUILDKIT=*,
               RUST_BACKTRACE=*, RUST_LOG=*, RUST_MIN_STACK=*, RUST_TEST_THREADS=*, CARGO_TERM_*,
               CARGO_BUILD_JOBS=*, CARGO_INCREMENTAL=*, CARGO_NET_OFFLINE=*,
               GH_NO_UPDATE_NOTIFIER=*, GH_PROMPT_DISABLED=*, GH_REPO=*, GH_TOKEN=*, GITHUB_TOKEN=*,
               GIT_AUTHOR_*, GIT_COMMITTER_*, GIT_CURL_VERBOSE=*, GIT_LFS_SKIP_SMUDGE=*,
               GIT_MERGE_AUTOEDIT=*, GIT_OPTIONAL_LOCKS=*, GIT_SSL_NO_VERIFY=*,
               GIT_TERMINAL_PROMPT=*, GIT_CONFIG_NOSYSTEM=1, GIT_CONFIG_GLOBAL=/dev/null,
               GIT_CONFIG_SYSTEM=/dev/null,
               # Those of the next two entries.
               PATH=*, LD_LIBRARY_PATH=*, LD_PRELOAD=*, SHELL=*, PAGER=*, EDITOR=*, VISUAL=*,
               BROWSER=*, GH_PAGER=*, GIT_ASKPASS=*, GIT_EDITOR=*, GIT_EXTERNAL_DIFF=*, GIT_PAGER=*,
               GIT_SEQUENCE_EDITOR=*, GIT_SSH=*, GIT_SSH_COMMAND=*, KUBECONFIG=*, KUBE_EDITOR=*,
               CC=*, CXX=*, NODE_PATH=*, PYTHONPATH=*,
               GIT_TRACE=*, GIT_TRACE_*, SSLKEYLOGFILE=*]
          # These choose a program, a library, or a file that names one.
          - adds: [run_program]
            like:
              [PATH=*, LD_LIBRARY_PATH=*, LD_PRELOAD=*, SHELL=*, PAGER=*, EDITOR=*, VISUAL=*,
               BROWSER=*, GH_PAGER=*, GIT_ASKPASS=*, GIT_EDITOR=*, GIT_EXTERNAL_DIFF=*, GIT_PAGER=*,
               GIT_SEQUENCE_EDITOR=*, GIT_SSH=*, GIT_SSH_COMMAND=*, KUBECONFIG=*, KUBE_EDITOR=*,
               CC=*, CXX=*, NODE_PATH=*, PYTHONPATH=*]
            not_like:
              [PAGER=, PAGER=cat, GH_PAGER=, GH_PAGER=cat, GIT_PAGER=, GIT_PAGER=cat,
               "GIT_EDITOR=:", "GIT_SEQUENCE_EDITOR=:"]
          # With these git misses the user's settings, and so the hooks that they name.
          - {like: [HOME=*, XDG_CONFIG_HOME=*, GIT_CONFIG_*], adds: [skip_hooks]}
          # These name a log. git's are files only if they are absolute paths.
          - {like: [GIT_TRACE*=/*, SSLKEYLOGFILE=*], adds: [write_file]}
          # These change how a command reads its words, or can give it effects that only its own
          # grammar has, such as force_push.
          - unmodeled: true
            like:
              [POSIXLY_CORRECT=*, TAR_OPTIONS=*, GIT_*, KUBE*, DOCKER_*, COMPOSE_*, GH_*, npm_*,
               NPM_*, HUSKY*, LEFTHOOK*, PRE_COMMIT_*, SKIP=*]
            not_like: *known
          # To sudo these can be a program's path or a further option.
          - {like: ["*/*=*", "=*", "-*"], unmodeled: true}
