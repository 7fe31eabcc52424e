# An invented package tool that uses all of format 1.
format: 1
version: 1
name: depot
program: depot
effects:
  network: Talks to a registry
  overwrite: Replaces what exists
  delete: Removes something
  execute: Runs other code
  secret: Touches a credential
  unstable: Uses a toolchain that may change
global:
  options:
    directory: {flag: [-C, --directory], value: required}
    config:
      flag: [-c, --config]
      value: required
      repeated: true
      case: insensitive
      when:
        - {like: ["hooks.*=*", "*.askpass=*"], adds: [execute]}
        - {like: "include.*", unmodeled: true}
    offline: {flag: --offline, anywhere: true, removes: [network]}
    verbose: {flag: [-v, --verbose], anywhere: true}
    profile: {flag: [-P, --profile], value: required, anywhere: true}
    color: {flag: --color, value: optional}
    pager: {flag: [-p, --pager]}
shell:
  open:
    usage: depot [global options] [options] [<files>...]
    aliases: [open]
    options:
      wait: {flag: [-w, --wait]}
      line: {flag: [-l, --line], value: required}
  publish:
    usage: depot [+<toolchain>] [global options] publish [options] [<registry> [<packages>...]]
    aliases: [pub, registry upload]
    adds: [network]
    options:
      force: {flag: [-f, --force], adds: [overwrite]}
      dry_run: {flag: [-n, --dry-run], removes: [overwrite, delete]}
      quiet: {flag: [-q, --quiet]}
      all: {flag: [-a, --all]}
      ipv4: {flag: [-4, --ipv4]}
      sign: {flag: [-s, --sign], value: boolean, adds: [secret]}
      message: {flag: [-m, --message], value: required}
      tag: {flag: [-t, --tag], value: required, repeated: true, like: "v*.*.*-rc*", adds: [unstable]}
      lease: {flag: [-L, --lease], value: optional, adds: [overwrite]}
      access: {flag: --access, value: required, not_like: [public, team], adds: [secret]}
    operands:
      toolchain: {like: "nightly*", adds: [unstable]}
      packages:
        when:
          - {like: "+*", adds: [overwrite]}
          - {like: ":*", adds: [delete]}
  build:
    usage: depot [+<toolchain>] [global options] build [options] [<target>] [-- <flags>...]
    aliases: [b]
    options:
      release: {flag: [-r, --release]}
      keep: {flag: [-k, --keep-going]}
      jobs: {flag: [-j, --jobs], value: optional-next}
      features: {flag: [-F, --features], value: many}
      cache: {flag: --cache, value: boolean}
      profile: {flag: [-P, --profile], value: required, overrides: true, like: "ci-*", adds: [network]}
    operands:
      flags: {like: ["--plugin=*", "-Z?"], adds: [execute]}
  restore:
    usage: depot [global options] restore [options] [<snapshot>] [--] [<paths>...]
    options:
      force: {flag: [-f, --force], adds: [overwrite]}
      exclude: {flag: [-x, --exclude], value: many, repeated: true}
    operands:
      paths:
        when:
          - {like: ["*/.ssh/*", "*.pem"], adds: [secret]}
          - {like: ['\*', "[all]"], adds: [overwrite]}
  copy:
    usage: depot copy [options] <sources>... <target>
    options:
      recursive: {flag: [-r, -R, --recursive]}
      link: {flag: [-l, --link]}
      mode: {flag: --mode, value: required, case: insensitive, like: [mask, sticky], adds: [overwrite]}
    operands:
      target: {like: "*://*/", adds: [network]}
  run:
    usage: depot [global options] run [options] [<command>...]
    adds: [execute]
    options:
      env: {flag: [-e, --env], value: required, repeated: true, like: "*_KEY=*", adds: [secret]}
      tty: {flag: [-t, --tty]}
    operands:
      command: {rest: true}
  script:
    usage: depot script [options] <file> [<arguments>...]
    options_first: true
    options:
      trace: {flag: [-x, --trace]}
  registry:
    usage: depot [global options] registry [options] [<name>]
    options:
      long: {flag: [-l, --long]}
  registry_add:
    usage: depot [global options] registry add [options] [<alias>] <url>
    options:
      fetch: {flag: [-f, --fetch], adds: [network]}
    operands:
      url: {when: [{like: "ext::*", unmodeled: true}]}
  registry_key_remove:
    usage: depot [global options] registry key remove <keys>...
    aliases: [registry key rm, revoke]
    adds: [delete, secret]
  cache_clear:
    usage: depot cache clear
    adds: [delete]
