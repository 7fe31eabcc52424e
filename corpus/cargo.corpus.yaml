# Golden cases for cargo 1.95.0. They are model-labelled: each expectation was worked out
# from the tool's manual and help, not taken from the parser.
case:
  # Global options and toolchains
  - argv: [cargo, --version]
    action: about
    fields: {version: true}
  - argv: [cargo, +nightly, -V]
    action: about
    fields: {toolchain: nightly, version: true}
    effects: [network]
  - argv: [cargo, +1.80.0, build]
    action: build
    fields: {toolchain: 1.80.0}
    effects: [network, run_program, write_file]
  - argv: [cargo, build, +nightly]
    action: unmodeled
    note: The toolchain comes first.
  - argv: [cargo, +./custom, build]
    action: unmodeled
  - argv: [cargo, --offline, check]
    action: check
    fields: {offline: true}
    effects: [run_program, write_file]
  - argv: [cargo, check, --frozen, -vv]
    action: check
    fields: {frozen: true, verbose: 2}
    effects: [run_program, write_file]
  - argv: [cargo, build, --help]
    action: build
    fields: {help: true}
  - argv: [cargo, build, --rel]
    action: unmodeled
    note: cargo takes no abbreviations.
  - argv: [cargo, build, --config, "build.rustc-wrapper=\"./wrap\""]
    action: build
    fields: {config: ["build.rustc-wrapper=\"./wrap\""]}
    effects: [network, run_program, write_file]
  - argv: [cargo, build, --config, profile.release.lto=true]
    action: build
    fields: {config: [profile.release.lto=true]}
    effects: [network, run_program, write_file]
  - argv: [cargo, --config, extra.toml, b]
    action: unmodeled
  - argv: [cargo, nextest, run]
    action: unmodeled
    note: Other subcommands are programs of their own.

  # Building
  - argv: [cargo, b, -r]
    action: build
    fields: {release: true}
    effects: [network, run_program, write_file]
  - argv: [cargo, build, -p=core, -p, cli, -j4]
    action: build
    fields: {jobs: "4", package: [cli, core]}
    effects: [network, run_program, write_file]
  - argv: [cargo, build, --features, "a b", -Fc, --no-default-features]
    action: build
    fields: {features: ["a b", c], no_default_features: true}
    effects: [network, run_program, write_file]
  - argv: [cargo, build, --bin, --locked]
    action: build
    fields: {bin: [""], locked: true}
    effects: [network, run_program, write_file]
  - argv: [cargo, build, --target, wasm32-wasip1, --target-dir=out]
    action: build
    fields: {target: [wasm32-wasip1], target_dir: out}
    effects: [network, run_program, write_file]
  - argv: [cargo, build, -j, "1", -j, "2"]
    action: unmodeled
  - argv: [cargo, c, --workspace, --all-targets]
    action: check
    fields: {all_targets: true, workspace: true}
    effects: [network, run_program, write_file]
  - argv: [cargo, run]
    action: run
    effects: [network, run_program, write_file]
  - argv: [cargo, r, --bin, app, --, --help]
    action: run
    fields: {bin: [app], arguments: [--help]}
    effects: [network, run_program, write_file]
  - argv: [cargo, run, input.txt, --offline]
    action: run
    fields: {arguments: [input.txt, --offline]}
    effects: [network, run_program, write_file]
    note: The flag goes to the program.
  - argv: [cargo, run, -q, --offline, --example, demo]
    action: run
    fields: {quiet: true, offline: true, example: [demo]}
    effects: [run_program, write_file]
  - argv: [cargo, test, parser, --, --nocapture]
    action: test
    fields: {filter: parser, arguments: [--nocapture]}
    effects: [network, run_program, write_file]
  - argv: [cargo, t, --no-run]
    action: test
    fields: {no_run: true}
    effects: [network, run_program, write_file]
  - argv: [cargo, test, --, --no-run]
    action: test
    fields: {arguments: [--no-run]}
    effects: [network, run_program, write_file]
  - argv: [cargo, test, --doc, -p, core]
    action: test
    fields: {doc: true, package: [core]}
    effects: [network, run_program, write_file]
  - argv: [cargo, test, one, two]
    action: unmodeled
  - argv: [cargo, bench, --no-run, --offline]
    action: bench
    fields: {no_run: true, offline: true}
    effects: [run_program, write_file]
  - argv: [cargo, doc, --no-deps, --open]
    action: doc
    fields: {no_deps: true, open: true}
    effects: [network, run_program, write_file]
  - argv: [cargo, rustc, --lib, --, -C, linker=./ld]
    action: rustc
    fields: {lib: true, arguments: [-C, linker=./ld]}
    effects: [network, run_program, write_file]
  - argv: [cargo, clippy, --all-targets, --, -D, warnings]
    action: clippy
    fields: {all_targets: true, arguments: [-D, warnings]}
    effects: [network, run_program, write_file]
  - argv: [cargo, clippy, --fix, --allow-dirty, --offline]
    action: clippy
    fields: {allow_dirty: true, fix: true, offline: true}
    effects: [run_program, write_file]
  - argv: [cargo, --offline, clippy]
    action: unmodeled
    note: cargo does not pass the flag on.
  - argv: [cargo, fmt, --all]
    action: fmt
    fields: {all: true}
    effects: [write_file]
  - argv: [cargo, fmt, --check]
    action: fmt
    fields: {check: true}
  - argv: [cargo, +nightly, fmt, --, --check]
    action: fmt
    fields: {arguments: [--check], toolchain: nightly}
    effects: [network]
  - argv: [cargo, fix, --edition]
    action: fix
    fields: {edition: true}
    effects: [network, run_program, write_file]
  - argv: [cargo, clean, --release]
    action: clean
    fields: {release: true}
    effects: [delete_file]
  - argv: [cargo, clean, -n]
    action: clean
    fields: {dry_run: true}

  # Packages and registries
  - argv: [cargo, new, --lib, util]
    action: new
    fields: {lib: true, path: util}
    effects: [write_file]
  - argv: [cargo, init, --vcs, none]
    action: init
    fields: {vcs: none}
    effects: [write_file]
  - argv: [cargo, add, serde, -F, derive]
    action: add
    fields: {dependencies: [serde], features: [derive]}
    effects: [network, write_file]
  - argv: [cargo, add, --dev, tempfile, --dry-run]
    action: add
    fields: {dev: true, dependencies: [tempfile], dry_run: true}
    effects: [network]
  - argv: [cargo, rm, serde, --offline]
    action: remove
    fields: {dependencies: [serde], offline: true}
    effects: [write_file]
  - argv: [cargo, update, -p, serde, --precise, "1.0.200"]
    action: update
    fields: {package: [serde], precise: "1.0.200"}
    effects: [network, write_file]
  - argv: [cargo, tree, -i, syn, --locked]
    action: tree
    fields: {invert: [syn], locked: true}
    effects: [network]
  - argv: [cargo, --frozen, tree, -d]
    action: tree
    fields: {frozen: true, duplicates: true}
  - argv: [cargo, metadata, --no-deps, --format-version, "1"]
    action: metadata
    fields: {no_deps: true, format_version: "1"}
  - argv: [cargo, vendor, --no-delete]
    action: vendor
    fields: {no_delete: true}
    effects: [delete_file, network, write_file]
  - argv: [cargo, install, --path, ., --force]
    action: install
    fields: {force: true, path: .}
    effects: [network, run_program, write_file]
  - argv: [cargo, install, --list]
    action: install
    fields: {list: true}
  - argv: [cargo, uninstall, ripgrep]
    action: uninstall
    fields: {specs: [ripgrep]}
    effects: [delete_file, write_file]
  - argv: [cargo, search, json, --limit=3]
    action: search
    fields: {query: [json], limit: "3"}
    effects: [network]
  - argv: [cargo, publish, --dry-run]
    action: publish
    fields: {dry_run: true}
    effects: [network, run_program, write_file]
  # rustfmt's own flags can undo --check.
  - argv: [cargo, fmt, --check, --, --config, emit_mode=files]
    action: unmodeled
  - argv: [cargo, fmt, --, --check, --emit, files]
    action: unmodeled
  - argv: [cargo, fmt, --all, --, --check, --color, always]
    action: fmt
    fields: {all: true, arguments: [--check, --color, always]}
  - argv: [cargo, +nightly, build, --offline]
    action: unmodeled
  - argv: [cargo, install, --list, --root, out]
    action: install
    fields: {list: true, root: out}
    effects: [network, run_program, write_file]
  - argv: [cargo, publish]
    action: publish
    effects: [network, publish_package, run_program, write_file]
