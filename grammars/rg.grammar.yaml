format: 3
version: 1
name: rg
program: rg
describes: ripgrep 13.0.0
syntax: {negation: switches, last_wins: true, short_equals: strip, dashed: false}
effects:
  run_program: Runs a program or script that the line chooses
shell:
  search:
    usage: rg [options] [<pattern>] [<paths>...]
    any_operand: true
    operands:
      pattern: {unless: [regexp, file, files, type_list], dashed: true}
      paths: {dashed: true}
    options:
      pre: {flag: --pre, value: required, negation: --no-pre, not_like: "", adds: [run_program]}
      pre_glob: {flag: --pre-glob, value: required, repeated: true}
      # The decompressors are ripgrep's own choice.
      search_zip: {flag: [-z, --search-zip]}
      regexp: {flag: [-e, --regexp], value: required, repeated: true, dashed: true}
      file: {flag: [-f, --file], value: required, repeated: true}
      fixed_strings: {flag: [-F, --fixed-strings]}
      ignore_case: {flag: [-i, --ignore-case]}
      case_sensitive: {flag: [-s, --case-sensitive]}
      smart_case: {flag: [-S, --smart-case]}
      invert_match: {flag: [-v, --invert-match]}
      word_regexp: {flag: [-w, --word-regexp]}
      line_regexp: {flag: [-x, --line-regexp]}
      multiline: {flag: [-U, --multiline]}
      multiline_dotall: {flag: --multiline-dotall}
      pcre2: {flag: [-P, --pcre2]}
      engine: {flag: --engine, value: required}
      auto_hybrid_regex: {flag: --auto-hybrid-regex}
      no_unicode: {flag: --no-unicode}
      no_pcre2_unicode: {flag: --no-pcre2-unicode}
      crlf: {flag: --crlf}
      null_data: {flag: --null-data}
      encoding: {flag: [-E, --encoding], value: required, negation: --no-encoding}
      text: {flag: [-a, --text]}
      binary: {flag: --binary}
      max_count: {flag: [-m, --max-count], value: required}
      glob: {flag: [-g, --glob], value: required, repeated: true, dashed: true}
      iglob: {flag: --iglob, value: required, repeated: true, dashed: true}
      glob_case_insensitive: {flag: --glob-case-insensitive}
      type: {flag: [-t, --type], value: required, repeated: true}
      type_not: {flag: [-T, --type-not], value: required, repeated: true}
      type_add: {flag: --type-add, value: required, repeated: true}
      type_clear: {flag: --type-clear, value: required, repeated: true}
      hidden: {flag: --hidden}
      follow: {flag: [-L, --follow]}
      unrestricted: {flag: [-u, --unrestricted], value: count}
      max_depth: {flag: --max-depth, value: required}
      max_filesize: {flag: --max-filesize, value: required}
      one_file_system: {flag: --one-file-system}
      ignore_file: {flag: --ignore-file, value: required, repeated: true}
      ignore_file_case_insensitive: {flag: --ignore-file-case-insensitive}
      no_ignore: {flag: --no-ignore}
      no_ignore_dot: {flag: --no-ignore-dot}
      no_ignore_exclude: {flag: --no-ignore-exclude}
      no_ignore_files: {flag: --no-ignore-files}
      no_ignore_global: {flag: --no-ignore-global}
      no_ignore_parent: {flag: --no-ignore-parent}
      no_ignore_vcs: {flag: --no-ignore-vcs}
      no_require_git: {flag: --no-require-git}
      no_config: {flag: --no-config}
      files: {flag: --files}
      type_list: {flag: --type-list}
      files_with_matches: {flag: [-l, --files-with-matches]}
      files_without_match: {flag: --files-without-match}
      count: {flag: [-c, --count]}
      count_matches: {flag: --count-matches}
      include_zero: {flag: --include-zero}
      only_matching: {flag: [-o, --only-matching]}
      replace: {flag: [-r, --replace], value: required, dashed: true}
      quiet: {flag: [-q, --quiet]}
      json: {flag: --json}
      vimgrep: {flag: --vimgrep}
      stats: {flag: --stats}
      passthru: {flag: --passthru}
      after_context: {flag: [-A, --after-context], value: required}
      before_context: {flag: [-B, --before-context], value: required}
      context: {flag: [-C, --context], value: required}
      context_separator:
        flag: --context-separator
        value: required
        negation: --no-context-separator
        dashed: true
      field_context_separator: {flag: --field-context-separator, value: required}
      field_match_separator: {flag: --field-match-separator, value: required}
      path_separator: {flag: --path-separator, value: required}
      line_number: {flag: [-n, --line-number], cancels: [no_line_number]}
      no_line_number: {flag: [-N, --no-line-number], cancels: [line_number]}
      with_filename: {flag: [-H, --with-filename], cancels: [no_filename]}
      no_filename: {flag: [-I, --no-filename], cancels: [with_filename]}
      heading: {flag: --heading, cancels: [no_heading]}
      no_heading: {flag: --no-heading, cancels: [heading]}
      column: {flag: --column}
      byte_offset: {flag: [-b, --byte-offset]}
      "null": {flag: [-0, --null]}
      pretty: {flag: [-p, --pretty]}
      color: {flag: --color, value: required}
      colors: {flag: --colors, value: required, repeated: true}
      max_columns: {flag: [-M, --max-columns], value: required}
      max_columns_preview: {flag: --max-columns-preview}
      trim: {flag: --trim}
      sort: {flag: --sort, value: required}
      sortr: {flag: --sortr, value: required}
      no_messages: {flag: --no-messages}
      no_ignore_messages: {flag: --no-ignore-messages}
      threads: {flag: [-j, --threads], value: required}
      mmap: {flag: --mmap}
      line_buffered: {flag: --line-buffered}
      block_buffered: {flag: --block-buffered}
      dfa_size_limit: {flag: --dfa-size-limit, value: required}
      regex_size_limit: {flag: --regex-size-limit, value: required}
      debug: {flag: --debug}
      pcre2_version: {flag: --pcre2-version}
      help: {flag: [-h, --help]}
      version: {flag: [-V, --version]}
