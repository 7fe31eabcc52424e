case:
  - argv: [seek, src, "(", "!", -name, "*.c", -name=, ")", -delete]
    action: seek
    fields: {roots: [src], group: true, invert: true, name: ["", "*.c"], delete: true}
    effects: [delete_file]
  - {argv: [seek, -types, f, d, "!", x], action: seek, fields: {types: [d, f], invert: true, roots: [x]}}
  - {argv: [seek, -LL], action: unmodeled, note: There are no clusters.}
  - {argv: [seek, -nam, x], action: unmodeled}
  - {argv: [seek, a, ",", b], action: unmodeled}
  - {argv: [seek, -say, a, end, -say, z, -L, z, end], action: seek, fields: {say: [z, -L, z]}}
  - {argv: [seek, -say, end], action: unmodeled}
  - {argv: [seek, -say, a], action: unmodeled}
  - argv: [seek, -once, kiln, purge, ";", -each, bale, -c, +, "{}", +]
    action: seek
    fields: {once: [kiln, purge], each: [bale, -c, +, "{}"]}
    effects: [delete_file, run_program, write_file]
    complete: false
    commands:
      - {program: bale, action: bale, fields: {create: true, pattern: +, files: ["{}"]}, effects: [write_file]}
      - {program: kiln, action: cache_clear, effects: [delete_file]}
  - {argv: [seek, -once, nothing, ";", -never], action: seek, commands: []}
  - {argv: [seek, -once, nothing, ";"], action: unmodeled}
