format: 3
version: 1
name: uname
program: uname
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  show:
    usage: uname [options]
    any_operand: true
    unmodeled: [--sysname, --release]
    options:
      all: {flag: [-a, --all]}
      kernel_name: {flag: [-s, --kernel-name]}
      nodename: {flag: [-n, --nodename]}
      kernel_release: {flag: [-r, --kernel-release]}
      kernel_version: {flag: [-v, --kernel-version]}
      machine: {flag: [-m, --machine]}
      processor: {flag: [-p, --processor]}
      hardware_platform: {flag: [-i, --hardware-platform]}
      operating_system: {flag: [-o, --operating-system]}
      help: {flag: --help}
      version: {flag: --version}
