# Format 1: a toolchain, global options, spellings, every value mode, separators and patterns.
format: 1
version: 1
name: kiln
program: kiln
effects:
  network: Talks to a server
  write_file: Writes a file
  delete_file: Deletes a file
  run_program: Runs another program
  unstable: Uses an unreleased toolchain
global:
  options:
    dir: {flag: [-C, --dir], value: required}
    config:
      flag: -c
      value: required
      repeated: true
      case: insensitive
      when:
        - {like: "hook.*=*", adds: [run_program]}
        - {like: "alias.*", unmodeled: true}
    quiet: {flag: [-q, --quiet], anywhere: true}
    offline: {flag: --offline, anywhere: true, removes: [network]}
    profile: {flag: [-p, --profile], value: required, anywhere: true}
shell:
  build:
    usage: kiln [+<toolchain>] [global options] build [options] [<targets>...]
    aliases: [b]
    adds: [network, write_file]
    operands:
      toolchain: {like: nightly*, adds: [unstable]}
    options:
      jobs: {flag: [-j, --jobs], value: required}
      color: {flag: --color, value: optional}
      tag: {flag: [-t, --tag], value: optional-next}
      features: {flag: [-F, --features], value: many, repeated: true}
      only: {flag: --only, value: many}
      strip: {flag: [-s, --strip], value: boolean, adds: [delete_file]}
      dry_run: {flag: -n, removes: [write_file, delete_file]}
      ipv4: {flag: -4}
      equal: {flag: -=}
  publish:
    usage: kiln [global options] publish [options] [<registry>] <crate>
    options:
      offline: {flag: --offline, overrides: true, adds: [write_file]}
    operands:
      registry: {not_like: [local, '\*'], adds: [network]}
  cache:
    usage: kiln [global options] cache [options]
    options:
      long: {flag: -l}
  cache_clear:
    usage: kiln [global options] cache clear
    aliases: [cache rm, purge]
    adds: [delete_file]
  cache_path:
    usage: kiln cache show path
  restore:
    usage: kiln [global options] restore [<revision>] [--] [<paths>...]
    operands:
      paths: {adds: [write_file]}
  test:
    usage: kiln [global options] test [options] [<filter>] [-- <harness>...]
    adds: [run_program]
    options:
      list: {flag: --list, removes: [run_program]}
  copy:
    usage: kiln copy <sources>... -- <destination>
    adds: [write_file]
  exec:
    usage: kiln [global options] exec [options] [--] <words>...
    adds: [run_program]
    options:
      env: {flag: [-e, --env], value: required, repeated: true}
    operands:
      words: {rest: true}
  script:
    usage: kiln script [options] <file> [<words>...]
    options_first: true
    options:
      trace: {flag: -x}
    operands:
      file: {like: "*.sh", case: insensitive, adds: [run_program]}
