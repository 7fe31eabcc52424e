case:
  - {argv: [quill, send, --forc], action: send, fields: {force: true}, effects: [network, overwrite]}
  - {argv: [quill, send, --for], action: unmodeled, note: The unmodeled --forward begins so too.}
  - {argv: [quill, send, --forward], action: unmodeled}
  - {argv: [quill, send, --as, --ti=x], action: send, fields: {ask: true, title: x}, effects: [network]}
  - {argv: [quill, --des, d, send], action: send, fields: {desk: d}, effects: [network]}
  - {argv: [quill, --de, d, send], action: unmodeled}
  - {argv: [quill, send, -f, --no-force], action: send, effects: [network]}
  - {argv: [quill, send, --no-check], action: send, fields: {no_check: true}, effects: [network, skip_hooks]}
  - {argv: [quill, send, --no-check, --check], action: send, effects: [network]}
  - {argv: [quill, send, -wW, p], action: send, fields: {pages: [p]}, effects: [network]}
  - {argv: [quill, send, --no-wrap], action: unmodeled}
  - {argv: [quill, send, -fi], action: send, fields: {ask: true}, effects: [network]}
  - {argv: [quill, send, -if], action: send, fields: {force: true}, effects: [network, overwrite]}
  - {argv: [quill, send, -t, a, -t=b], action: send, fields: {title: =b}, effects: [network]}
  - {argv: [quill, send, --key=a, --key=b], action: unmodeled}
  - argv: [quill, send, --label=a, --no-label, --label=c, --label=b]
    action: send
    fields: {label: [b, c]}
    effects: [network]
  - {argv: [quill, -vv, log, -v], action: log, fields: {verbose: 3}}
  - {argv: [quill, -vv, log, --no-verbose, -v], action: log, fields: {verbose: 1}}
  - {argv: [quill, log, -25], action: log, fields: {limit: 25}}
  - {argv: [quill, log, -1], action: log, fields: {limit: 1}}
  - {argv: [quill, log, -1v], action: log, fields: {single: true, verbose: 1}}
  - {argv: [quill, log, --lim, 2], action: unmodeled}
  - argv: [quill, log, -r, z, --, --rename=/a, z, p]
    action: log
    fields: {rename: [z, --, /a, z], page: p}
    effects: [overwrite]
  - {argv: [quill, log, -r, z], action: unmodeled}
  - argv: [quill, page, -v, reset, --hard, false]
    action: page_reset
    fields: {verbose: 1, hard: true, page: false}
    effects: [discard_changes]
  - {argv: [quill, page, --verb, reset, p], action: unmodeled}
  - argv: [quill, page, reset, -Hb, a/b]
    action: page_reset
    fields: {hard: true, backup: true, page: a/b}
    effects: [network]
  - argv: [quill, page, reset, -H, -H=false, -r=hub, p]
    action: page_reset
    fields: {remote: hub, page: p}
  - {argv: [quill, page, reset, -Hr, hub, p], action: unmodeled}
  - {argv: [quill, page, reset, -r=, p], action: unmodeled}
