format: 4
version: 3
name: env
program: env
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
  delete_file: Removes a file or folder
  run_program: Runs a program or script that the line chooses
  network: Talks to another machine
  skip_hooks: Bypasses hooks
shell:
  run:
    usage: env [options] [<assignments>...] [<command>...]
    any_operand: true
    options_first: true
    unmodeled: [-S, --split-string]  # Its value is split into more words, by rules like a shell's.
    options:
      ignore_environment: {flag: [-i, --ignore-environment]}
      unset: {flag: [-u, --unset], value: required, repeated: true,
              like: [HOME, XDG_CONFIG_HOME, GIT_CONFIG*], adds: [skip_hooks]}
      chdir: {flag: [-C, --chdir], value: required, files: [chdir]}
      block_signal: {flag: --block-signal, value: optional, repeated: true}
      default_signal: {flag: --default-signal, value: optional, repeated: true}
      ignore_signal: {flag: --ignore-signal, value: optional, repeated: true}
      list_signal_handling: {flag: --list-signal-handling}
      "null": {flag: [-0, --null]}
      debug: {flag: [-v, --debug]}
      help: {flag: --help}
      version: {flag: --version}
    operands:
      command:
        command: whole
        when:
          # Without HOME, git misses the hooks that the user's settings name. Shells and these tools
          # start git, and any other that can is run_program.
          - like: [git, "*/git", gh, "*/gh", npm, "*/npm", sh, "*/sh", bash, "*/bash", dash, "*/dash"]
            with: [ignore_environment, assignments=-]
            adds: [skip_hooks]
      assignments:
        while: ["*=*", "-"]  # A lone dash is the old spelling of -i.
        when:
          # A variable that is not listed may do anything.
          - adds: [run_program, write_file, delete_file, network]
            not_like: &known
              # Harmless.
              ["-", A=*, B=*, C=*, X=*, Y=*, a=*, b=*, x=*, FOO=*, BAR=*, BAZ=*, foo=*, VAR=*,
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
