# Format 1: a bare action with aliases, beside an action that has a command word.
format: 1
version: 1
name: ferry
program: ferry
effects:
  network: Talks to a server
  go_live: Changes what the public sees
global:
  options:
    verbose: {flag: [-v, --verbose], anywhere: true}
    key: {flag: [-k, --key], value: required}
    zones: {flag: --zones, value: many}
shell:
  send:
    usage: ferry [global options] [options] [<folder>]
    aliases: [send, site send]
    adds: [network]
    options:
      live: {flag: [-l, --live], value: boolean, adds: [go_live]}
      message: {flag: -m, value: required}
  whoami:
    usage: ferry [global options] whoami
