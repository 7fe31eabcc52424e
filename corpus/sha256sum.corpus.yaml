# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [sha256sum, a, b]
    action: digest
    fields: {files: [a, b]}
  - argv: [sha256sum, -c, --quiet, sums]
    action: digest
    fields: {check: true, files: [sums], quiet: true}
