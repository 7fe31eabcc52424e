format: 3
version: 1
name: od
program: od
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  dump:
    usage: od [options] [<files>...]
    any_operand: true
    options:
      address_radix: {flag: [-A, --address-radix], value: required}
      endian: {flag: --endian, value: required}
      skip_bytes: {flag: [-j, --skip-bytes], value: required}
      read_bytes: {flag: [-N, --read-bytes], value: required}
      strings: {flag: --strings, value: optional}
      format: {flag: [-t, --format], value: required, repeated: true}
      output_duplicates: {flag: [-v, --output-duplicates]}
      width: {flag: [-w, --width], value: optional}
      traditional: {flag: --traditional}
      help: {flag: --help}
      version: {flag: --version}
      named_characters: {flag: -a}
      octal_bytes: {flag: -b}
      characters: {flag: -c}
      unsigned_shorts: {flag: -d}
      floats: {flag: -f}
      ints: {flag: -i}
      longs: {flag: -l}
      octal_shorts: {flag: -o}
      shorts: {flag: -s}
      hex_shorts: {flag: -x}
      strings_of: {flag: -S, value: required}
