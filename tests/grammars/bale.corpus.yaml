case:
  - {argv: [bale, -c, word], action: bale, fields: {create: true, pattern: word}, effects: [write_file]}
  - argv: [bale, fcsvv, out, b, a, word, one]
    action: bale
    fields: {file: out, create: true, swap: [b, a], verbose: 2, pattern: word, files: [one]}
    effects: [write_file]
  - {argv: [bale, vq, word], action: bale, fields: {pattern: word}}
  - {argv: [bale, e, word, one], action: bale, fields: {expression: [word], files: [one]}}
  - {argv: [bale, -e, word], action: bale, fields: {expression: [word]}}
  - {argv: [bale, "-", -z], action: bale, fields: {pattern: "-", level: ""}}
  - {argv: [bale, cf], action: unmodeled}
  - {argv: [bale, z, word], action: unmodeled}
  - {argv: [bale, word], action: unmodeled}
