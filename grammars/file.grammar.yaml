format: 3
version: 1
name: file
program: file
describes: file 5.44
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
shell:
  identify:
    usage: file [options] [<files>...]
    any_operand: true
    options:
      help: {flag: --help}
      version: {flag: [-v, --version]}
      magic_file: {flag: [-m, --magic-file], value: required}
      uncompress: {flag: [-z, --uncompress]}
      uncompress_noreport: {flag: [-Z, --uncompress-noreport]}
      brief: {flag: [-b, --brief]}
      checking_printout: {flag: [-c, --checking-printout]}
      exclude: {flag: [-e, --exclude], value: required, repeated: true}
      exclude_quiet: {flag: --exclude-quiet, value: required, repeated: true}
      files_from: {flag: [-f, --files-from], value: required, repeated: true}
      separator: {flag: [-F, --separator], value: required}
      mime: {flag: [-i, --mime]}
      apple: {flag: --apple}
      extension: {flag: --extension}
      mime_type: {flag: --mime-type}
      mime_encoding: {flag: --mime-encoding}
      keep_going: {flag: [-k, --keep-going]}
      list: {flag: [-l, --list]}
      dereference: {flag: [-L, --dereference]}
      no_dereference: {flag: [-h, --no-dereference]}
      no_buffer: {flag: [-n, --no-buffer]}
      no_pad: {flag: [-N, --no-pad]}
      print0: {flag: ["-0", --print0]}
      # It sets each file's times anew, to whole seconds.
      preserve_date: {flag: [-p, --preserve-date], adds: [write_file]}
      parameter: {flag: [-P, --parameter], value: required, repeated: true}
      raw: {flag: [-r, --raw]}
      special_files: {flag: [-s, --special-files]}
      no_sandbox: {flag: [-S, --no-sandbox]}
      compile: {flag: [-C, --compile], adds: [write_file]}
      debug: {flag: [-d, --debug]}
      stop_on_error: {flag: -E}
