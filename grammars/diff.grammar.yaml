format: 3
version: 1
name: diff
program: diff
describes: GNU diffutils 3.8
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  compare:
    usage: diff [options] [<files>...]
    any_operand: true
    unmodeled: [-L, --binary, --forward-ed, --inhibit-hunk-merge, --sdiff-merge-assist]
    options:
      normal: {flag: --normal}
      brief: {flag: [-q, --brief]}
      report_identical_files: {flag: [-s, --report-identical-files]}
      context: {flag: --context, value: optional}
      default_context: {flag: -c}
      context_lines: {flag: -C, value: required}
      unified: {flag: --unified, value: optional}
      default_unified: {flag: -u}
      unified_lines: {flag: -U, value: required}
      ed: {flag: [-e, --ed]}
      rcs: {flag: [-n, --rcs]}
      side_by_side: {flag: [-y, --side-by-side]}
      ifdef: {flag: [-D, --ifdef], value: required}
      width: {flag: [-W, --width], value: required}
      left_column: {flag: --left-column}
      suppress_common_lines: {flag: --suppress-common-lines}
      show_c_function: {flag: [-p, --show-c-function]}
      show_function_line: {flag: [-F, --show-function-line], value: required, repeated: true}
      label: {flag: --label, value: required, repeated: true}
      expand_tabs: {flag: [-t, --expand-tabs]}
      initial_tab: {flag: [-T, --initial-tab]}
      tabsize: {flag: --tabsize, value: required}
      suppress_blank_empty: {flag: --suppress-blank-empty}
      paginate: {flag: [-l, --paginate]}
      color: {flag: --color, value: optional}
      palette: {flag: --palette, value: required}
      line_format: {flag: --line-format, value: required}
      old_line_format: {flag: --old-line-format, value: required}
      new_line_format: {flag: --new-line-format, value: required}
      unchanged_line_format: {flag: --unchanged-line-format, value: required}
      old_group_format: {flag: --old-group-format, value: required}
      new_group_format: {flag: --new-group-format, value: required}
      changed_group_format: {flag: --changed-group-format, value: required}
      unchanged_group_format: {flag: --unchanged-group-format, value: required}
      recursive: {flag: [-r, --recursive]}
      no_dereference: {flag: --no-dereference}
      new_file: {flag: [-N, --new-file]}
      unidirectional_new_file: {flag: --unidirectional-new-file}
      ignore_file_name_case: {flag: --ignore-file-name-case, negation: --no-ignore-file-name-case}
      exclude: {flag: [-x, --exclude], value: required, repeated: true}
      exclude_from: {flag: [-X, --exclude-from], value: required, repeated: true}
      starting_file: {flag: [-S, --starting-file], value: required}
      from_file: {flag: --from-file, value: required}
      to_file: {flag: --to-file, value: required}
      ignore_case: {flag: [-i, --ignore-case]}
      ignore_tab_expansion: {flag: [-E, --ignore-tab-expansion]}
      ignore_trailing_space: {flag: [-Z, --ignore-trailing-space]}
      ignore_space_change: {flag: [-b, --ignore-space-change]}
      ignore_all_space: {flag: [-w, --ignore-all-space]}
      ignore_blank_lines: {flag: [-B, --ignore-blank-lines]}
      ignore_matching_lines: {flag: [-I, --ignore-matching-lines], value: required, repeated: true}
      text: {flag: [-a, --text]}
      strip_trailing_cr: {flag: --strip-trailing-cr}
      minimal: {flag: [-d, --minimal]}
      horizon_lines: {flag: --horizon-lines, value: required}
      speed_large_files: {flag: --speed-large-files}
      help: {flag: --help}
      version: {flag: [-v, --version]}
