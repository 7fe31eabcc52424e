case:
  - {argv: [kiln], action: unmodeled}
  - {argv: [kiln, b], action: build, effects: [network, write_file]}
  - argv: [kiln, +nightly-1, -qC, sub, build, z, a, z, --offline]
    action: build
    fields: {toolchain: nightly-1, quiet: true, dir: sub, targets: [a, z], offline: true}
    effects: [unstable, write_file]
  - {argv: [kiln, +./own, build], action: unmodeled, note: A toolchain can't be a path.}
  - {argv: [kiln, +stable, cache], action: unmodeled}
  - argv: [kiln, -c, HOOK.pre=x, -c, a=b, cache]
    action: cache
    fields: {config: [HOOK.pre=x, a=b]}
    effects: [run_program]
  - {argv: [kiln, -c, Alias.x=y, cache], action: unmodeled}
  - {argv: [kiln, build, -C, sub], action: unmodeled, note: -C is not an anywhere option.}
  - argv: [kiln, build, -n4=j010, --color, --tag, -F, x, y, --features=w, app]
    action: build
    fields:
      {dry_run: true, ipv4: true, equal: true, jobs: 010, color: "", tag: "", features: [w, x, y], targets: [app]}
    effects: [network]
  - argv: [kiln, build, -t, v1, --strip, false, --only, a, "-", --, --jobs]
    action: build
    fields: {tag: v1, only: [a, "-"], targets: [--jobs]}
    effects: [network, write_file]
  - argv: [kiln, build, -sq, true]
    action: build
    fields: {strip: true, quiet: true, targets: [true]}
    effects: [delete_file, network, write_file]
  - {argv: [kiln, build, -s, no], action: unmodeled}
  - {argv: [kiln, build, -j=2], action: unmodeled}
  - {argv: [kiln, -p, a, build, -p, a], action: unmodeled}
  - argv: [kiln, --offline, publish, hub, app]
    action: publish
    fields: {offline: true, registry: hub, crate: app}
    effects: [network, write_file]
    note: The action's own offline replaces the global one, which would remove network.
  - {argv: [kiln, publish, "*", app], action: publish, fields: {registry: "*", crate: app}}
  - {argv: [kiln, publish, app], action: publish, fields: {crate: app}}
  - {argv: [kiln, cache, -ql], action: cache, fields: {quiet: true, long: true}}
  - argv: [kiln, cache, -p, dev, rm]
    action: cache_clear
    fields: {profile: dev}
    effects: [delete_file]
  - {argv: [kiln, purge], action: cache_clear, effects: [delete_file]}
  - {argv: [kiln, cache, show, path], action: cache_path}
  - {argv: [kiln, cache, -q, show, path], action: unmodeled}
  - {argv: [kiln, restore, x], action: restore, fields: {revision: x}}
  - {argv: [kiln, restore, --, x], action: restore, fields: {paths: [x]}, effects: [write_file]}
  - argv: [kiln, test, slow, --, --list]
    action: test
    fields: {filter: slow, harness: [--list]}
    effects: [run_program]
  - {argv: [kiln, test, --list], action: test, fields: {list: true}}
  - {argv: [kiln, test, a, b], action: unmodeled}
  - argv: [kiln, copy, a, b, --, c]
    action: copy
    fields: {sources: [a, b], destination: c}
    effects: [write_file]
  - {argv: [kiln, copy, a, b], action: unmodeled}
  - argv: [kiln, exec, -eA=1, ls, -q, --]
    action: exec
    fields: {env: [A=1], words: [ls, -q, --]}
    effects: [run_program]
  - argv: [kiln, script, -x, Go.SH, -x]
    action: script
    fields: {trace: true, file: Go.SH, words: [-x]}
    effects: [run_program]
