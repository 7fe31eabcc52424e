# Format 2: abbreviations, negation, counts, last_wins, cancels, numbers, arity and -o=x.
format: 2
version: 1
name: quill
program: quill
describes: quill 1.0, an imaginary tool
effects:
  overwrite: Replaces a page
  network: Talks to a server
  discard_changes: Loses unsaved text
  skip_hooks: Skips the checks
syntax: {abbreviations: true, negation: all, last_wins: true, short_equals: keep}
global:
  syntax: {negation: switches}
  unmodeled: [--debugger, -D]
  options:
    verbose: {flag: [-v, --verbose], value: count, anywhere: true}
    desk: {flag: --desk, value: required}
shell:
  send:
    usage: quill [global options] send [options] [<pages>...]
    adds: [network]
    unmodeled: [--forward, -X]
    options:
      force: {flag: [-f, --force], adds: [overwrite], cancels: [ask]}
      ask: {flag: [-i, --ask, --asking], cancels: [force]}
      no_check: {flag: --no-check, adds: [skip_hooks]}
      wrap: {flag: [-w, --wrap], negation: [-W, --flat]}
      title: {flag: [-t, --title], value: required}
      key: {flag: --key, value: required, last_wins: false, negation: []}
      label: {flag: --label, value: required, repeated: true}
  log:
    usage: quill [global options] log [options] [<page>]
    syntax: {abbreviations: false, negation: none, short_equals: refuse}
    options:
      limit: {flag: [-n, --limit], value: required, numeric: true}
      single: {flag: -1}
      rename:
        {flag: [-r, --rename], value: required, arity: 2, repeated: true, like: "/*", adds: [overwrite]}
  page_reset:
    usage: quill [global options] page reset [options] <page>
    syntax: {negation: none, short_equals: strip}
    options:
      hard:
        flag: [-H, --hard]
        value: boolean-attached
        when:
          - {without: [backup], adds: [discard_changes]}
          - {with: [remote], unmodeled: true}
      backup: {flag: [-b, --backup], value: boolean}
      remote: {flag: [-r, --remote], value: required}
    operands:
      page:
        when:
          - {like: "*/*", with: [remote, backup], adds: [network]}
