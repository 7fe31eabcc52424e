format: 4
version: 1
name: wget
program: wget
describes: GNU Wget 1.21.3
syntax: {last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
  delete_file: Removes a file or folder
  run_program: Runs a program or script that the line chooses
  network: Talks to another machine
state:
  wget_settings: "*wgetrc"
reads: [wget_settings]
shell:
  download:
    usage: wget [options] [<urls>...]
    any_operand: true
    operands:
      urls:
        adds: [network]
        case: insensitive
        when:
          - {without: [output_document, spider], adds: [write_file]}
          # Over FTP, for which host:path is short, it saves a listing and removes it again.
          - {like: "*:*", not_like: ["http://*", "https://*"], adds: &rewrites [write_file, delete_file]}
    # The first two can set any other option.
    unmodeled:
      [-e, --execute, --config, --warc-file, --warc-header, --warc-max-size, --warc-cdx, --warc-dedup,
       --no-warc-compression, --no-warc-digests, --no-warc-keep-log, --warc-tempdir]
    options:
      version: {flag: [-V, --version]}
      help: {flag: [-h, --help]}
      background: {flag: [-b, --background], adds: [write_file]}
      output_file:
        {flag: [-o, --output-file], value: required, not_like: ["-", /dev/null], adds: [write_file]}
      append_output:
        {flag: [-a, --append-output], value: required, not_like: /dev/null, adds: [write_file]}
      debug: {flag: [-d, --debug]}
      quiet: {flag: [-q, --quiet]}
      verbose: {flag: [-v, --verbose]}
      no_verbose: {flag: --no-verbose}
      report_speed: {flag: --report-speed, value: optional}
      input_file:
        {flag: [-i, --input-file], value: required, adds: [network, write_file, delete_file]}
      force_html: {flag: [-F, --force-html]}
      base: {flag: [-B, --base], value: required}
      no_config: {flag: --no-config}
      rejected_log: {flag: --rejected-log, value: required, not_like: /dev/null, adds: [write_file]}
      tries: {flag: [-t, --tries], value: required}
      retry_connrefused: {flag: --retry-connrefused}
      retry_on_http_error: {flag: --retry-on-http-error, value: required}
      output_document:
        {flag: [-O, --output-document], value: required, not_like: ["-", /dev/null, /dev/stdout],
         adds: [write_file], files: [output_document]}
      no_clobber: {flag: --no-clobber}
      no_netrc: {flag: --no-netrc}
      continue: {flag: [-c, --continue]}
      start_pos: {flag: --start-pos, value: required}
      progress: {flag: --progress, value: required}
      show_progress: {flag: --show-progress}
      timestamping: {flag: [-N, --timestamping]}
      no_if_modified_since: {flag: --no-if-modified-since}
      no_use_server_timestamps: {flag: --no-use-server-timestamps}
      server_response: {flag: [-S, --server-response]}
      spider: {flag: --spider}
      timeout: {flag: [-T, --timeout], value: required}
      dns_timeout: {flag: --dns-timeout, value: required}
      connect_timeout: {flag: --connect-timeout, value: required}
      read_timeout: {flag: --read-timeout, value: required}
      wait: {flag: [-w, --wait], value: required}
      waitretry: {flag: --waitretry, value: required}
      random_wait: {flag: --random-wait}
      no_proxy: {flag: --no-proxy}
      quota: {flag: [-Q, --quota], value: required}
      bind_address: {flag: --bind-address, value: required}
      limit_rate: {flag: --limit-rate, value: required}
      no_dns_cache: {flag: --no-dns-cache}
      restrict_file_names: {flag: --restrict-file-names, value: optional}
      ignore_case: {flag: --ignore-case}
      inet4_only: {flag: ["-4", --inet4-only]}
      inet6_only: {flag: ["-6", --inet6-only]}
      prefer_family: {flag: --prefer-family, value: required}
      user: {flag: --user, value: required}
      password: {flag: --password, value: required}
      ask_password: {flag: --ask-password}
      use_askpass: {flag: --use-askpass, value: required, adds: [run_program]}
      no_iri: {flag: --no-iri}
      local_encoding: {flag: --local-encoding, value: required}
      remote_encoding: {flag: --remote-encoding, value: required}
      unlink: {flag: --unlink, adds: *rewrites}
      xattr: {flag: --xattr}
      no_directories: {flag: --no-directories}
      force_directories: {flag: [-x, --force-directories], adds: [write_file]}
      no_host_directories: {flag: --no-host-directories}
      protocol_directories: {flag: --protocol-directories}
      directory_prefix: {flag: [-P, --directory-prefix], value: required}
      cut_dirs: {flag: --cut-dirs, value: required}
      http_user: {flag: --http-user, value: required}
      http_password: {flag: --http-password, value: required}
      no_cache: {flag: --no-cache}
      default_page: {flag: --default-page, value: required}
      adjust_extension: {flag: [-E, --adjust-extension]}
      ignore_length: {flag: --ignore-length}
      header: {flag: --header, value: required, repeated: true}
      compression: {flag: --compression, value: required}
      max_redirect: {flag: --max-redirect, value: required}
      proxy_user: {flag: --proxy-user, value: required}
      proxy_password: {flag: --proxy-password, value: required}
      referer: {flag: --referer, value: required}
      save_headers: {flag: --save-headers}
      user_agent: {flag: [-U, --user-agent], value: required}
      no_http_keep_alive: {flag: --no-http-keep-alive}
      no_cookies: {flag: --no-cookies}
      load_cookies: {flag: --load-cookies, value: required}
      save_cookies: {flag: --save-cookies, value: required, not_like: /dev/null, adds: [write_file]}
      keep_session_cookies: {flag: --keep-session-cookies}
      post_data: {flag: --post-data, value: required}
      post_file: {flag: --post-file, value: required}
      method: {flag: --method, value: required}
      body_data: {flag: --body-data, value: required}
      body_file: {flag: --body-file, value: required}
      content_disposition: {flag: --content-disposition}
      content_on_error: {flag: --content-on-error}
      auth_no_challenge: {flag: --auth-no-challenge}
      secure_protocol: {flag: --secure-protocol, value: required}
      https_only: {flag: --https-only}
      no_check_certificate: {flag: --no-check-certificate}
      certificate: {flag: --certificate, value: required}
      certificate_type: {flag: --certificate-type, value: required}
      private_key: {flag: --private-key, value: required}
      private_key_type: {flag: --private-key-type, value: required}
      ca_certificate: {flag: --ca-certificate, value: required}
      ca_directory: {flag: --ca-directory, value: required}
      crl_file: {flag: --crl-file, value: required}
      pinnedpubkey: {flag: --pinnedpubkey, value: required}
      ciphers: {flag: --ciphers, value: required}
      no_hsts: {flag: --no-hsts}
      hsts_file: {flag: --hsts-file, value: required, adds: [write_file]}
      ftp_user: {flag: --ftp-user, value: required}
      ftp_password: {flag: --ftp-password, value: required}
      no_remove_listing: {flag: --no-remove-listing}
      no_glob: {flag: --no-glob}
      no_passive_ftp: {flag: --no-passive-ftp}
      preserve_permissions: {flag: --preserve-permissions}
      retr_symlinks: {flag: --retr-symlinks}
      ftps_implicit: {flag: --ftps-implicit}
      ftps_resume_ssl: {flag: --ftps-resume-ssl}
      ftps_clear_data_connection: {flag: --ftps-clear-data-connection}
      ftps_fallback_to_ftp: {flag: --ftps-fallback-to-ftp}
      recursive: {flag: [-r, --recursive], adds: *rewrites}
      level: {flag: [-l, --level], value: required}
      delete_after: {flag: --delete-after, adds: *rewrites}
      convert_links: {flag: [-k, --convert-links], adds: *rewrites}
      convert_file_only: {flag: --convert-file-only, adds: *rewrites}
      backups: {flag: --backups, value: optional, adds: *rewrites}
      backup_converted: {flag: [-K, --backup-converted], adds: *rewrites}
      mirror: {flag: [-m, --mirror], adds: *rewrites}
      page_requisites: {flag: [-p, --page-requisites], adds: *rewrites}
      strict_comments: {flag: --strict-comments}
      accept: {flag: [-A, --accept], value: required}
      reject: {flag: [-R, --reject], value: required}
      accept_regex: {flag: --accept-regex, value: required}
      reject_regex: {flag: --reject-regex, value: required}
      regex_type: {flag: --regex-type, value: required}
      domains: {flag: [-D, --domains], value: required}
      exclude_domains: {flag: --exclude-domains, value: required}
      follow_ftp: {flag: --follow-ftp}
      follow_tags: {flag: --follow-tags, value: required}
      ignore_tags: {flag: --ignore-tags, value: required}
      span_hosts: {flag: [-H, --span-hosts]}
      relative: {flag: [-L, --relative]}
      include_directories: {flag: [-I, --include-directories], value: required}
      trust_server_names: {flag: --trust-server-names}
      exclude_directories: {flag: [-X, --exclude-directories], value: required}
      no_parent: {flag: --no-parent}
      turn_off: {flag: -n, value: required, repeated: true}  # As in -nv, -nc and -np.
