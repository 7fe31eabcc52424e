format: 3
version: 2
name: node
program: node
describes: Node.js 20.20.2
syntax: {last_wins: true, attached: long, clusters: false, dashed: false}
effects:
  run_program: Runs a program or script that the line chooses
  network: Talks to another machine
shell:
  run:
    usage: node [options] [<script>] [<arguments>...]
    any_operand: true
    options_first: true
    adds: [run_program]
    operands:
      script: {like: inspect, adds: [network]}  # The debugger, which connects to a host.
      arguments: {dashed: true}
    unmodeled:
      [--abort-on-uncaught-exception, --allow-addons, --allow-child-process, --allow-fs-read,
       --allow-fs-write, --allow-wasi, --allow-worker, --build-snapshot, --build-snapshot-config,
       --completion-bash, --cpu-prof, --cpu-prof-dir, --cpu-prof-interval, --cpu-prof-name,
       --diagnostic-dir, --disable-proto, --disable-warning, --disable-wasm-trap-handler,
       --disallow-code-generation-from-strings, --dns-result-order, --enable-etw-stack-walking,
       --enable-fips, --env-file-if-exists, --experimental-default-type, --experimental-eventsource,
       --experimental-import-meta-resolve, --experimental-network-imports,
       --experimental-network-inspection, --experimental-permission, --experimental-policy,
       --experimental-print-required-tla, --experimental-sea-config,
       --experimental-test-module-mocks, --experimental-wasm-modules, --experimental-websocket,
       --force-context-aware, --force-fips, --force-node-api-uncaught-exceptions-policy,
       --frozen-intrinsics, --heap-prof, --heap-prof-dir, --heap-prof-interval, --heap-prof-name,
       --heapsnapshot-near-heap-limit, --heapsnapshot-signal, --huge-max-old-generation-size,
       --icu-data-dir, --insecure-http-parser, --debug-port, --inspect-port, --inspect-publish-uid,
       --inspect-wait, --interpreted-frames-native-stack, --jitless, --max-http-header-size,
       --network-family-autoselection-attempt-timeout, --no-addons, --no-experimental-detect-module,
       --no-experimental-fetch, --no-experimental-global-customevent,
       --no-experimental-global-webcrypto, --no-experimental-repl-await,
       --no-experimental-require-module, --no-extra-info-on-fatal-exception,
       --no-force-async-hooks-checks, --no-global-search-paths,
       --enable-network-family-autoselection, --no-network-family-autoselection,
       --node-memory-debug, --openssl-config, --openssl-legacy-provider, --openssl-shared-config,
       --pending-deprecation, --policy-integrity, --preserve-symlinks, --preserve-symlinks-main,
       --prof, --prof-process, --redirect-warnings, --report-compact, --report-directory,
       --report-dir, --report-exclude-network, --report-filename, --report-on-fatalerror,
       --report-on-signal, --report-signal, --report-uncaught-exception, --secure-heap,
       --secure-heap-min, --snapshot-blob, --test-force-exit, --test-reporter-destination,
       --test-shard, --test-timeout, --throw-deprecation, --title, --tls-cipher-list, --tls-keylog,
       --tls-max-v1.2, --tls-max-v1.3, --tls-min-v1.0, --tls-min-v1.1, --tls-min-v1.2,
       --tls-min-v1.3, --trace-atomics-wait, --trace-event-categories, --trace-event-file-pattern,
       --trace-exit, --trace-promises, --trace-require-module, --trace-sigint, --trace-sync-io,
       --trace-tls, --track-heap-objects, --use-bundled-ca, --use-largepages, --use-openssl-ca,
       --v8-options, --v8-pool-size, --watch-path, --watch-preserve-output, --zero-fill-buffers]
    options:
      eval: {flag: [-e, --eval], value: required}
      print: {flag: [-p, --print], value: optional-next}
      check: {flag: [-c, --check]}
      interactive: {flag: [-i, --interactive]}
      require: {flag: [-r, --require], value: required, repeated: true}
      import: {flag: --import, value: required, repeated: true}
      loader: {flag: [--loader, --experimental-loader], value: required, repeated: true}
      input_type: {flag: --input-type, value: required}
      conditions: {flag: [-C, --conditions], value: required, repeated: true}
      env_file: {flag: --env-file, value: required, repeated: true}
      test: {flag: --test}
      test_only: {flag: --test-only}
      test_name_pattern: {flag: --test-name-pattern, value: required, repeated: true}
      test_reporter: {flag: --test-reporter, value: required, repeated: true}
      test_concurrency: {flag: --test-concurrency, value: required}
      watch: {flag: --watch}
      enable_source_maps: {flag: --enable-source-maps}
      experimental_vm_modules: {flag: --experimental-vm-modules}
      experimental_test_coverage: {flag: --experimental-test-coverage}
      expose_gc: {flag: --expose-gc}
      max_old_space_size: {flag: --max-old-space-size, value: optional}
      no_deprecation: {flag: --no-deprecation}
      no_warnings: {flag: --no-warnings}
      trace_deprecation: {flag: --trace-deprecation}
      trace_uncaught: {flag: --trace-uncaught}
      trace_warnings: {flag: --trace-warnings}
      unhandled_rejections: {flag: --unhandled-rejections, value: required}
      inspect: {flag: --inspect, value: optional, adds: [network]}
      inspect_brk: {flag: --inspect-brk, value: optional, adds: [network]}
      # Modules are loaded before the help is printed, and the debugger comes before both.
      help:
        flag: [-h, --help]
        when: &only_prints
          - without: [script, require, import, loader, env_file, eval, print, test, watch]
            removes: [run_program]
      version: {flag: [-v, --version], when: *only_prints}
