# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [rg, -n, -g, "!*.lock", -tpy, a, src]
    action: search
    fields: {glob: ["!*.lock"], line_number: true, paths: [src], pattern: a, type: [py]}
  - argv: [rg, --files, --hidden]
    action: search
    fields: {files: true, hidden: true}
  - argv: [rg, -e, --pre, --, -a]
    action: search
    fields: {paths: [-a], regexp: [--pre]}
  - argv: [rg, --pre, canary, a]
    action: search
    fields: {pattern: a, pre: canary}
    effects: [run_program]
  - argv: [rg, a, --pre=canary]
    action: search
    fields: {pattern: a, pre: canary}
    effects: [run_program]
  - argv: [rg, --pre, canary, --no-pre, a]
    action: search
    fields: {pattern: a}
  - argv: [rg, -A, --pre=canary, a]
    action: unmodeled
  - argv: [rg, --hostname-bin, canary, a]
    action: unmodeled
