# curl. Not seen: .curlrc, and proxies from the environment.
format: 4
version: 3
name: curl
program: curl
describes: curl 7.88.1

effects:
  network: Contacts a server
  write_file: Writes to a local file
  delete_file: Deletes a local file
  run_program: Starts a helper, or loads a library that the line chooses

syntax: {abbreviations: true, negation: switches, last_wins: true, short_equals: keep, attached: short}

state:
  curl_settings: "*curlrc"
reads: [curl_settings]

shell:
  transfer:
    # The first address has a slot of its own, so that a lone file: URL can be told apart.
    usage: curl [options] [<address> [<more_addresses>...]]
    any_operand: true
    # --config reads more options from a file, and --next starts a second set of them.
    # --no-remote-name-all spares only the URLs that follow it.
    unmodeled: [-K, --config, "-:", --next, --no-remote-name-all, --metalink]
    operands:
      address:
        adds: [network]
        case: insensitive
        when:
          # Without the slash, file is a user's name: file:x@host.
          - {like: "file:/*", without: [more_addresses, url], removes: [network]}
          # An upload to a file: URL is a local write, and a glob can spell that scheme.
          - &local_upload
            like: ["file:*", "*{*:/*", "*[*:/*", "{*", "[*", "f*{*", "f*[*"]
            with: [upload_file]
            adds: [write_file]
      more_addresses: {case: insensitive, when: [*local_upload]}
    options:
      url: {flag: --url, value: required, repeated: true, adds: [network],
            case: insensitive, when: [*local_upload]}
      upload_file: {flag: [-T, --upload-file], value: required, repeated: true}
      proto_default:
        flag: --proto-default
        value: required
        case: insensitive
        when: [{like: file, with: [upload_file], adds: [write_file]}]

      # curl prints and exits, but by then it has opened the file of --stderr.
      help:
        flag: [-h, --help]
        value: optional-next
        removes: &transfer_effects [network, delete_file, run_program]
        when: &unless_stderr [{without: [stderr], removes: [write_file]}]
      version:
        {flag: [-V, --version], negation: [], removes: *transfer_effects, when: *unless_stderr}
      manual: {flag: [-M, --manual], negation: [], removes: *transfer_effects, when: *unless_stderr}

      # Files that curl writes. Each -o or -O belongs to one URL, so none replaces another.
      output:
        flag: [-o, --output]
        value: required
        repeated: true
        not_like: &streams ["-", /dev/null, /dev/stdout, /dev/stderr]
        adds: [write_file]
        files: [output]
        when:
          # Either option makes another name of it, such as /dev/null.1.
          - {not_like: "-", with: [output_dir, no_clobber], adds: [write_file]}
          - {like: "*#*", adds: [write_file]}  # #1 stands for a part of the address.
      remote_name: {flag: [-O, --remote-name], negation: [], adds: [write_file]}
      no_remote_name: {flag: --no-remote-name}
      remote_name_all: {flag: --remote-name-all, adds: [write_file]}
      output_dir: {flag: --output-dir, value: required}
      remove_on_error:
        flag: --remove-on-error
        when: [{with: [output, remote_name, remote_name_all], adds: [delete_file]}]
      dump_header: &file_or_stream
        {flag: [-D, --dump-header], value: required, not_like: *streams, adds: [write_file]}
      cookie_jar: {<<: *file_or_stream, flag: [-c, --cookie-jar]}
      etag_save: {<<: *file_or_stream, flag: --etag-save}
      libcurl: {<<: *file_or_stream, flag: --libcurl}
      stderr: {<<: *file_or_stream, flag: --stderr, repeated: true}
      trace: {<<: *file_or_stream, flag: --trace, cancels: [trace_ascii]}
      trace_ascii: {<<: *file_or_stream, flag: --trace-ascii, cancels: [trace]}
      # These two caches take "-" for a file's name, and stay in memory if the name is empty.
      alt_svc: {flag: --alt-svc, value: required, repeated: true, not_like: "", adds: [write_file]}
      hsts: {flag: --hsts, value: required, repeated: true, not_like: "", adds: [write_file]}
      # Later versions of curl write to the file in %output{...}.
      write_out:
        flag: [-w, --write-out]
        value: required
        when: [{like: "*%output{*", unmodeled: true}, {like: "@*", reads: [stdin]}]

      engine: {flag: --engine, value: required, not_like: list, adds: [run_program]}
      ntlm_wb: {flag: --ntlm-wb, adds: [run_program]}
      # A PKCS #11 address can name the library to load.
      cert: &key_or_token
        {flag: [-E, --cert], value: required, like: "pkcs11:*", case: insensitive, adds: [run_program]}
      key: {<<: *key_or_token, flag: --key}
      proxy_cert: {<<: *key_or_token, flag: --proxy-cert}
      proxy_key: {<<: *key_or_token, flag: --proxy-key}

      # The request
      append: {flag: [-a, --append]}
      compressed: {flag: --compressed}
      continue_at: {flag: [-C, --continue-at], value: required}
      cookie: {flag: [-b, --cookie], value: required, repeated: true}
      crlf: {flag: --crlf}
      data: {flag: [-d, --data], value: required, repeated: true}
      data_ascii: {flag: --data-ascii, value: required, repeated: true}
      data_binary: {flag: --data-binary, value: required, repeated: true}
      data_raw: {flag: --data-raw, value: required, repeated: true}
      data_urlencode: {flag: --data-urlencode, value: required, repeated: true}
      disallow_username_in_url: {flag: --disallow-username-in-url}
      etag_compare: {flag: --etag-compare, value: required}
      form: {flag: [-F, --form], value: required, repeated: true}
      form_escape: {flag: --form-escape}
      form_string: {flag: --form-string, value: required, repeated: true}
      get: {flag: [-G, --get]}
      globoff: {flag: [-g, --globoff]}
      head: {flag: [-I, --head]}
      header: {flag: [-H, --header], value: required, repeated: true}
      http0_9: {flag: --http0.9}
      http1_0: {flag: [-0, --http1.0], negation: []}
      http1_1: {flag: --http1.1, negation: []}
      http2: {flag: --http2, negation: []}
      http2_prior_knowledge: {flag: --http2-prior-knowledge, negation: []}
      http3: {flag: --http3, negation: []}
      http3_only: {flag: --http3-only, negation: []}
      ignore_content_length: {flag: --ignore-content-length}
      json: {flag: --json, value: required, repeated: true}
      junk_session_cookies: {flag: [-j, --junk-session-cookies]}
      location: {flag: [-L, --location]}
      location_trusted: {flag: --location-trusted}
      max_redirs: {flag: --max-redirs, value: required}
      path_as_is: {flag: --path-as-is}
      post301: {flag: --post301}
      post302: {flag: --post302}
      post303: {flag: --post303}
      proto: {flag: --proto, value: required}
      # It can let a server send an upload on to a file: URL.
      proto_redir:
        {flag: --proto-redir, value: required, when: [{with: [upload_file], adds: [write_file]}]}
      range: {flag: [-r, --range], value: required}
      raw: {flag: --raw}
      referer: {flag: [-e, --referer], value: required}
      request: {flag: [-X, --request], value: required}
      request_target: {flag: --request-target, value: required}
      time_cond: {flag: [-z, --time-cond], value: required}
      tr_encoding: {flag: --tr-encoding}
      url_query: {flag: --url-query, value: required, repeated: true}
      user_agent: {flag: [-A, --user-agent], value: required}

      # What is shown and saved
      create_dirs: {flag: --create-dirs}
      create_file_mode: {flag: --create-file-mode, value: required}
      disable: {flag: [-q, --disable]}
      fail: {flag: [-f, --fail]}
      fail_early: {flag: --fail-early}
      fail_with_body: {flag: --fail-with-body}
      include: {flag: [-i, --include]}
      max_filesize: {flag: --max-filesize, value: required}
      no_buffer: {flag: [-N, --no-buffer]}
      no_clobber: {flag: --no-clobber}
      no_progress_meter: {flag: --no-progress-meter}
      progress_bar: {flag: ["-#", --progress-bar]}
      remote_header_name: {flag: [-J, --remote-header-name]}
      remote_time: {flag: [-R, --remote-time]}
      show_error: {flag: [-S, --show-error]}
      silent: {flag: [-s, --silent]}
      styled_output: {flag: --styled-output}
      suppress_connect_headers: {flag: --suppress-connect-headers}
      trace_time: {flag: --trace-time}
      verbose: {flag: [-v, --verbose]}
      xattr: {flag: --xattr}

      # Credentials
      anyauth: {flag: --anyauth}
      aws_sigv4: {flag: --aws-sigv4, value: required}
      basic: {flag: --basic}
      delegation: {flag: --delegation, value: required}
      digest: {flag: --digest}
      krb: {flag: --krb, value: required}
      login_options: {flag: --login-options, value: required}
      negotiate: {flag: --negotiate}
      netrc: {flag: [-n, --netrc]}
      netrc_file: {flag: --netrc-file, value: required}
      netrc_optional: {flag: --netrc-optional}
      ntlm: {flag: --ntlm}
      oauth2_bearer: {flag: --oauth2-bearer, value: required}
      sasl_authzid: {flag: --sasl-authzid, value: required}
      sasl_ir: {flag: --sasl-ir}
      service_name: {flag: --service-name, value: required}
      user: {flag: [-u, --user], value: required}

      # Proxies
      haproxy_protocol: {flag: --haproxy-protocol}
      noproxy: {flag: --noproxy, value: required}
      preproxy: {flag: --preproxy, value: required}
      proxy: {flag: [-x, --proxy], value: required}
      proxy_anyauth: {flag: --proxy-anyauth}
      proxy_basic: {flag: --proxy-basic}
      proxy_cacert: {flag: --proxy-cacert, value: required}
      proxy_capath: {flag: --proxy-capath, value: required}
      proxy_cert_type: {flag: --proxy-cert-type, value: required}
      proxy_ciphers: {flag: --proxy-ciphers, value: required}
      proxy_crlfile: {flag: --proxy-crlfile, value: required}
      proxy_digest: {flag: --proxy-digest}
      proxy_header: {flag: --proxy-header, value: required, repeated: true}
      proxy_insecure: {flag: --proxy-insecure}
      proxy_key_type: {flag: --proxy-key-type, value: required}
      proxy_negotiate: {flag: --proxy-negotiate}
      proxy_ntlm: {flag: --proxy-ntlm}
      proxy_pass: {flag: --proxy-pass, value: required}
      proxy_pinnedpubkey: {flag: --proxy-pinnedpubkey, value: required}
      proxy_service_name: {flag: --proxy-service-name, value: required}
      proxy_ssl_allow_beast: {flag: --proxy-ssl-allow-beast}
      proxy_ssl_auto_client_cert: {flag: --proxy-ssl-auto-client-cert}
      proxy_tls13_ciphers: {flag: --proxy-tls13-ciphers, value: required}
      proxy_tlsauthtype: {flag: --proxy-tlsauthtype, value: required}
      proxy_tlspassword: {flag: --proxy-tlspassword, value: required}
      proxy_tlsuser: {flag: --proxy-tlsuser, value: required}
      proxy_tlsv1: {flag: --proxy-tlsv1, negation: []}
      proxy_user: {flag: [-U, --proxy-user], value: required}
      proxy1_0: {flag: --proxy1.0, value: required}
      proxytunnel: {flag: [-p, --proxytunnel]}
      socks4: {flag: --socks4, value: required}
      socks4a: {flag: --socks4a, value: required}
      socks5: {flag: --socks5, value: required}
      socks5_basic: {flag: --socks5-basic}
      socks5_gssapi: {flag: --socks5-gssapi}
      socks5_gssapi_nec: {flag: --socks5-gssapi-nec}
      socks5_gssapi_service: {flag: --socks5-gssapi-service, value: required}
      socks5_hostname: {flag: --socks5-hostname, value: required}

      # TLS and SSH
      cacert: {flag: --cacert, value: required}
      capath: {flag: --capath, value: required}
      cert_status: {flag: --cert-status}
      cert_type: {flag: --cert-type, value: required}
      ciphers: {flag: --ciphers, value: required}
      compressed_ssh: {flag: --compressed-ssh}
      crlfile: {flag: --crlfile, value: required}
      curves: {flag: --curves, value: required}
      egd_file: {flag: --egd-file, value: required}
      false_start: {flag: --false-start}
      hostpubmd5: {flag: --hostpubmd5, value: required}
      hostpubsha256: {flag: --hostpubsha256, value: required}
      insecure: {flag: [-k, --insecure]}
      key_type: {flag: --key-type, value: required}
      no_alpn: {flag: --no-alpn}
      no_npn: {flag: --no-npn}
      no_sessionid: {flag: --no-sessionid}
      pass: {flag: --pass, value: required}
      pinnedpubkey: {flag: --pinnedpubkey, value: required}
      pubkey: {flag: --pubkey, value: required}
      random_file: {flag: --random-file, value: required}
      ssl: {flag: --ssl}
      ssl_allow_beast: {flag: --ssl-allow-beast}
      ssl_auto_client_cert: {flag: --ssl-auto-client-cert}
      ssl_no_revoke: {flag: --ssl-no-revoke}
      ssl_reqd: {flag: --ssl-reqd}
      ssl_revoke_best_effort: {flag: --ssl-revoke-best-effort}
      sslv2: {flag: [-2, --sslv2], negation: []}
      sslv3: {flag: [-3, --sslv3], negation: []}
      tls_max: {flag: --tls-max, value: required}
      tls13_ciphers: {flag: --tls13-ciphers, value: required}
      tlsauthtype: {flag: --tlsauthtype, value: required}
      tlspassword: {flag: --tlspassword, value: required}
      tlsuser: {flag: --tlsuser, value: required}
      tlsv1: {flag: [-1, --tlsv1], negation: []}
      tlsv1_0: {flag: --tlsv1.0, negation: []}
      tlsv1_1: {flag: --tlsv1.1, negation: []}
      tlsv1_2: {flag: --tlsv1.2, negation: []}
      tlsv1_3: {flag: --tlsv1.3, negation: []}

      # FTP, mail and other protocols
      disable_eprt: {flag: --disable-eprt}
      disable_epsv: {flag: --disable-epsv}
      ftp_account: {flag: --ftp-account, value: required}
      ftp_alternative_to_user: {flag: --ftp-alternative-to-user, value: required}
      ftp_create_dirs: {flag: --ftp-create-dirs}
      ftp_method: {flag: --ftp-method, value: required}
      ftp_pasv: {flag: --ftp-pasv}
      ftp_port: {flag: [-P, --ftp-port], value: required}
      ftp_pret: {flag: --ftp-pret}
      ftp_skip_pasv_ip: {flag: --ftp-skip-pasv-ip}
      ftp_ssl_ccc: {flag: --ftp-ssl-ccc}
      ftp_ssl_ccc_mode: {flag: --ftp-ssl-ccc-mode, value: required}
      ftp_ssl_control: {flag: --ftp-ssl-control}
      list_only: {flag: [-l, --list-only]}
      mail_auth: {flag: --mail-auth, value: required}
      mail_from: {flag: --mail-from, value: required}
      mail_rcpt: {flag: --mail-rcpt, value: required, repeated: true}
      mail_rcpt_allowfails: {flag: --mail-rcpt-allowfails}
      quote: {flag: [-Q, --quote], value: required, repeated: true}
      telnet_option: {flag: [-t, --telnet-option], value: required, repeated: true}
      tftp_blksize: {flag: --tftp-blksize, value: required}
      tftp_no_options: {flag: --tftp-no-options}
      use_ascii: {flag: [-B, --use-ascii]}

      # Connections, limits and retries
      abstract_unix_socket: {flag: --abstract-unix-socket, value: required}
      connect_timeout: {flag: --connect-timeout, value: required}
      connect_to: {flag: --connect-to, value: required, repeated: true}
      dns_interface: {flag: --dns-interface, value: required}
      dns_ipv4_addr: {flag: --dns-ipv4-addr, value: required}
      dns_ipv6_addr: {flag: --dns-ipv6-addr, value: required}
      dns_servers: {flag: --dns-servers, value: required}
      doh_cert_status: {flag: --doh-cert-status}
      doh_insecure: {flag: --doh-insecure}
      doh_url: {flag: --doh-url, value: required}
      expect100_timeout: {flag: --expect100-timeout, value: required}
      happy_eyeballs_timeout_ms: {flag: --happy-eyeballs-timeout-ms, value: required}
      interface: {flag: --interface, value: required}
      ipv4: {flag: [-4, --ipv4], negation: []}
      ipv6: {flag: [-6, --ipv6], negation: []}
      keepalive_time: {flag: --keepalive-time, value: required}
      limit_rate: {flag: --limit-rate, value: required}
      local_port: {flag: --local-port, value: required}
      max_time: {flag: [-m, --max-time], value: required}
      no_keepalive: {flag: --no-keepalive}
      parallel: {flag: [-Z, --parallel]}
      parallel_immediate: {flag: --parallel-immediate}
      parallel_max: {flag: --parallel-max, value: required}
      rate: {flag: --rate, value: required}
      resolve: {flag: --resolve, value: required, repeated: true}
      retry: {flag: --retry, value: required}
      retry_all_errors: {flag: --retry-all-errors}
      retry_connrefused: {flag: --retry-connrefused}
      retry_delay: {flag: --retry-delay, value: required}
      retry_max_time: {flag: --retry-max-time, value: required}
      speed_limit: {flag: [-Y, --speed-limit], value: required}
      speed_time: {flag: [-y, --speed-time], value: required}
      tcp_fastopen: {flag: --tcp-fastopen}
      tcp_nodelay: {flag: --tcp-nodelay}
      unix_socket: {flag: --unix-socket, value: required}
