# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [tar, xzf, a.tgz]
    action: archive
    fields: {extract: true, gzip: true, file: a.tgz}
    effects: [write_file]
  - argv: [tar, cfC, a.tar, src, .]
    action: archive
    fields: {create: true, file: a.tar, directory: [src], files: [.]}
    effects: [write_file]
  - argv: [tar, -czvvf, a.tgz, --exclude, .git, src]
    action: archive
    fields: {create: true, gzip: true, verbose: 2, file: a.tgz, exclude: [.git], files: [src]}
    effects: [write_file]
  - argv: [tar, -cf, "-", src]
    action: archive
    fields: {create: true, file: "-", files: [src]}
  - argv: [tar, c, src]
    action: archive
    fields: {create: true, files: [src]}
  - argv: [tar, -tf, a.tar]
    action: archive
    fields: {list: true, file: a.tar}
  - argv: [tar, -fx, -t]
    action: archive
    fields: {list: true, file: x}
    note: With a dash, the rest of the cluster is the value.
  - argv: [tar, -xOf, a.tar, m]
    action: archive
    fields: {extract: true, to_stdout: true, file: a.tar, files: [m]}
  - argv: [tar, --extr, --file=a.tar, --strip=1]
    action: archive
    fields: {extract: true, file: a.tar, strip_components: "1"}
    effects: [write_file]
  - argv: [tar, -cf, a.tar, src, --remove-files]
    action: archive
    fields: {create: true, file: a.tar, remove_files: true, files: [src]}
    effects: [delete_file, write_file]
  - argv: [tar, --delete, -f, a.tar, m]
    action: archive
    fields: {delete: true, file: a.tar, files: [m]}
    effects: [write_file]
  - argv: [tar, -xGf, a.tar]
    action: archive
    fields: {extract: true, incremental: true, file: a.tar}
    effects: [delete_file, write_file]
  - argv: [tar, -cg, snapshot, src]
    action: archive
    fields: {create: true, listed_incremental: snapshot, files: [src]}
    effects: [write_file]
  - argv: [tar, -tvf, a.tar, --index-file=out]
    action: archive
    fields: {list: true, verbose: 1, file: a.tar, index_file: out}
    effects: [write_file]
  - argv: [tar, -xf, a.tar, --to-command, wc]
    action: archive
    fields: {extract: true, file: a.tar, to_command: wc}
    effects: [run_program]
  - argv: [tar, -I, zstd, -tf, a.zst]
    action: archive
    fields: {use_compress_program: zstd, list: true, file: a.zst}
    effects: [run_program]
  - argv: [tar, -tf, a.tar, --checkpoint-action=exec=date]
    action: archive
    fields: {list: true, file: a.tar, checkpoint_action: [exec=date]}
    effects: [run_program]
  - argv: [tar, -tf, a.tar, --checkpoint-action=dot]
    action: archive
    fields: {list: true, file: a.tar, checkpoint_action: [dot]}
  - argv: [tar, -tf, "host.invalid:a.tar"]
    action: archive
    fields: {list: true, file: "host.invalid:a.tar"}
    effects: [network]
  - argv: [tar, -tf, "10:30.tar", --force-local]
    action: archive
    fields: {list: true, file: "10:30.tar", force_local: true}
  - argv: [tar, -tf, "./10:30.tar"]
    action: archive
    fields: {list: true, file: "./10:30.tar"}
  - argv: [tar, --ex, -f, a.tar]
    action: unmodeled
  - argv: [tar, cf]
    action: unmodeled
  - argv: [tar, -cf, "-", -f, a.tar, src]
    action: unmodeled
  - argv: [tar, -tf, "-oProxyCommand=canary:a"]
    action: archive
    fields: {file: "-oProxyCommand=canary:a", list: true}
    effects: [network, run_program]
  - argv: [tar, -tMf, /dev/null]
    action: archive
    fields: {file: /dev/null, list: true, multi_volume: true}
    effects: [network, run_program, write_file]
    note: Its prompt can start a shell.
  - argv: [tar, -cf, "-", -L, "1", a]
    action: archive
    fields: {create: true, file: "-", files: [a], tape_length: "1"}
    effects: [network, run_program, write_file]
