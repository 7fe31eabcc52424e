# Format 3: lists of harmless values, words that the tool wants apart, scripts and verbatim words.
format: 3
version: 1
name: loom
program: loom
effects:
  write_file: Creates or changes a file
  run_program: Runs a program
syntax: {dashed: false}
global:
  syntax: {attached: long, clusters: false}
  options:
    quiet: {flag: -q}
    setting:
      flag: [-c, --set]
      value: required
      repeated: true
      when:
        - {not_like: [color.*, pager=*], unmodeled: true}
        - {like: pager=*, not_like: pager=, adds: [run_program]}
    frame: {flag: --frame, value: required, when: [{except_in: [say, count], adds: [write_file]}]}
shell:
  weave:
    usage: loom [global options] weave [options] [<threads>...]
    syntax: {attached: short}
    options:
      all: {flag: -a}
      title: {flag: [-t, --title], value: required, dashed: true}
      edit:
        flag: -e
        value: required
        repeated: true
        script: sed
        when: [{does: write, adds: [write_file]}, {does: run, without: [all], adds: [run_program]}]
  count:
    usage: loom [global options] count <rule>
    operands:
      rule: {script: awk, when: [{does: run, adds: [run_program]}]}
  say:
    usage: loom [global options] say [<words>...]
    verbatim: true
    syntax: {dashed: true}
