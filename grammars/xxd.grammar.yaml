# xxd looks at a word's first letter only: -ac is -a, and -ps and -plain are -p.
format: 4
version: 1
name: xxd
program: xxd
describes: xxd 2022-01-14
syntax: {last_wins: true, short_equals: keep, clusters: false}
effects:
  write_file: Creates or changes a file
shell:
  dump:
    usage: xxd [options] [<input> [<output>]]
    any_operand: true
    options_first: true
    operands:
      output: {not_like: ["-", /dev/null], adds: [write_file], files: [output]}
    options:
      autoskip: {flag: -a}
      bits: {flag: -b}
      capitalize: {flag: -C}
      columns: {flag: -c, value: required}
      ebcdic: {flag: -E}
      little_endian: {flag: -e}
      group_size: {flag: -g, value: required}
      help: {flag: -h}
      include: {flag: -i}
      length: {flag: -l, value: required}
      name: {flag: -n, value: required}
      offset: {flag: -o, value: required}
      revert: {flag: -r}
      seek: {flag: -s, value: required}
      decimal: {flag: -d}
      upper_case: {flag: -u}
      version: {flag: -v}
      plain: {flag: -p, value: optional}
