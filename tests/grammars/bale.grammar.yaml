# Format 2: a dashless first cluster, any first operand, and a slot that an option replaces.
format: 2
version: 1
name: bale
program: bale
effects:
  write_file: Writes a file
syntax: {dashless: true}
shell:
  bale:
    usage: bale [options] <pattern> [<files>...]
    any_operand: true
    options:
      create: {flag: [-c, --create], adds: [write_file]}
      verbose: {flag: -v, value: count, negation: -q}
      file: {flag: [-f, --file], value: required}
      swap: {flag: -s, value: required, arity: 2}
      level: {flag: -z, value: optional}
      expression: {flag: -e, value: required, repeated: true}
    operands:
      pattern: {unless: [expression]}
