# Golden cases for curl 7.88.1. They are model-labelled: each expectation was worked out
# from the tool's manual and help, not taken from the parser.
case:
  # Requests
  - argv: [curl, example.com]
    action: transfer
    fields: {address: example.com}
    effects: [network]
  - argv: [curl, -fsSL, "https://example.com"]
    action: transfer
    fields: {fail: true, silent: true, show_error: true, location: true,
             address: "https://example.com"}
    effects: [network]
  - argv: [curl, -XPOST, -H, "Accept: text/plain", -H, "X-Id: 1", -d, a=1, example.com]
    action: transfer
    fields: {request: POST, header: ["Accept: text/plain", "X-Id: 1"], data: [a=1],
             address: example.com}
    effects: [network]
  - argv: [curl, -X, PUT, -X, DELETE, example.com]
    action: transfer
    fields: {request: DELETE, address: example.com}
    effects: [network]
  - argv: [curl, example.com, --json, "{\"a\": 1}"]
    action: transfer
    fields: {address: example.com, json: ["{\"a\": 1}"]}
    effects: [network]
  - argv: [curl, -d, -o, example.com]
    action: transfer
    fields: {data: [-o], address: example.com}
    effects: [network]
  - argv: [curl, -F, file=@a.txt, -u, "ada:secret", example.com]
    action: transfer
    fields: {form: [file=@a.txt], user: "ada:secret", address: example.com}
    effects: [network]
  - argv: [curl, --url, example.com, -I]
    action: transfer
    fields: {url: [example.com], head: true}
    effects: [network]
  - argv: [curl, "-4", -m5, --retry, "3", example.com]
    action: transfer
    fields: {ipv4: true, max_time: "5", retry: "3", address: example.com}
    effects: [network]
  - argv: [curl, --silent, --no-silent, example.com]
    action: transfer
    fields: {address: example.com}
    effects: [network]
  - argv: [curl, -N, --no-progress-meter, example.com]
    action: transfer
    fields: {no_buffer: true, no_progress_meter: true, address: example.com}
    effects: [network]
  - argv: [curl, --sil, --insec, example.com]
    action: transfer
    fields: {silent: true, insecure: true, address: example.com}
    effects: [network]
  - argv: [curl, --ver, example.com]
    action: unmodeled
    note: This could be --verbose or --version.
  - argv: [curl, --no-output, example.com]
    action: unmodeled
    note: Only switches are negated.
  - argv: [curl, --, example.com, -O]
    action: transfer
    fields: {address: example.com, more_addresses: [-O]}
    effects: [network]
  - argv: [curl, -H]
    action: unmodeled

  # Output files
  - argv: [curl, -o, page.html, example.com]
    action: transfer
    fields: {output: [page.html], address: example.com}
    effects: [network, write_file]
  - argv: [curl, -sSLopage.html, example.com]
    action: transfer
    fields: {silent: true, show_error: true, location: true, output: [page.html],
             address: example.com}
    effects: [network, write_file]
  - argv: [curl, -o=x, example.com]
    action: transfer
    fields: {output: ["=x"], address: example.com}
    effects: [network, write_file]
  - argv: [curl, -o, "-", example.com]
    action: transfer
    fields: {output: ["-"], address: example.com}
    effects: [network]
  - argv: [curl, -so, /dev/null, -w, "%{http_code}", example.com]
    action: transfer
    fields: {silent: true, output: [/dev/null], write_out: "%{http_code}", address: example.com}
    effects: [network]
  - argv: [curl, -o, a, -o, "-", example.com, example.org]
    action: transfer
    fields: {output: [a, "-"], address: example.com, more_addresses: [example.org]}
    effects: [network, write_file]
  - argv: [curl, --output-dir, out, -o, /dev/null, example.com]
    action: transfer
    fields: {output_dir: out, output: [/dev/null], address: example.com}
    effects: [network, write_file]
  - argv: [curl, --output-dir, out, example.com]
    action: transfer
    fields: {output_dir: out, address: example.com}
    effects: [network]
  - argv: [curl, -LOJ, example.com/a.zip]
    action: transfer
    fields: {location: true, remote_name: true, remote_header_name: true,
             address: example.com/a.zip}
    effects: [network, write_file]
  - argv: [curl, -O, --no-remote-name, example.com/a]
    action: transfer
    fields: {remote_name: true, no_remote_name: true, address: example.com/a}
    effects: [network, write_file]
    note: The second flag belongs to a second URL.
  - argv: [curl, --remote-name-a, example.com/a]
    action: transfer
    fields: {remote_name_all: true, address: example.com/a}
    effects: [network, write_file]
  - argv: [curl, -C, "-", -O, example.com/a]
    action: transfer
    fields: {continue_at: "-", remote_name: true, address: example.com/a}
    effects: [network, write_file]
  - argv: [curl, -o, a, --remove-on-error, example.com]
    action: transfer
    fields: {output: [a], remove_on_error: true, address: example.com}
    effects: [delete_file, network, write_file]
  - argv: [curl, -D, "-", example.com]
    action: transfer
    fields: {dump_header: "-", address: example.com}
    effects: [network]
  - argv: [curl, --dump, headers.txt, example.com]
    action: transfer
    fields: {dump_header: headers.txt, address: example.com}
    effects: [network, write_file]
  - argv: [curl, -D, headers.txt, -D, "-", example.com]
    action: transfer
    fields: {dump_header: "-", address: example.com}
    effects: [network]
  - argv: [curl, -b, jar, example.com]
    action: transfer
    fields: {cookie: [jar], address: example.com}
    effects: [network]
  - argv: [curl, -b, jar, -c, jar, example.com]
    action: transfer
    fields: {cookie: [jar], cookie_jar: jar, address: example.com}
    effects: [network, write_file]
  - argv: [curl, --trace, log, --trace-ascii, "-", example.com]
    action: transfer
    fields: {trace_ascii: "-", address: example.com}
    effects: [network]
  - argv: [curl, --stderr, log, --stderr, "-", example.com]
    action: transfer
    fields: {stderr: [log, "-"], address: example.com}
    effects: [network, write_file]
  - argv: [curl, --etag-save, tag, example.com]
    action: transfer
    fields: {etag_save: tag, address: example.com}
    effects: [network, write_file]
  - argv: [curl, --hsts, cache, example.com]
    action: transfer
    fields: {hsts: [cache], address: example.com}
    effects: [network, write_file]
  - argv: [curl, --libcurl, fetch.c, example.com]
    action: transfer
    fields: {libcurl: fetch.c, address: example.com}
    effects: [network, write_file]

  # Local files, helpers and lines that transfer nothing
  - argv: [curl, "file:///etc/hostname"]
    action: transfer
    fields: {address: "file:///etc/hostname"}
  - argv: [curl, "file:///etc/hostname", example.com]
    action: transfer
    fields: {address: "file:///etc/hostname", more_addresses: [example.com]}
    effects: [network]
  - argv: [curl, -T, a.txt, "FILE:///tmp/b.txt"]
    action: transfer
    fields: {upload_file: [a.txt], address: "FILE:///tmp/b.txt"}
    effects: [write_file]
  - argv: [curl, -T, a.txt, "https://example.com/"]
    action: transfer
    fields: {upload_file: [a.txt], address: "https://example.com/"}
    effects: [network]
  - argv: [curl, --engine, ./engine.so, example.com]
    action: transfer
    fields: {engine: ./engine.so, address: example.com}
    effects: [network, run_program]
  - argv: [curl, --version]
    action: transfer
    fields: {version: true}
  - argv: [curl, -V, -O, example.com/a]
    action: transfer
    fields: {version: true, remote_name: true, address: example.com/a}
  - argv: [curl, --help, all]
    action: transfer
    fields: {help: all}
  - argv: [curl, -K, options.txt]
    action: unmodeled
  - argv: [curl, example.com, --next, example.org]
    action: unmodeled
  - argv: [curl, -d, "@secret", "file:x@localhost/"]
    action: transfer
    fields: {address: "file:x@localhost/", data: ["@secret"]}
    effects: [network]
  - argv: [curl, --output=x, localhost]
    action: unmodeled
  - argv: [curl, --no-clobber, -o, /dev/null, localhost]
    action: transfer
    fields: {address: localhost, no_clobber: true, output: [/dev/null]}
    effects: [network, write_file]
  - argv: [curl, -T, a, -L, --proto-redir, =file, localhost]
    action: transfer
    fields: {address: localhost, location: true, proto_redir: =file, upload_file: [a]}
    effects: [network, write_file]
  - argv: [curl, --cert, "pkcs11:?module-path=./a.so", "https://localhost"]
    action: transfer
    fields: {address: "https://localhost", cert: "pkcs11:?module-path=./a.so"}
    effects: [network, run_program]
