# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [cp, a, b]
    action: copy
    fields: {sources: [a], destination: b}
    effects: [write_file]
  - argv: [cp, -rv, a, b, dir]
    action: copy
    fields: {recursive: true, verbose: true, sources: [a, b], destination: dir}
    effects: [write_file]
  - argv: [cp, -t, dir, a, b]
    action: copy
    fields: {target_directory: dir, sources: [a, b]}
    effects: [write_file]
  - argv: [cp, -t, dir]
    action: copy
    fields: {target_directory: dir}
    effects: [write_file]
    note: As under xargs.
  - argv: [cp, a, --target=dir]
    action: copy
    fields: {target_directory: dir, sources: [a]}
    effects: [write_file]
  - argv: [cp, -aT, src, dst]
    action: copy
    fields: {archive: true, no_target_directory: true, sources: [src], destination: dst}
    effects: [write_file]
  - argv: [cp, -in, a, b]
    action: copy
    fields: {no_clobber: true, sources: [a], destination: b}
    effects: [write_file]
  - argv: [cp, -bS.old, a, b]
    action: copy
    fields: {default_backup: true, suffix: .old, sources: [a], destination: b}
    effects: [write_file]
  - argv: [cp, --backup, a, b]
    action: copy
    fields: {backup: "", sources: [a], destination: b}
    effects: [write_file]
  - argv: [cp, --preserve=mode, --sparse, never, a, b]
    action: copy
    fields: {preserve: [mode], sparse: never, sources: [a], destination: b}
    effects: [write_file]
  - argv: [cp, --, -a, -b]
    action: copy
    fields: {sources: [-a], destination: -b}
    effects: [write_file]
  - argv: [cp, --help]
    action: copy
    fields: {help: true}
  - argv: [cp, --re, a, b]
    action: unmodeled
  - argv: [cp, -t, x, -t, y, a]
    action: unmodeled
  - argv: [cp]
    action: unmodeled
  - argv: [cp, -rs, --remove-destination, ., ../other]
    action: copy
    fields: {recursive: true, symbolic_link: true, remove_destination: true, sources: [.], destination: ../other}
    effects: [write_file, delete_file]
