# After the archive, a word with a dash is a member's name or a part of -x or -d.
format: 3
version: 1
name: unzip
program: unzip
describes: UnZip 6.00
syntax: {last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
shell:
  extract:
    usage: unzip [options] [<archive> [<members>...]]
    any_operand: true
    options_first: true
    operands:
      # unzip reads on past - and --, and the second one undoes the next option.
      archive: {dashed: false, adds: [write_file], when: [{like: "-", unmodeled: true}]}
    options:
      to_pipe: {flag: -p, when: &only_reads [{without: [timestamp], removes: [write_file]}]}
      list: {flag: -l, when: *only_reads}
      freshen: {flag: -f}
      test: {flag: -t, when: *only_reads}
      update: {flag: -u}
      comment: {flag: -z, when: *only_reads}
      verbose: {flag: -v, when: *only_reads}
      timestamp: {flag: -T}
      exclude: {flag: -x}
      directory: {flag: -d, value: required}
      never_overwrite: {flag: -n}
      quiet: {flag: -q, value: count}
      overwrite: {flag: -o}
      convert_text: {flag: -a}
      junk_paths: {flag: -j}
      escape_unicode: {flag: -U}
      ignore_case: {flag: -C}
      lower_case: {flag: -L}
      restore_owner: {flag: -X}
      keep_versions: {flag: -V}
      keep_setuid: {flag: -K}
      pager: {flag: -M}
      zipinfo: {flag: -Z, when: *only_reads}
      to_stdout: {flag: -c, when: *only_reads}
      password: {flag: -P, value: required}
      help: {flag: -h}
