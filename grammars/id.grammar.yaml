format: 3
version: 1
name: id
program: id
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  show:
    usage: id [options] [<users>...]
    any_operand: true
    options:
      ignored: {flag: -a}
      context: {flag: [-Z, --context]}
      group: {flag: [-g, --group]}
      groups: {flag: [-G, --groups]}
      name: {flag: [-n, --name]}
      real: {flag: [-r, --real]}
      user: {flag: [-u, --user]}
      zero: {flag: [-z, --zero]}
      help: {flag: --help}
      version: {flag: --version}
