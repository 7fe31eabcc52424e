format: 3
version: 1
name: gzip
program: gzip
describes: gzip 1.12
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
  delete_file: Removes a file or folder
shell:
  compress:
    usage: gzip [options] [<files>...]
    any_operand: true
    operands:
      files: {not_like: "-", adds: &replaces [write_file, delete_file]}
    unmodeled: [-a, --ascii, -b, --bits, -Z, --lzw, ---presume-input-tty]
    options:
      stdout: {flag: [-c, --stdout, --to-stdout], removes: *replaces}
      decompress: {flag: [-d, --decompress, --uncompress]}
      force: {flag: [-f, --force]}
      help: {flag: [-h, --help], removes: *replaces}
      # With -f it removes a file that is in the way, and may then fail.
      keep: {flag: [-k, --keep], when: [{without: [force], removes: [delete_file]}]}
      list: {flag: [-l, --list], removes: *replaces}
      license: {flag: [-L, --license], removes: *replaces}
      no_name: {flag: [-n, --no-name]}
      name: {flag: [-N, --name]}
      quiet: {flag: [-q, --quiet, --silent]}
      recursive: {flag: [-r, --recursive]}
      rsyncable: {flag: --rsyncable}
      suffix: {flag: [-S, --suffix], value: required}
      test: {flag: [-t, --test], removes: *replaces}
      verbose: {flag: [-v, --verbose]}
      version: {flag: [-V, --version], removes: *replaces}
      fast: {flag: ["-1", --fast]}
      best: {flag: ["-9", --best]}
      synchronous: {flag: --synchronous}
      level_2: {flag: "-2"}
      level_3: {flag: "-3"}
      level_4: {flag: "-4"}
      level_5: {flag: "-5"}
      level_6: {flag: "-6"}
      level_7: {flag: "-7"}
      level_8: {flag: "-8"}
