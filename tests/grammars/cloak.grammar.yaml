# Format 2: a wrapper, whose operands are settings and then a command line.
format: 2
version: 1
name: cloak
program: cloak
effects:
  run_program: Runs another program
  network: Talks to a server
shell:
  run:
    usage: cloak run [options] [<settings>...] [<command>...]
    options_first: true
    options:
      offline: {flag: -o, removes: [network]}
    operands:
      settings:
        while: "*=*"
        case: insensitive
        when:
          - {like: "preload=*", adds: [run_program]}
      command: {command: whole}
  feed:
    usage: cloak feed [<command>...]
    operands:
      command: {rest: true, command: partial}
