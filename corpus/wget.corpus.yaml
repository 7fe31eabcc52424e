# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [wget, "https://a.invalid/b"]
    action: download
    fields: {urls: ["https://a.invalid/b"]}
    effects: [network, write_file]
  - argv: [wget, -qO-, "https://a.invalid/b"]
    action: download
    fields: {output_document: "-", quiet: true, urls: ["https://a.invalid/b"]}
    effects: [network]
  - argv: [wget, -nv, --spider, "https://a.invalid"]
    action: download
    fields: {spider: true, turn_off: [v], urls: ["https://a.invalid"]}
    effects: [network]
  - argv: [wget, -O, "-", -o, log, "https://a.invalid"]
    action: download
    fields: {output_document: "-", output_file: log, urls: ["https://a.invalid"]}
    effects: [network, write_file]
  - argv: [wget, -O, "-", "ftp://a.invalid/*"]
    action: download
    fields: {output_document: "-", urls: ["ftp://a.invalid/*"]}
    effects: [delete_file, network, write_file]
  - argv: [wget, -r, -A.txt, "https://a.invalid"]
    action: download
    fields: {accept: .txt, recursive: true, urls: ["https://a.invalid"]}
    effects: [delete_file, network, write_file]
  - argv: [wget, -i, "-"]
    action: download
    fields: {input_file: "-"}
    effects: [delete_file, network, write_file]
  - argv: [wget, --use-askpass=x, --spider, a.invalid]
    action: download
    fields: {spider: true, urls: [a.invalid], use_askpass: x}
    effects: [network, run_program]
  - argv: [wget, -e, output_document=a, "https://a.invalid"]
    action: unmodeled
  - argv: [wget, --version]
    action: download
    fields: {version: true}
  - argv: [wget, --backups, a.invalid]
    action: download
    fields: {backups: "", urls: [a.invalid]}
    effects: [delete_file, network, write_file]
    note: Its value must be attached, so the next word is an address.
