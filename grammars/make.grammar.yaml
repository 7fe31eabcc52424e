format: 3
version: 1
name: make
program: make
describes: GNU Make 4.3
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
  delete_file: Removes a file or folder
  run_program: Runs a program or script that the line chooses
shell:
  make:
    usage: make [options] [<targets>...]
    any_operand: true
    adds: &builds [run_program, write_file, delete_file]  # It deletes its intermediate files.
    unmodeled: [-b, -m, --jobserver-auth, --jobserver-fds, --sync-mutex]
    options:
      directory: {flag: [-C, --directory], value: required, repeated: true}
      file: {flag: [-f, --file, --makefile], value: required, repeated: true}
      include_dir: {flag: [-I, --include-dir], value: required, repeated: true}
      eval: {flag: [-E, --eval], value: required, repeated: true}
      environment_overrides: {flag: [-e, --environment-overrides]}
      no_builtin_rules: {flag: [-r, --no-builtin-rules]}
      no_builtin_variables: {flag: [-R, --no-builtin-variables]}
      always_make: {flag: [-B, --always-make]}
      old_file: {flag: [-o, --old-file, --assume-old], value: required, repeated: true}
      what_if: {flag: [-W, --what-if, --new-file, --assume-new], value: required, repeated: true}
      check_symlink_times: {flag: [-L, --check-symlink-times]}
      jobs: {flag: [-j, --jobs], value: optional-next}
      load_average: {flag: [-l, --load-average, --max-load], value: optional-next}
      keep_going: {flag: [-k, --keep-going], negation: [-S, --no-keep-going, --stop]}
      ignore_errors: {flag: [-i, --ignore-errors]}
      # These remove nothing: make still runs $(shell ...), and remakes its makefiles.
      dry_run: {flag: [-n, --dry-run, --just-print, --recon]}
      question: {flag: [-q, --question]}
      touch: {flag: [-t, --touch]}
      print_data_base: {flag: [-p, --print-data-base]}
      silent: {flag: [-s, --silent, --quiet], negation: --no-silent}
      print_directory: {flag: [-w, --print-directory], negation: --no-print-directory}
      output_sync: {flag: [-O, --output-sync], value: optional}
      debug: {flag: --debug, value: optional}
      debug_all: {flag: -d}
      trace: {flag: --trace}
      warn_undefined_variables: {flag: --warn-undefined-variables}
      # An assignment such as A!=date has run by then, and -j or -l may have left one.
      help:
        flag: [-h, --help]
        when: &only_prints [{without: [targets, jobs, load_average], removes: *builds}]
      version: {flag: [-v, --version], when: *only_prints}
