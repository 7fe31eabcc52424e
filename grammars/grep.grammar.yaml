format: 2
version: 1
name: grep
program: grep
describes: GNU grep 3.8
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  search:
    usage: grep [options] [<pattern>] [<files>...]
    any_operand: true
    unmodeled: [-u, --unix-byte-offsets, -y, -X]  # Obsolete, or internal.
    operands:
      pattern: {unless: [regexp, file]}
    options:
      # Patterns.
      regexp: {flag: [-e, --regexp], value: required, repeated: true}
      file: {flag: [-f, --file], value: required, repeated: true}
      basic_regexp: {flag: [-G, --basic-regexp]}
      extended_regexp: {flag: [-E, --extended-regexp]}
      fixed_strings: {flag: [-F, --fixed-strings, --fixed-regexp]}
      perl_regexp: {flag: [-P, --perl-regexp]}
      ignore_case: {flag: [-i, --ignore-case], negation: --no-ignore-case}
      word_regexp: {flag: [-w, --word-regexp]}
      line_regexp: {flag: [-x, --line-regexp]}
      invert_match: {flag: [-v, --invert-match]}

      # Input.
      recursive: {flag: [-r, --recursive]}
      dereference_recursive: {flag: [-R, --dereference-recursive]}
      directories: {flag: [-d, --directories], value: required}
      devices: {flag: [-D, --devices], value: required}
      include: {flag: --include, value: required, repeated: true}
      exclude: {flag: --exclude, value: required, repeated: true}
      exclude_dir: {flag: --exclude-dir, value: required, repeated: true}
      exclude_from: {flag: --exclude-from, value: required, repeated: true}
      binary_files: {flag: --binary-files, value: required}
      text: {flag: [-a, --text]}
      skip_binary: {flag: -I}
      binary: {flag: [-U, --binary]}
      null_data: {flag: [-z, --null-data]}

      # What is printed.
      count: {flag: [-c, --count]}
      files_with_matches: {flag: [-l, --files-with-matches], cancels: [files_without_match]}
      files_without_match: {flag: [-L, --files-without-match], cancels: [files_with_matches]}
      only_matching: {flag: [-o, --only-matching]}
      max_count: {flag: [-m, --max-count], value: required}
      quiet: {flag: [-q, --quiet, --silent]}
      no_messages: {flag: [-s, --no-messages]}
      context: {flag: [-C, --context], value: required, numeric: true}
      after_context: {flag: [-A, --after-context], value: required}
      before_context: {flag: [-B, --before-context], value: required}

      # How it is printed.
      line_number: {flag: [-n, --line-number]}
      byte_offset: {flag: [-b, --byte-offset]}
      with_filename: {flag: [-H, --with-filename], cancels: [no_filename]}
      no_filename: {flag: [-h, --no-filename], cancels: [with_filename]}
      label: {flag: --label, value: required}
      "null": {flag: [-Z, --null]}
      initial_tab: {flag: [-T, --initial-tab]}
      color: {flag: [--color, --colour], value: optional}
      group_separator: {flag: --group-separator, value: required, cancels: [no_group_separator]}
      no_group_separator: {flag: --no-group-separator, cancels: [group_separator]}
      line_buffered: {flag: --line-buffered}

      help: {flag: --help}
      version: {flag: [-V, --version]}
