format: 3
version: 1
name: realpath
program: realpath
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  resolve:
    usage: realpath [options] [<files>...]
    any_operand: true
    options:
      canonicalize_existing: {flag: [-e, --canonicalize-existing]}
      canonicalize_missing: {flag: [-m, --canonicalize-missing]}
      logical: {flag: [-L, --logical]}
      physical: {flag: [-P, --physical]}
      quiet: {flag: [-q, --quiet]}
      relative_to: {flag: --relative-to, value: required}
      relative_base: {flag: --relative-base, value: required}
      no_symlinks: {flag: [-s, --strip, --no-symlinks]}
      zero: {flag: [-z, --zero]}
      help: {flag: --help}
      version: {flag: --version}
