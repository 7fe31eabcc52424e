# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [mv, a, b]
    action: move
    fields: {sources: [a], destination: b}
    effects: [delete_file, write_file]
  - argv: [mv, -v, a, b, dir/]
    action: move
    fields: {verbose: true, sources: [a, b], destination: dir/}
    effects: [delete_file, write_file]
  - argv: [mv, -t, dir, a, b]
    action: move
    fields: {target_directory: dir, sources: [a, b]}
    effects: [delete_file, write_file]
  - argv: [mv, -ftdir]
    action: move
    fields: {force: true, target_directory: dir}
    effects: [delete_file, write_file]
  - argv: [mv, -i, -n, -f, a, b]
    action: move
    fields: {force: true, sources: [a], destination: b}
    effects: [delete_file, write_file]
  - argv: [mv, a, b, --no-c]
    action: move
    fields: {no_clobber: true, sources: [a], destination: b}
    effects: [delete_file, write_file]
  - argv: [mv, --backup=numbered, -T, a, b]
    action: move
    fields: {backup: numbered, no_target_directory: true, sources: [a], destination: b}
    effects: [delete_file, write_file]
  - argv: [mv, -S, -f, a, b]
    action: move
    fields: {suffix: -f, sources: [a], destination: b}
    effects: [delete_file, write_file]
  - argv: [mv, --, -a, b]
    action: move
    fields: {sources: [-a], destination: b}
    effects: [delete_file, write_file]
  - argv: [mv, --version]
    action: move
    fields: {version: true}
  - argv: [mv, --no, a, b]
    action: unmodeled
  - argv: [mv, -r, a, b]
    action: unmodeled
