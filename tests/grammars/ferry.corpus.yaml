case:
  - {argv: [ferry], action: send, effects: [network]}
  - {argv: [ferry, ./www], action: send, fields: {folder: ./www}, effects: [network]}
  - {argv: [ferry, www], action: unmodeled, note: It may be a command that the grammar lacks.}
  - {argv: [ferry, --, www], action: unmodeled}
  - argv: [ferry, site, -v, send, www, -k, x]
    action: send
    fields: {verbose: true, folder: www, key: x}
    effects: [network]
  - argv: [ferry, -kx, -vl, a/b]
    action: send
    fields: {key: x, verbose: true, live: true, folder: a/b}
    effects: [go_live, network]
  - {argv: [ferry, --live=false, -m, whoami], action: send, fields: {message: whoami}, effects: [network]}
  - {argv: [ferry, -k, x, whoami, -v], action: whoami, fields: {key: x, verbose: true}}
  - {argv: [ferry, whoami, -k, x], action: unmodeled}
  - {argv: [ferry, -l, whoami], action: unmodeled}
  - {argv: [ferry, --zones, eu, whoami], action: send, fields: {zones: [eu, whoami]}, effects: [network]}
