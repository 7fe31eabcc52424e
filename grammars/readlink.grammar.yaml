format: 3
version: 1
name: readlink
program: readlink
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  resolve:
    usage: readlink [options] [<files>...]
    any_operand: true
    options:
      canonicalize: {flag: [-f, --canonicalize]}
      canonicalize_existing: {flag: [-e, --canonicalize-existing]}
      canonicalize_missing: {flag: [-m, --canonicalize-missing]}
      no_newline: {flag: [-n, --no-newline]}
      quiet: {flag: [-q, --quiet]}
      silent: {flag: [-s, --silent]}
      verbose: {flag: [-v, --verbose]}
      zero: {flag: [-z, --zero]}
      help: {flag: --help}
      version: {flag: --version}
