format: 2
version: 1
name: env
program: env
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
  run_program: Runs a program or script that the line chooses
shell:
  run:
    usage: env [options] [<assignments>...] [<command>...]
    any_operand: true
    options_first: true
    unmodeled: [-S, --split-string]  # Its value is split into more words, by rules like a shell's.
    options:
      ignore_environment: {flag: [-i, --ignore-environment]}
      unset: {flag: [-u, --unset], value: required, repeated: true}
      chdir: {flag: [-C, --chdir], value: required}
      block_signal: {flag: --block-signal, value: optional, repeated: true}
      default_signal: {flag: --default-signal, value: optional, repeated: true}
      ignore_signal: {flag: --ignore-signal, value: optional, repeated: true}
      list_signal_handling: {flag: --list-signal-handling}
      "null": {flag: [-0, --null]}
      debug: {flag: [-v, --debug]}
      help: {flag: --help}
      version: {flag: --version}
    operands:
      command: {command: whole}
      assignments:
        while: ["*=*", "-"]  # A lone dash is the old spelling of -i.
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
