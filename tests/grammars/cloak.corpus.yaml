case:
  - {argv: [cloak, run, PRELOAD=x], action: run, fields: {settings: [PRELOAD=x]}, effects: [run_program]}
  - argv: [cloak, run, -o, A=1, ferry, -m, B=2]
    action: run
    fields: {offline: true, settings: [A=1], command: [ferry, -m, B=2]}
    effects: [network]
    commands:
      - {program: ferry, action: send, fields: {message: B=2}, effects: [network]}
    note: The wrapper's removals don't reach the inner command.
  - argv: [cloak, run, cloak, feed, kiln, purge]
    action: run
    fields: {command: [cloak, feed, kiln, purge]}
    effects: [delete_file]
    complete: false
    commands:
      - program: cloak
        action: feed
        fields: {command: [kiln, purge]}
        effects: [delete_file]
        complete: false
        commands:
          - {program: kiln, action: cache_clear, effects: [delete_file]}
  - {argv: [cloak, feed], action: feed, complete: false}
  - {argv: [cloak, run, kiln, melt], action: unmodeled}
  - {argv: [cloak, run, ./kiln, purge], action: unmodeled}
