# cargo, with clippy and fmt. Not seen: .cargo/config.toml with its aliases, and rust-toolchain.toml.
format: 4
version: 3
name: cargo
program: cargo
describes: cargo 1.95.0

effects:
  network: May contact a registry or a git host
  write_file: Writes build output, sources, a manifest or the lock file
  delete_file: Deletes build output, installed programs or vendored sources
  run_program: Runs build scripts, macros or what it built, or a program that the line chooses
  publish_package: Publishes a package to a registry

syntax: {short_equals: strip, dashed: false}

# These choose the toolchain, the compiler and the sources, also for a command that builds nothing.
state:
  cargo_settings:
    ["*/.cargo*", "*/.rustup*", "*/config", "*/config.toml", "*/rust-toolchain*", "*rustfmt.toml",
     "*gitconfig"]
reads: [cargo_settings]

global:
  unmodeled: [-C]
  options:
    help:
      flag: [-h, --help]
      anywhere: true
      removes: [network, write_file, delete_file, run_program, publish_package]
    offline: {flag: --offline, anywhere: true, removes: [network]}
    frozen: {flag: --frozen, anywhere: true, removes: [network]}
    locked: {flag: --locked, anywhere: true}
    verbose: {flag: [-v, --verbose], value: count, anywhere: true}
    quiet: {flag: [-q, --quiet], anywhere: true}
    color: {flag: --color, value: required, anywhere: true}
    unstable: {flag: -Z, value: required, repeated: true, anywhere: true,
               adds: &all_effects [network, write_file, delete_file, run_program]}
    # The value is TOML or a file's path, and either can name a compiler, linker or runner.
    config:
      <<: &config
        flag: --config
        value: required
        repeated: true
        not_like:
          - net.offline=true
          - build.incremental=false
          - profile.release.debug=true
          - profile.release.lto=true
          - profile.release.strip=true
        adds: [run_program]
        when: [{like: ["*alias*", "*.toml"], unmodeled: true}]
      anywhere: true

shell:
  about:
    usage: cargo [+<toolchain>] [global options] [options]
    # rustup downloads a toolchain that is missing, whatever cargo's own flags say.
    operands: &toolchain
      toolchain: {adds: [network], when: [{with: [offline, frozen, help], unmodeled: true}]}
    options:
      version: {flag: [-V, --version]}
      list: {flag: --list}
      explain: {flag: --explain, value: required}

  version:
    usage: cargo [+<toolchain>] [global options] version
    operands: *toolchain

  # ---- Building

  check:
    usage: cargo [+<toolchain>] [global options] check [options]
    operands: *toolchain
    aliases: [c]
    # Any build runs the build scripts and procedural macros of the package and its dependencies.
    adds: &builds [network, write_file, run_program]
    options: &check_options
      <<:
        - &packages
          package: &package {flag: [-p, --package], value: optional-next, repeated: true}
          workspace: {flag: --workspace}
          exclude: {flag: --exclude, value: required, repeated: true}
        - &features
          features: {flag: [-F, --features], value: required, repeated: true}
          all_features: {flag: --all-features}
          no_default_features: {flag: --no-default-features}
        - &programs
          bin: {flag: --bin, value: optional-next, repeated: true}
          example: {flag: --example, value: optional-next, repeated: true}
        - &targets
          lib: {flag: --lib}
          bins: {flag: --bins}
          examples: {flag: --examples}
          test: {flag: --test, value: optional-next, repeated: true}
          tests: {flag: --tests}
          bench: {flag: --bench, value: optional-next, repeated: true}
          benches: {flag: --benches}
          all_targets: {flag: --all-targets}
        - &compilation
          jobs: &jobs {flag: [-j, --jobs], value: required, dashed: true}
          profile: &profile {flag: --profile, value: required}
          target: &target {flag: --target, value: optional-next, repeated: true}
          target_dir: &target_dir {flag: --target-dir, value: required}
          timings: {flag: --timings}
          message_format: {flag: --message-format, value: required, repeated: true}
          ignore_rust_version: &ignore_rust_version {flag: --ignore-rust-version}
      all: &all {flag: --all}
      release: &release {flag: [-r, --release]}
      keep_going: &keep_going {flag: --keep-going}
      manifest_path: &manifest_path {flag: --manifest-path, value: required}
      unit_graph: &unit_graph {flag: --unit-graph}
      future_incompat_report: &future_incompat_report {flag: --future-incompat-report}

  build:
    usage: cargo [+<toolchain>] [global options] build [options]
    operands: *toolchain
    aliases: [b]
    adds: *builds
    options:
      <<: *check_options
      artifact_dir: {flag: --artifact-dir, value: required}

  run:
    usage: cargo [+<toolchain>] [global options] run [options] [<arguments>...]
    aliases: [r]
    adds: *builds
    options:
      <<: [*features, *programs, *compilation]
      package: *package
      release: *release
      keep_going: *keep_going
      manifest_path: *manifest_path
      unit_graph: *unit_graph
    operands:
      <<: *toolchain
      # From the first operand on, every word goes to the program.
      arguments: {rest: true, dashed: true}

  bench:
    usage: cargo [+<toolchain>] [global options] bench [options] [<filter>] [-- <arguments>...]
    operands: &passed_on {<<: *toolchain, arguments: {dashed: true}}
    adds: *builds
    options: &bench_options
      <<: [*packages, *features, *programs, *targets, *compilation]
      no_run: {flag: --no-run}
      no_fail_fast: {flag: --no-fail-fast}
      all: *all
      manifest_path: *manifest_path
      unit_graph: *unit_graph

  test:
    usage: cargo [+<toolchain>] [global options] test [options] [<filter>] [-- <arguments>...]
    operands: *passed_on
    aliases: [t]
    adds: *builds
    options:
      <<: *bench_options
      doc: {flag: --doc}
      release: *release
      future_incompat_report: *future_incompat_report

  doc:
    usage: cargo [+<toolchain>] [global options] doc [options]
    operands: *toolchain
    aliases: [d]
    adds: *builds
    options:
      <<: [*packages, *features, *programs, *compilation]
      open: {flag: --open, adds: [run_program]}
      no_deps: {flag: --no-deps}
      document_private_items: {flag: --document-private-items}
      all: *all
      lib: {flag: --lib}
      bins: {flag: --bins}
      examples: {flag: --examples}
      release: *release
      keep_going: *keep_going
      manifest_path: *manifest_path
      unit_graph: *unit_graph

  rustc:
    usage: cargo [+<toolchain>] [global options] rustc [options] [-- <arguments>...]
    operands: *passed_on
    adds: *builds
    options:
      <<: [*features, *programs, *targets, *compilation]
      print: {flag: --print, value: required}
      crate_type: {flag: --crate-type, value: required, repeated: true}
      package: *package
      release: *release
      keep_going: *keep_going
      manifest_path: *manifest_path
      unit_graph: *unit_graph
      future_incompat_report: *future_incompat_report

  fix:
    usage: cargo [+<toolchain>] [global options] fix [options]
    operands: *toolchain
    adds: *builds
    options:
      <<:
        - *packages
        - *features
        - *programs
        - *targets
        - *compilation
        - &fix_options
          broken_code: {flag: --broken-code}
          allow_no_vcs: {flag: --allow-no-vcs}
          allow_dirty: &allow_dirty {flag: --allow-dirty}
          allow_staged: {flag: --allow-staged}
      edition: {flag: --edition}
      edition_idioms: {flag: --edition-idioms}
      all: *all
      release: *release
      keep_going: *keep_going
      manifest_path: *manifest_path

  clean:
    usage: cargo [+<toolchain>] [global options] clean [options]
    files: [target_dir]
    operands: *toolchain
    adds: [delete_file]
    options:
      dry_run: {flag: [-n, --dry-run], removes: [delete_file]}
      # To clean single packages, cargo resolves the dependencies first.
      package: {<<: *package, adds: &resolves [network, write_file]}
      workspace: {flag: --workspace, adds: *resolves}
      doc: {flag: --doc}
      release: *release
      profile: *profile
      target: *target
      target_dir: *target_dir
      manifest_path: *manifest_path

  # clippy and fmt are programs of their own, which never see cargo's leading options.
  clippy:
    usage: cargo [+<toolchain>] clippy [options] [-- <arguments>...]
    operands:
      arguments: {dashed: true}
      toolchain: {when: [{with: [offline, frozen, help, version], unmodeled: true}]}
    adds: *builds
    # The lint flags belong after --.
    unmodeled: [--explain, -Z, -W, --warn, -A, --allow, -D, --deny, --forbid]
    options:
      <<: [*check_options, *fix_options]
      fix: {flag: --fix}
      no_deps: {flag: --no-deps}
      help: {flag: [-h, --help], removes: *all_effects}
      version: {flag: [-V, --version], removes: *all_effects}
      offline: {flag: --offline, removes: [network]}
      frozen: {flag: --frozen, removes: [network]}
      locked: {flag: --locked}
      verbose: {flag: [-v, --verbose], value: count}
      quiet: {flag: [-q, --quiet]}
      color: {flag: --color, value: required}
      config: *config

  fmt:
    usage: cargo [+<toolchain>] fmt [options] [-- <arguments>...]
    files: [manifest_path]
    adds: [write_file]
    options:
      check: {flag: --check, removes: [write_file]}
      help: {flag: [-h, --help], removes: [write_file]}
      version: {flag: --version, removes: [write_file]}
      package: {flag: [-p, --package], value: many, repeated: true}
      all: *all
      verbose: {flag: [-v, --verbose]}
      quiet: {flag: [-q, --quiet]}
      manifest_path: *manifest_path
      message_format: {flag: --message-format, value: required}
    operands:
      toolchain: {adds: [network]}
      arguments:
        dashed: true
        when:
          - {like: --check, removes: [write_file]}
          # Others can write even when checking, such as --config emit_mode=files.
          - unmodeled: true
            not_like:
              [--check, -l, --files-with-diff, -q, --quiet, -v, --verbose, --edition, --edition=*,
               "2015", "2018", "2021", "2024", --color, --color=*, always, never, auto, "*.rs"]
          - {like: -*.rs, unmodeled: true}

  # ---- Packages and their dependencies

  new:
    usage: cargo [+<toolchain>] [global options] new [options] <path>
    files: [path]
    operands: *toolchain
    adds: [write_file]
    options: &new_options
      bin: {flag: --bin}
      lib: {flag: --lib}
      name: {flag: --name, value: required}
      edition: {flag: --edition, value: required}
      vcs: {flag: --vcs, value: required}
      registry: &registry {flag: --registry, value: required}

  init:
    usage: cargo [+<toolchain>] [global options] init [options] [<path>]
    files: [path]
    operands: *toolchain
    adds: [write_file]
    options: *new_options

  add:
    usage: cargo [+<toolchain>] [global options] add [options] [<dependencies>...]
    files: [manifest_path]
    operands: *toolchain
    adds: *resolves
    options:
      <<:
        - &section
          dry_run: &dry_run {flag: [-n, --dry-run], removes: [write_file]}
          dev: {flag: --dev}
          build: {flag: --build}
          target: {flag: --target, value: required}
          package: *package
          manifest_path: *manifest_path
        - &source
          path: {flag: --path, value: required}
          git: {flag: --git, value: required}
          branch: {flag: --branch, value: required}
          tag: {flag: --tag, value: required}
          rev: {flag: --rev, value: required}
          registry: *registry
      features: {flag: [-F, --features], value: required, repeated: true}
      no_default_features: {flag: --no-default-features, negation: --default-features}
      optional: {flag: --optional, negation: --no-optional}
      public: {flag: --public, negation: --no-public}
      rename: {flag: --rename, value: required}
      base: {flag: --base, value: required}
      ignore_rust_version: *ignore_rust_version

  remove:
    usage: cargo [+<toolchain>] [global options] remove [options] <dependencies>...
    files: [manifest_path]
    operands: *toolchain
    aliases: [rm]
    adds: *resolves
    options: *section

  update:
    usage: cargo [+<toolchain>] [global options] update [options] [<specs>...]
    files: [manifest_path]
    operands: *toolchain
    adds: *resolves
    options:
      dry_run: *dry_run
      package: {flag: [-p, --package], value: many, repeated: true}
      precise: {flag: --precise, value: required}
      recursive: {flag: --recursive}
      breaking: {flag: [-b, --breaking]}
      workspace: {flag: [-w, --workspace]}
      manifest_path: *manifest_path
      ignore_rust_version: *ignore_rust_version

  generate_lockfile:
    usage: cargo [+<toolchain>] [global options] generate-lockfile [options]
    files: [manifest_path]
    operands: *toolchain
    adds: *resolves
    options:
      publish_time: {flag: --publish-time, value: required}
      manifest_path: *manifest_path
      ignore_rust_version: *ignore_rust_version

  fetch:
    usage: cargo [+<toolchain>] [global options] fetch [options]
    files: [manifest_path]
    operands: *toolchain
    adds: *resolves
    options:
      target: *target
      manifest_path: *manifest_path

  vendor:
    usage: cargo [+<toolchain>] [global options] vendor [options] [<path>]
    operands: *toolchain
    adds: [network, write_file, delete_file]
    options:
      no_delete: {flag: --no-delete}  # The folder of a package that is vendored again still goes.
      sync: {flag: [-s, --sync], value: required, repeated: true}
      respect_source_config: {flag: --respect-source-config}
      versioned_dirs: {flag: --versioned-dirs}
      manifest_path: *manifest_path

  tree:
    usage: cargo [+<toolchain>] [global options] tree [options]
    files: [manifest_path]
    operands: *toolchain
    adds: *resolves
    options:
      <<:
        - *packages
        - *features
        # All that a query writes is a lock file that is missing or out of date.
        - &query
          locked: {flag: --locked, overrides: true, removes: [write_file]}
          frozen: {flag: --frozen, overrides: true, removes: [network, write_file]}
          manifest_path: *manifest_path
      edges: {flag: [-e, --edges], value: required, repeated: true}
      invert: {flag: [-i, --invert], value: optional-next, repeated: true}
      prune: {flag: --prune, value: required, repeated: true}
      depth: {flag: --depth, value: required}
      prefix: {flag: --prefix, value: required}
      no_dedupe: {flag: --no-dedupe}
      duplicates: {flag: [-d, --duplicates]}
      charset: {flag: --charset, value: required}
      format: {flag: [-f, --format], value: required}
      target: *target

  metadata:
    usage: cargo [+<toolchain>] [global options] metadata [options]
    files: [manifest_path]
    operands: *toolchain
    adds: *resolves
    options:
      <<: [*features, *query]
      no_deps: {flag: --no-deps, when: [{without: [toolchain, unstable], removes: *resolves}]}
      format_version: {flag: --format-version, value: required}
      filter_platform: {flag: --filter-platform, value: required, repeated: true}

  locate_project:
    usage: cargo [+<toolchain>] [global options] locate-project [options]
    operands: *toolchain
    options:
      workspace: {flag: --workspace}
      message_format: {flag: --message-format, value: required}
      manifest_path: *manifest_path

  pkgid:
    usage: cargo [+<toolchain>] [global options] pkgid [options] [<spec>]
    operands: *toolchain
    options:
      package: *package
      manifest_path: *manifest_path

  # ---- Registries

  search:
    usage: cargo [+<toolchain>] [global options] search [options] [<query>...]
    operands: *toolchain
    adds: [network]
    options:
      <<: &index
        index: {flag: --index, value: required}
        registry: *registry
      limit: {flag: --limit, value: required}

  info:
    usage: cargo [+<toolchain>] [global options] info [options] <spec>
    operands: *toolchain
    adds: [network]
    options: *index

  install:
    usage: cargo [+<toolchain>] [global options] install [options] [<crates>...]
    operands: *toolchain
    adds: *builds
    options:
      <<: [*source, *index, *features, *programs, *compilation]
      # To list a root, cargo creates its records.
      list: {flag: --list, when: [{without: [root, toolchain, config, unstable], removes: *builds}]}
      version: {flag: --version, value: required}
      root: &root {flag: --root, value: required}
      force: {flag: [-f, --force]}
      dry_run: {flag: [-n, --dry-run]}
      no_track: {flag: --no-track}
      debug: {flag: --debug}
      bins: {flag: --bins}
      examples: {flag: --examples}
      keep_going: *keep_going

  uninstall:
    usage: cargo [+<toolchain>] [global options] uninstall [options] [<specs>...]
    operands: *toolchain
    adds: [write_file, delete_file]
    options:
      root: *root
      package: *package
      bin: {flag: --bin, value: required, repeated: true}

  # Even a dry run builds the package and asks the registry.
  publish:
    usage: cargo [+<toolchain>] [global options] publish [options]
    operands: *toolchain
    adds: [network, write_file, run_program, publish_package]
    options:
      <<:
        - *packages
        - *features
        - *index
        - &packaging
          no_verify: {flag: --no-verify}
          allow_dirty: *allow_dirty
          jobs: *jobs
          keep_going: *keep_going
          target: *target
          target_dir: *target_dir
          manifest_path: *manifest_path
      dry_run: {flag: [-n, --dry-run], removes: [publish_package]}

  package:
    usage: cargo [+<toolchain>] [global options] package [options]
    operands: *toolchain
    adds: *builds
    options:
      <<: [*packages, *features, *index, *packaging]
      list: {flag: [-l, --list]}
      no_metadata: {flag: --no-metadata}
      exclude_lockfile: {flag: --exclude-lockfile}
      message_format: {flag: --message-format, value: required}

  yank:
    usage: cargo [+<toolchain>] [global options] yank [options] [<crate>]
    operands: *toolchain
    adds: [network]
    options:
      <<: *index
      version: {flag: --version, value: required}
      undo: {flag: --undo}
      token: {flag: --token, value: required}
