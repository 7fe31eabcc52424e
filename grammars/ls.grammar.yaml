format: 3
version: 1
name: ls
program: ls
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
shell:
  list:
    usage: ls [options] [<files>...]
    any_operand: true
    options:
      all: {flag: [-a, --all]}
      almost_all: {flag: [-A, --almost-all]}
      ignore_backups: {flag: [-B, --ignore-backups]}
      directory: {flag: [-d, --directory]}
      recursive: {flag: [-R, --recursive]}
      hide: {flag: --hide, value: required, repeated: true}
      ignore: {flag: [-I, --ignore], value: required, repeated: true}
      dereference: {flag: [-L, --dereference]}
      dereference_command_line: {flag: [-H, --dereference-command-line]}
      dereference_command_line_symlink_to_dir: {flag: --dereference-command-line-symlink-to-dir}
      long: {flag: -l}
      long_without_owner: {flag: -g}
      long_without_group: {flag: -o}
      one_per_line: {flag: -1}
      columns: {flag: -C}
      across: {flag: -x}
      commas: {flag: -m}
      format: {flag: --format, value: required}
      zero: {flag: --zero}
      dired: {flag: [-D, --dired]}
      width: {flag: [-w, --width], value: required}
      tabsize: {flag: [-T, --tabsize], value: required}
      author: {flag: --author}
      no_group: {flag: [-G, --no-group]}
      inode: {flag: [-i, --inode]}
      numeric_uid_gid: {flag: [-n, --numeric-uid-gid]}
      size: {flag: [-s, --size]}
      context: {flag: [-Z, --context]}
      human_readable: {flag: [-h, --human-readable]}
      si: {flag: --si}
      kibibytes: {flag: [-k, --kibibytes]}
      block_size: {flag: --block-size, value: required}
      full_time: {flag: --full-time}
      time: {flag: --time, value: required}
      time_style: {flag: --time-style, value: required}
      change_time: {flag: -c}
      access_time: {flag: -u}
      color: {flag: --color, value: optional}
      hyperlink: {flag: --hyperlink, value: optional}
      classify: {flag: --classify, value: optional}
      always_classify: {flag: -F}
      file_type: {flag: --file-type}
      indicator_style: {flag: --indicator-style, value: required}
      slash: {flag: -p}
      escape: {flag: [-b, --escape]}
      literal: {flag: [-N, --literal]}
      quote_name: {flag: [-Q, --quote-name]}
      quoting_style: {flag: --quoting-style, value: required}
      hide_control_chars: {flag: [-q, --hide-control-chars]}
      show_control_chars: {flag: --show-control-chars}
      sort: {flag: --sort, value: required}
      reverse: {flag: [-r, --reverse]}
      group_directories_first: {flag: --group-directories-first}
      by_size: {flag: -S}
      by_time: {flag: -t}
      by_version: {flag: -v}
      by_extension: {flag: -X}
      unsorted: {flag: -U}
      all_unsorted: {flag: -f}
      help: {flag: --help}
      version: {flag: --version}
