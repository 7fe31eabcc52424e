# Each letter of a cluster takes its value from the words that follow, so none has one attached.
format: 3
version: 1
name: tree
program: tree
describes: tree 2.1.0
syntax: {last_wins: true, attached: long}
effects:
  write_file: Creates or changes a file
shell:
  list:
    usage: tree [options] [<directories>...]
    any_operand: true
    options:
      output: {flag: -o, value: required, not_like: /dev/null, adds: [write_file]}
      # At each level it writes a page, 00Tree.html.
      rerun: {flag: -R, adds: [write_file]}
      all: {flag: -a}
      directories_only: {flag: -d}
      follow_links: {flag: -l}
      full_paths: {flag: -f}
      one_file_system: {flag: -x}
      level: {flag: -L, value: required}
      pattern: {flag: -P, value: required, repeated: true}
      ignore: {flag: -I, value: required, repeated: true}
      gitignore: {flag: --gitignore}
      gitfile: {flag: --gitfile, value: required, repeated: true}
      ignore_case: {flag: --ignore-case}
      matchdirs: {flag: --matchdirs}
      prune: {flag: --prune}
      filelimit: {flag: --filelimit, value: required}
      fromfile: {flag: --fromfile}
      fflinks: {flag: --fflinks}
      metafirst: {flag: --metafirst}
      info: {flag: --info}
      infofile: {flag: --infofile, value: required, repeated: true}
      noreport: {flag: --noreport}
      charset: {flag: --charset, value: required}
      hide_control: {flag: -q}
      literal: {flag: -N}
      quote: {flag: -Q}
      permissions: {flag: -p}
      owner: {flag: -u}
      group: {flag: -g}
      size: {flag: -s}
      human_readable: {flag: -h}
      si: {flag: --si}
      du: {flag: --du}
      date: {flag: -D}
      timefmt: {flag: --timefmt, value: required}
      classify: {flag: -F}
      inodes: {flag: --inodes}
      device: {flag: --device}
      by_version: {flag: -v}
      by_time: {flag: -t}
      by_change: {flag: -c}
      unsorted: {flag: -U}
      reverse: {flag: -r}
      dirsfirst: {flag: --dirsfirst}
      filesfirst: {flag: --filesfirst}
      sort: {flag: --sort, value: required}
      no_indent: {flag: -i}
      ansi_lines: {flag: -A}
      console_lines: {flag: -S}
      no_color: {flag: -n}
      color: {flag: -C}
      xml: {flag: -X}
      json: {flag: -J}
      html: {flag: -H, value: required}
      title: {flag: -T, value: required}
      nolinks: {flag: --nolinks}
      hintro: {flag: --hintro, value: required}
      houtro: {flag: --houtro, value: required}
      help: {flag: --help}
      version: {flag: --version}
