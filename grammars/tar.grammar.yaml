format: 4
version: 3
name: tar
program: tar
describes: GNU tar 1.34
syntax: {abbreviations: true, last_wins: true, short_equals: keep, dashless: true}
effects:
  write_file: Creates or changes a file
  delete_file: Removes a file or folder
  run_program: Runs a program or script that the line chooses
  network: Talks to another machine
shell:
  archive:
    usage: tar [options] [<files>...]
    any_operand: true
    unmodeled: [--program-name, --HANG]
    options:
      # Operations. The first five write to the archive: see file.
      create: {flag: [-c, --create]}
      append: {flag: [-r, --append]}
      update: {flag: [-u, --update]}
      concatenate: {flag: [-A, --concatenate, --catenate]}
      delete: {flag: --delete}  # Takes members out of the archive, and no file off the disk.
      extract:
        flag: [-x, --extract, --get]
        when:
          - {without: [to_stdout, to_command], adds: [write_file]}
          # An incremental archive lists each folder's files, and tar removes all others.
          - {with: [incremental, listed_incremental], adds: [delete_file]}
      list: {flag: [-t, --list]}
      compare: {flag: [-d, --compare, --diff]}
      test_label: {flag: --test-label}

      # The archive. Without this option, or with -, it is standard input or output.
      file:
        flag: [-f, --file]
        value: required
        last_wins: false
        when:
          - with: [create, append, update, concatenate, delete]
            not_like: ["-", /dev/stdout, /dev/null]
            adds: [write_file]
            files: [file]
          # A colon names a host, unless a slash comes before it.
          - {like: "*:*", not_like: ["/*", "./*", "../*"], without: [force_local], adds: [network]}
          # ssh reads a host that begins with a dash as a flag, such as -oProxyCommand.
          - {like: ["-*:*", "*@-*:*"], without: [force_local], adds: [run_program]}
      force_local: {flag: --force-local}

      # Options that delete.
      remove_files: {flag: --remove-files, adds: [delete_file]}
      recursive_unlink: {flag: --recursive-unlink, adds: [delete_file]}

      # Options that write a second file.
      index_file: {flag: --index-file, value: required, adds: [write_file]}
      volno_file: {flag: --volno-file, value: required, adds: [write_file]}
      listed_incremental:
        flag: [-g, --listed-incremental]
        value: required
        when:
          - {without: [extract, list], not_like: /dev/null, adds: [write_file]}

      # Options that name a program.
      use_compress_program: {flag: [-I, --use-compress-program], value: required, adds: [run_program]}
      to_command: {flag: --to-command, value: required, adds: [run_program]}
      info_script:
        flag: [-F, --info-script, --new-volume-script]
        value: required
        adds: &volumes [run_program, write_file, network]
      rmt_command: {flag: --rmt-command, value: required, adds: [run_program]}
      rsh_command: {flag: --rsh-command, value: required, adds: [run_program]}
      checkpoint_action:
        flag: --checkpoint-action
        value: required
        repeated: true
        not_like: [bell, dot, ., echo, echo=*, sleep=*, totals, ttyout=*, wait=*]
        adds: [run_program]
      ignore_command_error: {flag: --ignore-command-error, negation: --no-ignore-command-error}
      restrict: {flag: --restrict}

      # Compression. These programs are tar's own choice, so they are not run_program.
      auto_compress: {flag: [-a, --auto-compress], negation: --no-auto-compress}
      gzip: {flag: [-z, --gzip, --gunzip, --ungzip]}
      bzip2: {flag: [-j, --bzip2]}
      xz: {flag: [-J, --xz]}
      zstd: {flag: --zstd}
      lzip: {flag: --lzip}
      lzma: {flag: --lzma}
      lzop: {flag: --lzop}
      compress: {flag: [-Z, --compress, --uncompress]}

      # Which files.
      directory: {flag: [-C, --directory], value: required, repeated: true}
      add_file: {flag: --add-file, value: required, repeated: true}
      files_from: {flag: [-T, --files-from], value: required, repeated: true}
      recursion: {flag: --recursion}
      no_recursion: {flag: --no-recursion}
      one_file_system: {flag: --one-file-system}
      dereference: {flag: [-h, --dereference]}
      hard_dereference: {flag: --hard-dereference}
      newer: {flag: [-N, --newer, --after-date], value: required}
      newer_mtime: {flag: --newer-mtime, value: required}
      starting_file: {flag: [-K, --starting-file], value: required}
      occurrence: {flag: --occurrence, value: optional}
      exclude: {flag: --exclude, value: required, repeated: true}
      exclude_from: {flag: [-X, --exclude-from], value: required, repeated: true}
      exclude_backups: {flag: --exclude-backups}
      exclude_caches: {flag: --exclude-caches}
      exclude_caches_all: {flag: --exclude-caches-all}
      exclude_caches_under: {flag: --exclude-caches-under}
      exclude_ignore: {flag: --exclude-ignore, value: required, repeated: true}
      exclude_ignore_recursive: {flag: --exclude-ignore-recursive, value: required, repeated: true}
      exclude_tag: {flag: --exclude-tag, value: required, repeated: true}
      exclude_tag_all: {flag: --exclude-tag-all, value: required, repeated: true}
      exclude_tag_under: {flag: --exclude-tag-under, value: required, repeated: true}
      exclude_vcs: {flag: --exclude-vcs}
      exclude_vcs_ignores: {flag: --exclude-vcs-ignores}

      # How names are read. Each applies to the names after it, so a pair does not cancel.
      "null": {flag: --null}
      no_null: {flag: --no-null}
      unquote: {flag: --unquote}
      no_unquote: {flag: --no-unquote}
      verbatim_files_from: {flag: --verbatim-files-from}
      no_verbatim_files_from: {flag: --no-verbatim-files-from}
      anchored: {flag: --anchored}
      no_anchored: {flag: --no-anchored}
      ignore_case: {flag: --ignore-case}
      no_ignore_case: {flag: --no-ignore-case}
      wildcards: {flag: --wildcards}
      no_wildcards: {flag: --no-wildcards}
      wildcards_match_slash: {flag: --wildcards-match-slash}
      no_wildcards_match_slash: {flag: --no-wildcards-match-slash}

      # Where members go.
      to_stdout: {flag: [-O, --to-stdout]}
      absolute_names: {flag: [-P, --absolute-names]}
      strip_components: {flag: --strip-components, value: required}
      transform: {flag: [--transform, --xform], value: required, repeated: true}
      one_top_level: {flag: --one-top-level, value: optional}

      # Files that are in the way.
      overwrite: {flag: --overwrite}
      overwrite_dir: {flag: --overwrite-dir}
      no_overwrite_dir: {flag: --no-overwrite-dir}
      unlink_first: {flag: [-U, --unlink-first]}  # The member takes its place: no deletion.
      keep_old_files: {flag: [-k, --keep-old-files]}
      keep_newer_files: {flag: --keep-newer-files}
      keep_directory_symlink: {flag: --keep-directory-symlink}
      skip_old_files: {flag: --skip-old-files}
      # An archive that is in the way is renamed too.
      backup: {flag: --backup, value: optional, when: &renames [{with: [create], adds: [write_file]}]}
      suffix: {flag: --suffix, value: required, when: *renames}

      # Attributes. Several defaults depend on the user, so each side of a pair is a field.
      owner: {flag: --owner, value: required}
      owner_map: {flag: --owner-map, value: required}
      group: {flag: --group, value: required}
      group_map: {flag: --group-map, value: required}
      numeric_owner: {flag: --numeric-owner}
      same_owner: {flag: --same-owner, cancels: [no_same_owner]}
      no_same_owner: {flag: --no-same-owner, cancels: [same_owner]}
      mode: {flag: --mode, value: required}
      preserve_permissions: {flag: [-p, --preserve-permissions, --same-permissions], cancels: [no_same_permissions]}
      no_same_permissions: {flag: --no-same-permissions, cancels: [preserve_permissions]}
      mtime: {flag: --mtime, value: required}
      clamp_mtime: {flag: --clamp-mtime}
      touch: {flag: [-m, --touch]}
      atime_preserve: {flag: --atime-preserve, value: optional}
      delay_directory_restore: {flag: --delay-directory-restore, negation: --no-delay-directory-restore}
      acls: {flag: --acls, negation: --no-acls}
      selinux: {flag: --selinux, negation: --no-selinux}
      xattrs: {flag: --xattrs, negation: --no-xattrs}
      xattrs_include: {flag: --xattrs-include, value: required, repeated: true}
      xattrs_exclude: {flag: --xattrs-exclude, value: required, repeated: true}

      # The archive's format.
      format: {flag: [-H, --format], value: required}
      posix: {flag: --posix}
      old_archive: {flag: [--old-archive, --portability]}
      old_archive_or_no_same_owner: {flag: -o}  # The first with -c, the second with -x.
      pax_option: {flag: --pax-option, value: required, repeated: true}
      label: {flag: [-V, --label], value: required}
      sort: {flag: --sort, value: required}
      preserve_order: {flag: [-s, --preserve-order, --same-order]}
      sparse: {flag: [-S, --sparse]}
      sparse_version: {flag: --sparse-version, value: required}
      hole_detection: {flag: --hole-detection, value: required}
      incremental: {flag: [-G, --incremental]}
      level: {flag: --level, value: required}
      check_device: {flag: --check-device, cancels: [no_check_device]}
      no_check_device: {flag: --no-check-device, cancels: [check_device]}

      # Devices and blocks.
      # Between volumes tar takes orders from stdin: start a shell, or go on with another archive,
      # which may be on another host. A length or a script implies volumes too.
      multi_volume: {flag: [-M, --multi-volume], adds: *volumes}
      tape_length: {flag: [-L, --tape-length], value: required, adds: *volumes}
      blocking_factor: {flag: [-b, --blocking-factor], value: required}
      record_size: {flag: --record-size, value: required}
      read_full_records: {flag: [-B, --read-full-records]}
      ignore_zeros: {flag: [-i, --ignore-zeros]}
      seek: {flag: [-n, --seek], cancels: [no_seek]}
      no_seek: {flag: --no-seek, cancels: [seek]}

      # Checks and messages.
      verify: {flag: [-W, --verify]}
      interactive: {flag: [-w, --interactive, --confirmation]}
      ignore_failed_read: {flag: --ignore-failed-read}
      check_links: {flag: [-l, --check-links]}
      verbose: {flag: [-v, --verbose], value: count}
      warning: {flag: --warning, value: required, repeated: true}
      checkpoint: {flag: --checkpoint, value: optional}
      totals: {flag: --totals, value: optional, repeated: true}
      block_number: {flag: [-R, --block-number]}
      full_time: {flag: --full-time}
      utc: {flag: --utc}
      quoting_style: {flag: --quoting-style, value: required}
      quote_chars: {flag: --quote-chars, value: required, repeated: true}
      no_quote_chars: {flag: --no-quote-chars, value: required, repeated: true}
      show_omitted_dirs: {flag: --show-omitted-dirs}
      show_transformed_names: {flag: [--show-transformed-names, --show-stored-names]}
      show_defaults: {flag: --show-defaults}
      show_snapshot_field_ranges: {flag: --show-snapshot-field-ranges}
      help: {flag: ["-?", --help]}
      usage: {flag: --usage}
      version: {flag: --version}
