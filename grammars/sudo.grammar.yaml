format: 2
version: 1
name: sudo
program: sudo
describes: sudo 1.9.13p3
syntax: {abbreviations: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
  run_program: Runs a program or script that the line chooses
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
      chdir: {flag: [-D, --chdir], value: required}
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
      command: {command: whole, unless: [edit, list]}
      assignments:
        while: "*=*"
        when:
          # Variables that choose a program, a library, or a configuration that can name one.
          - adds: [run_program]
            like: [
              PATH=*, LD_*, GCONV_PATH=*, HOME=*, XDG_CONFIG_*,
              SHELL=*, ENV=*, BASH_ENV=*, BASH_FUNC_*,
              "*PAGER=*", "*EDITOR=*", VISUAL=*, BROWSER=*, "*ASKPASS=*", LESSOPEN=*, LESSCLOSE=*,
              GIT_CONFIG*, GIT_SSH*, GIT_EXEC_PATH=*, GIT_EXTERNAL_DIFF=*, GIT_PROXY_COMMAND=*,
              GIT_TEMPLATE_DIR=*, GIT_ALLOW_PROTOCOL=*, GIT_MAN_VIEWER=*, GIT_DIFF*_TOOL=*,
              RUSTC=*, RUSTDOC=*, RUSTFMT=*, "*_WRAPPER=*", "*RUSTFLAGS=*", "*RUSTDOCFLAGS=*",
              RUSTUP_HOME=*, RUSTUP_TOOLCHAIN=*/*, CARGO_HOME=*, CARGO_ALIAS_*, CARGO_BUILD_RUST*,
              CARGO_*_RUNNER=*, CARGO_*_LINKER=*, CARGO_*_PROVIDER*, CC=*, CXX=*,
              KUBECONFIG=*, KUBECTL_EXTERNAL_DIFF=*, OPENSSL_CONF=*, OPENSSL_ENGINES=*,
              OPENSSL_MODULES=*,
            ]
            not_like: [GIT_CONFIG_NOSYSTEM=1, GIT_CONFIG_GLOBAL=/dev/null, GIT_CONFIG_SYSTEM=/dev/null]
          # Variables that name a log.
          - {like: [GIT_TRACE*=/*, SSLKEYLOGFILE=*, QLOGDIR=*], adds: [write_file]}
          # Variables that change how the command reads its words, or add words to it.
          - {like: [POSIXLY_CORRECT=*, TAR_OPTIONS=*, TAPE=*, CURL_HOME=*], unmodeled: true}
          # To sudo these can be a program's path or a further option.
          - {like: ["*/*=*", "=*", "-*"], unmodeled: true}
