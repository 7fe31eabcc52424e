# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [grep, x]
    action: search
    fields: {pattern: x}
  - argv: [grep, -rn, TODO, src, tests]
    action: search
    fields: {recursive: true, line_number: true, pattern: TODO, files: [src, tests]}
  - argv: [grep, -5, x, f]
    action: search
    fields: {context: "5", pattern: x, files: [f]}
  - argv: [grep, -C, 2, -3, x]
    action: search
    fields: {context: "3", pattern: x}
  - argv: [grep, -nA3, x, f]
    action: search
    fields: {line_number: true, after_context: "3", pattern: x, files: [f]}
  - argv: [grep, -e, a, -e, -b, f]
    action: search
    fields: {regexp: [a, -b], files: [f]}
  - argv: [grep, f, -ie, x]
    action: search
    fields: {ignore_case: true, regexp: [x], files: [f]}
  - argv: [grep, -Ff, words, f]
    action: search
    fields: {fixed_strings: true, file: [words], files: [f]}
  - argv: [grep, -e=x, f]
    action: search
    fields: {regexp: ["=x"], files: [f]}
  - argv: [grep, --, -v, f]
    action: search
    fields: {pattern: -v, files: [f]}
  - argv: [grep, --color, x, f]
    action: search
    fields: {color: "", pattern: x, files: [f]}
  - argv: [grep, -r, "--include=*.py", --exclude-dir, .git, x]
    action: search
    fields: {recursive: true, include: ["*.py"], exclude_dir: [.git], pattern: x}
  - argv: [grep, -i, --no-ignore-case, x]
    action: search
    fields: {pattern: x}
  - argv: [grep, -Hh, --inv, x]
    action: search
    fields: {no_filename: true, invert_match: true, pattern: x}
  - argv: [grep, --in, x]
    action: unmodeled
  - argv: [grep, -y, x]
    action: unmodeled
