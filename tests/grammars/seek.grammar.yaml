# Format 2: single-dash flags, and values up to a terminator that are inner commands.
format: 2
version: 1
name: seek
program: seek
effects:
  delete_file: Deletes a file
  run_program: Runs another program
syntax: {single_dash: true, short_equals: strip}
shell:
  seek:
    usage: seek [options] [<roots>...]
    any_operand: true
    unmodeled: [-ok, ","]
    options:
      name: {flag: [-name, --name], value: required, repeated: true}
      types: {flag: -types, value: many}
      follow: {flag: -L}
      group: {flag: ["(", ")"]}
      invert: {flag: ["!", -not]}
      delete: {flag: -delete, adds: [delete_file]}
      say: {flag: -say, value: until, until: [end], last_wins: true}
      once: {flag: -once, value: until, until: ";", command: whole, negation: -never}
      each:
        flag: -each
        value: until
        until: [";", "{} +"]
        repeated: true
        command: partial
        adds: [run_program]
