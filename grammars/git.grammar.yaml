# The everyday commands of git. docs/grammars.md has examples of each effect.
# Not seen: aliases, hooks, the configured editor, pager and filters, and stored settings such as
# pull.rebase. Some lines that git refuses are still read, with the effects that they ask for.
format: 4
version: 3
name: git
program: git
describes: git 2.39.5

effects:
  force_push: May replace commits on a remote
  delete_remote_ref: May delete a branch or tag on a remote
  rewrite_history: May move a local branch or tag off its commits, or delete it unchecked
  discard_changes: May lose work that no branch holds
  skip_hooks: Bypasses hooks that would run
  run_program: Runs, or stores to be run, a program that the line chooses
  network: Contacts another repository
  write_file: Writes to a place that the line chooses
  delete_file: Deletes working files

# Most commands share one option parser, which abbreviates and negates. Many hand their values and
# operands on to another command, so a leading dash is allowed only where it is known to be safe.
syntax: {abbreviations: true, negation: all, last_wins: true, short_equals: keep, dashed: false}

# What one command of a shell string can leave for another, and the files that hold it.
state:
  # Also hooks, symbolic refs, and whatever makes a folder a repository.
  git_settings:
    ["*.git", "*.git/*", "*/HEAD", "*/config", "*/config.worktree", "*gitconfig", "*/commondir",
     "*/.gitmodules", "*/.gitattributes", "*/git/attributes", "*hooks", "*hooks/", "*hooks/update",
     "*/.husky*", "*/.pre-commit-config.*", "*lefthook*", "*/pre-*", "*/post-*", "*-msg",
     "*/reference-transaction", "*/push-to-checkout", "*/proc-receive", "*/bin/git*"]
  git_remotes: []  # Where a remote's name leads, and which remote a branch follows.
  git_refs: []  # What a branch is compared with before it is deleted, and what gc lets expire.
  detached_head: []  # Commits that are made there are on no branch, and many commands leave them.
  ignore_rules: ["*/.gitignore", "*/git/ignore"]  # git overwrites and removes what it ignores.
# An editor or a prompt takes orders from stdin, so the actions that may start one read that too.
reads: [git_settings]

global:
  # Global options are matched as whole words.
  syntax: &whole_words {abbreviations: false, negation: none, attached: long, clusters: false}
  unmodeled: [--super-prefix, --shallow-file, --list-cmds]
  options:
    chdir: {flag: -C, value: required, repeated: true}
    config:
      flag: -c
      value: required
      repeated: true
      case: insensitive
      when: &settings
        # Any other key may change what the rest of the line means. Each pattern begins with its
        # section, so that no value can stand in for a part of the key.
        - &unknown_key
          unmodeled: true
          not_like:
            # Harmless, whatever the value.
            [advice.*, author.*, blame.*, color.*, column.*, committer.*, grep.*, i18n.*, log.*,
             pack.*, pretty.*, rerere.*, status.*, user.*, versionsort.*,
             commit.cleanup*, commit.gpgSign*, commit.template*, commit.verbose*,
             core.abbrev*, core.autocrlf*, core.compression*, core.eol*, core.excludesFile,
             core.fileMode*, core.longPaths*, core.precomposeUnicode*,
             core.preloadIndex*, core.quotePath*, core.safecrlf*, core.symlinks*,
             core.untrackedCache*, core.whitespace*,
             fetch.parallel*, fetch.prune, fetch.prune=*, format.pretty*, gc.auto, gc.auto=*,
             help.autoCorrect*, init.defaultBranch*, maintenance.auto*, pull.ff*,
             # These sections have subsections, so a key must end where its name does.
             http.extraHeader, http.extraHeader=*, http.lowSpeedLimit, http.lowSpeedLimit=*,
             http.lowSpeedTime, http.lowSpeedTime=*, http.postBuffer, http.postBuffer=*, http.proxy,
             http.proxy=*, http.sslCAInfo, http.sslCAInfo=*, http.sslVerify, http.sslVerify=*,
             http.version, http.version=*, protocol.file.allow, protocol.file.allow=*,
             protocol.version, protocol.version=*,
             push.autoSetupRemote*, push.default*, push.followTags*, rebase.autoSquash*,
             rebase.autoStash*, safe.directory*, tag.gpgSign*, tag.sort*,
             # At worst these name a program: see the next entry.
             alias.*, credential.*, diff.*, difftool.*, filter.*, gpg.*, merge.*, mergetool.*,
             pager.*, core.askPass*, core.editor*, core.fsmonitor*, core.hooksPath*, core.pager*,
             core.sshCommand*, init.templateDir*, protocol.allow*, protocol.ext.allow*,
             sequence.editor*,
             # These depend on their value, and have entries of their own.
             branch.*, remote.*, pull.rebase*]
        - &program_key
          adds: [run_program]
          like: &program_keys
            [alias.*, credential.*, diff.*, difftool.*, filter.*, gpg.*, merge.*, mergetool.*,
             pager.*, core.askPass*, core.editor*, core.fsmonitor*, core.hooksPath*, core.pager*,
             core.sshCommand*, init.templateDir*, protocol.allow*, protocol.ext.allow*,
             sequence.editor*]
          # With these git starts nothing.
          not_like:
            ["core.editor=:", core.fsmonitor=, core.fsmonitor=false, core.hooksPath=/dev/null,
             core.pager=, core.pager=cat, credential.helper=, pager.branch=false, pager.diff=false,
             pager.log=false, pager.show=false, "sequence.editor=:",
             diff.algorithm, diff.algorithm=*, diff.colorMoved, diff.colorMoved=*, diff.context=*,
             diff.mnemonicPrefix, diff.mnemonicPrefix=*, diff.noprefix, diff.noprefix=*,
             diff.renameLimit, diff.renameLimit=*, diff.renames, diff.renames=*,
             merge.conflictStyle, merge.conflictStyle=*, merge.ff, merge.ff=*]
        - &hooks_key {like: [core.hooksPath*, init.templateDir*], adds: [skip_hooks]}
        - {like: [branch.*, remote.*, pull.rebase*], not_like: pull.rebase=false, unmodeled: true}
        - {like: gc.auto*, not_like: gc.auto=0, reads: [git_refs]}
    # The value comes from the environment, so none counts as harmless.
    config_env:
      flag: --config-env
      value: required
      repeated: true
      case: insensitive
      when:
        - *unknown_key
        - {like: *program_keys, adds: [run_program]}
        - *hooks_key
        - {like: [branch.*, remote.*, pull.rebase*], unmodeled: true}
        - {like: "*=*=*", unmodeled: true}  # Here the key ends at the last "=".
    exec_path: {flag: --exec-path, value: optional, not_like: "", adds: [run_program]}
    # These pair a repository with files that may not be its own. Only the listed actions are known
    # to leave working files alone.
    git_dir:
      flag: --git-dir
      value: required
      when: &other_files
        - adds: [write_file, delete_file]
          except_in:
            [about, version, help, status, add, commit, branch, tag, push, fetch, ls_remote, remote,
             remote_get_url, remote_show, diff, rev_list, log, show, diff_tree, diff_index,
             shortlog, reflog, grep, blame, describe, cherry, format_patch, archive, stash_list,
             stash_show, worktree_list, config, fsck, count_objects, rev_parse, ls_files, ls_tree,
             cat_file, merge_base, name_rev, show_ref, for_each_ref, check_ignore]
    work_tree: {flag: --work-tree, value: required, when: *other_files}
    namespace: {flag: --namespace, value: required}
    bare_repository: {flag: --bare, when: *other_files}
    paginate: {flag: [-p, --paginate], cancels: [no_pager]}
    no_pager: {flag: [-P, --no-pager], cancels: [paginate]}
    no_replace_objects: {flag: --no-replace-objects}
    no_optional_locks: {flag: --no-optional-locks}
    literal_pathspecs: {flag: --literal-pathspecs, negation: --no-literal-pathspecs}
    glob_pathspecs: {flag: --glob-pathspecs}
    noglob_pathspecs: {flag: --noglob-pathspecs}
    icase_pathspecs: {flag: --icase-pathspecs}

shell:
  # ---- git itself

  about:
    usage: git [global options] [options]
    syntax: *whole_words
    options:
      version: {flag: [-v, --version]}
      help: {flag: [-h, --help]}
      html_path: {flag: --html-path}
      man_path: {flag: --man-path}
      info_path: {flag: --info-path}

  version:
    usage: git [global options] version [options]
    options:
      build_options: {flag: --build-options}

  help:
    usage: git [global options] help [options] [<topic>]
    unmodeled:
      [-m, --man, -w, --web, -i, --info, --external-commands, --aliases, --exclude-guides,
       --user-interfaces, --developer-interfaces, --config-for-completion,
       --config-sections-for-completion]
    options:
      all: {flag: [-a, --all], negation: []}
      guides: {flag: [-g, --guides], negation: []}
      list_config: {flag: [-c, --config], negation: []}
      verbose: {flag: [-v, --verbose]}

  # ---- Working tree and index

  status:
    usage: git [global options] status [options] [<paths>...]
    operands: &dashed_paths {paths: {dashed: true}}
    options:
      # A command that is asked for help does nothing else, but a pager may still start.
      help: &help
        flag: [-h, --help]
        negation: []
        removes:
          - force_push
          - delete_remote_ref
          - rewrite_history
          - discard_changes
          - skip_hooks
          - network
          - write_file
          - delete_file
      verbose: &verbose {flag: [-v, --verbose], value: count}
      short: {flag: [-s, --short]}
      branch: {flag: [-b, --branch]}
      show_stash: {flag: --show-stash}
      ahead_behind: {flag: --ahead-behind}
      porcelain: {flag: --porcelain, value: optional}
      long: {flag: --long}
      "null": &null {flag: [-z, --null]}
      untracked_files: &untracked_files {flag: [-u, --untracked-files], value: optional}
      ignored: {flag: --ignored, value: optional}
      ignore_submodules: {flag: --ignore-submodules, value: optional}
      column: &column {flag: --column, value: optional}
      no_renames: {flag: --no-renames}
      find_renames: {flag: [-M, --find-renames], value: optional, negation: []}

  add:
    usage: git [global options] add [options] [<paths>...]
    operands: *dashed_paths
    aliases: [stage]
    options:
      <<: &pathspec_file
        pathspec_from_file: {flag: --pathspec-from-file, value: required}
        pathspec_file_nul: {flag: --pathspec-file-nul}
      help: *help
      dry_run: {flag: [-n, --dry-run]}
      verbose: *verbose
      interactive: {flag: [-i, --interactive], reads: [stdin]}
      patch: &patch {flag: [-p, --patch], reads: [stdin]}
      edit: {flag: [-e, --edit], reads: [stdin]}
      force: &force {flag: [-f, --force]}
      update: {flag: [-u, --update]}
      renormalize: {flag: --renormalize}
      intent_to_add: {flag: [-N, --intent-to-add]}
      all: {flag: [-A, --all]}
      ignore_removal: {flag: --ignore-removal}
      refresh: {flag: --refresh}
      ignore_errors: {flag: --ignore-errors}
      ignore_missing: {flag: --ignore-missing}
      sparse: {flag: --sparse}
      chmod: {flag: --chmod, value: required, dashed: true}
      warn_embedded_repo: {flag: --warn-embedded-repo}

  rm:
    usage: git [global options] rm [options] [<paths>...]
    files: [paths, chdir]
    operands: *dashed_paths
    adds: [delete_file, discard_changes]  # A file with a conflict goes without a look at its edits.
    options:
      <<: *pathspec_file
      help: *help
      dry_run: &keeps_files {flag: [-n, --dry-run], removes: [delete_file, discard_changes]}
      cached: {flag: --cached, removes: [delete_file, discard_changes]}
      force: &force_discards {flag: [-f, --force], adds: [discard_changes]}
      quiet: &quiet {flag: [-q, --quiet]}
      recursive: {flag: -r}
      ignore_unmatch: {flag: --ignore-unmatch}
      sparse: {flag: --sparse}

  mv:
    usage: git [global options] mv [options] <sources>... <destination>
    files: [sources, destination, chdir]
    operands: {sources: {dashed: true}, destination: {dashed: true}}
    adds: [write_file, delete_file]
    options:
      dry_run: {flag: [-n, --dry-run], removes: [write_file, delete_file, discard_changes]}
      force: *force_discards
      verbose: *verbose
      skip_errors: {flag: -k}
      sparse: {flag: --sparse}

  clean:
    usage: git [global options] clean [options] [<paths>...]
    operands: *dashed_paths
    options:
      help: *help
      # Without -f or -i, git refuses to clean.
      force: {flag: [-f, --force], value: count, adds: &cleans [delete_file, discard_changes], files: [paths, chdir]}
      interactive: {flag: [-i, --interactive], adds: *cleans, files: [paths, chdir]}
      dry_run: *keeps_files
      quiet: *quiet
      directories: {flag: -d}
      exclude: {flag: [-e, --exclude], value: required, repeated: true, negation: [], dashed: true}
      ignored_too: {flag: -x}
      ignored_only: {flag: -X}

  restore:
    usage: git [global options] restore [options] [<paths>...]
    operands: *dashed_paths
    adds: [discard_changes]
    options:
      <<:
        - *pathspec_file
        - &checkout_options
          help: *help
          quiet: *quiet
          progress: &progress {flag: --progress}
          recurse_submodules: &recurse_submodules {flag: --recurse-submodules, value: optional}
          merge: {flag: [-m, --merge]}
          conflict: {flag: --conflict, value: required}
        - &path_options
          overlay: {flag: --overlay}
          ours: {flag: [-2, --ours], negation: [], cancels: [theirs], adds: [discard_changes]}
          theirs: {flag: [-3, --theirs], negation: [], cancels: [ours], adds: [discard_changes]}
          patch: {flag: [-p, --patch], adds: [discard_changes], reads: [stdin]}
          ignore_skip_worktree_bits: {flag: --ignore-skip-worktree-bits}
      source: {flag: [-s, --source], value: required}
      staged: {flag: [-S, --staged], when: [{without: [worktree], removes: [discard_changes]}]}
      worktree: {flag: [-W, --worktree]}
      ignore_unmerged: {flag: --ignore-unmerged}

  switch:
    usage: git [global options] switch [options] [<target>]
    reads: [ignore_rules, detached_head]
    options:
      <<:
        - *checkout_options
        - &switch_options
          force: *force_discards
          guess: {flag: --guess}
          detach: {flag: [-d, --detach], stores: [git_refs, detached_head]}
          track: &track {flag: [-t, --track], value: optional, stores: [git_remotes, git_refs]}
          orphan: {flag: --orphan, value: required}
          overwrite_ignore: {flag: --overwrite-ignore}
          ignore_other_worktrees: {flag: --ignore-other-worktrees}
      create: {flag: [-c, --create], value: required}
      force_create: {flag: [-C, --force-create], value: required, adds: [rewrite_history]}
      discard_changes: {flag: --discard-changes, adds: [discard_changes]}

  checkout:
    usage: git [global options] checkout [options] [<target>] [--] [<paths>...]
    reads: [ignore_rules, detached_head]
    options:
      <<: [*checkout_options, *switch_options, *path_options, *pathspec_file]
      create: {flag: -b, value: required}
      force_create: {flag: -B, value: required, adds: [rewrite_history]}
      create_reflog: {flag: -l}
      pathspec_from_file: {flag: --pathspec-from-file, value: required, adds: [discard_changes]}
    operands:
      paths: {dashed: true, adds: [discard_changes]}
      # Only the repository knows whether a lone word is a branch, or a path or glob to overwrite.
      target:
        when:
          - {without: [create, force_create, detach, track, orphan], adds: [discard_changes]}
          # Any word but a branch detaches HEAD.
          - {not_like: [main, master], without: [create, force_create, paths], stores: [git_refs]}

  reset:
    usage: git [global options] reset [options] [<commit>] [--] [<paths>...]
    reads: [ignore_rules]
    options:
      <<: *pathspec_file
      help: *help
      soft: {flag: --soft, cancels: [mixed, hard, merge, keep]}
      mixed: {flag: --mixed, cancels: [soft, hard, merge, keep]}
      hard: {flag: --hard, cancels: [soft, mixed, merge, keep], adds: [discard_changes]}
      merge: {flag: --merge, cancels: [soft, mixed, hard, keep], adds: [discard_changes]}
      keep: {flag: --keep, cancels: [soft, mixed, hard, merge]}
      quiet: *quiet
      no_refresh: {flag: --no-refresh}
      recurse_submodules: *recurse_submodules
      patch: *patch
      intent_to_add: {flag: [-N, --intent-to-add]}
    operands:
      paths: {dashed: true}
      # A lone word counts as a commit unless no revision can be spelled that way.
      commit:
        when:
          - {not_like: [HEAD, "@"], without: [paths, patch], adds: [rewrite_history]}
          - {like: [.*, /*], not_like: "*@{*", removes: [rewrite_history]}
          # Whatever precedes it, -gHASH names a commit, as in the output of git describe.
          - {like: [.*-g*, /*-g*], without: [paths, patch], unmodeled: true}

  apply:
    usage: git [global options] apply [options] [<patches>...]
    # A patch may undo unsaved work, as in git diff | git apply -R.
    adds: &patches_files [write_file, delete_file, discard_changes]
    unmodeled: [--build-fake-ancestor, --allow-binary-replacement, --binary]
    options:
      help: *help
      check:
        flag: --check
        when: &only_reports [{without: [apply, reject], removes: *patches_files}]
      stat: {flag: --stat, when: *only_reports}
      numstat: {flag: --numstat, when: *only_reports}
      summary: {flag: --summary, when: *only_reports}
      apply: {flag: --apply}
      cached:
        flag: --cached
        stores: [git_settings]  # A later command writes out what the index holds.
        when: [{without: [reject], removes: *patches_files}]
      index: {flag: --index}
      intent_to_add: {flag: [-N, --intent-to-add]}
      no_add: {flag: --no-add}
      unsafe_paths: {flag: --unsafe-paths}
      "null": {flag: -z}
      reverse: {flag: [-R, --reverse]}
      unidiff_zero: {flag: --unidiff-zero}
      allow_overlap: {flag: --allow-overlap}
      verbose: *verbose
      inaccurate_eof: {flag: --inaccurate-eof}
      recount: {flag: --recount}
      allow_empty: {flag: --allow-empty}
      <<: &apply_options
        three_way: {flag: [-3, --3way]}
        quiet: *quiet
        exclude: {flag: --exclude, value: required, repeated: true, negation: []}
        include: {flag: --include, value: required, repeated: true, negation: []}
        strip: {flag: -p, value: required}
        context: {flag: -C, value: required}
        whitespace: {flag: --whitespace, value: required}
        ignore_space_change: {flag: --ignore-space-change}
        ignore_whitespace: {flag: --ignore-whitespace}
      reject: {flag: --reject}
      directory: {flag: --directory, value: required}

  # ---- Commits, branches and tags

  commit:
    usage: git [global options] commit [options] [<paths>...]
    reads: [stdin, detached_head]
    operands: *dashed_paths
    # Each of these also undoes the other two formats, and with them the dry run.
    unmodeled: [--no-short, --no-porcelain, --no-long]
    options:
      <<:
        - *pathspec_file
        - &message_options
          edit: {flag: [-e, --edit], cancels: [no_edit]}
          no_edit: {flag: --no-edit, cancels: [edit]}
          cleanup: &cleanup {flag: --cleanup, value: required}
          gpg_sign: &gpg_sign {flag: [-S, --gpg-sign], value: optional}
      help: *help
      amend: {flag: --amend, adds: [rewrite_history]}
      no_verify: {flag: [-n, --no-verify], adds: [skip_hooks]}
      no_post_rewrite: {flag: --no-post-rewrite, when: [{with: [amend], adds: [skip_hooks]}]}
      # A status format implies --dry-run.
      dry_run: {flag: --dry-run, removes: &commit_effects [rewrite_history, skip_hooks]}
      short: {flag: --short, removes: *commit_effects}
      porcelain: {flag: --porcelain, removes: *commit_effects}
      long: {flag: --long, removes: *commit_effects}
      "null": {flag: [-z, --null], removes: *commit_effects}
      message:
        flag: [-m, --message]
        value: required
        repeated: true
        dashed: true
        when: &no_editor
          - {without: [edit, patch, interactive, reedit_message, fixup], ignores: [stdin]}
      file: {flag: [-F, --file], value: required, when: *no_editor}
      quiet: *quiet
      verbose: *verbose
      author: {flag: --author, value: required}
      date: {flag: --date, value: required}
      reedit_message: {flag: [-c, --reedit-message], value: required}
      reuse_message: {flag: [-C, --reuse-message], value: required}
      fixup: {flag: --fixup, value: required}
      squash: {flag: --squash, value: required}
      reset_author: {flag: --reset-author}
      trailer: {flag: --trailer, value: required, repeated: true, negation: []}
      signoff: &signoff {flag: [-s, --signoff]}
      template: {flag: [-t, --template], value: required}
      status: {flag: --status}
      all: {flag: [-a, --all]}
      include: {flag: [-i, --include]}
      interactive: {flag: --interactive}
      patch: *patch
      only: {flag: [-o, --only]}
      branch: {flag: --branch}
      ahead_behind: {flag: --ahead-behind}
      untracked_files: *untracked_files
      allow_empty: {flag: --allow-empty}
      allow_empty_message: {flag: --allow-empty-message}

  branch:
    usage: git [global options] branch [options] [<names>...]
    operands:
      names: {when: [{without: [delete, list, force_delete], stores: [git_refs]}]}
    unmodeled: [--set-upstream, --no-all, --no-remotes]
    options:
      <<: &ref_filters
        help: *help
        contains: {flag: --contains, value: optional-next, repeated: true}
        no_contains: {flag: --no-contains, value: optional-next, repeated: true}
        merged: {flag: --merged, value: optional-next, repeated: true}
        no_merged: {flag: --no-merged, value: optional-next, repeated: true}
        points_at: {flag: --points-at, value: required, repeated: true}
        sort: &sort {flag: --sort, value: required, repeated: true, dashed: true}
        format: &format {flag: --format, value: required, dashed: true}
        color: &color {flag: --color, value: optional}
      force: {flag: [-f, --force], adds: [rewrite_history]}
      force_delete: {flag: -D, adds: [rewrite_history]}
      force_move: {flag: -M, adds: [rewrite_history]}
      force_copy: {flag: -C, adds: [rewrite_history]}
      delete: {flag: [-d, --delete], reads: [git_refs, git_remotes]}
      move: {flag: [-m, --move]}
      copy: {flag: [-c, --copy]}
      list: {flag: [-l, --list]}
      all: {flag: [-a, --all], negation: []}
      remotes: {flag: [-r, --remotes], negation: []}
      show_current: {flag: --show-current}
      verbose: *verbose
      quiet: *quiet
      track: *track
      set_upstream_to: {flag: [-u, --set-upstream-to], value: required, stores: [git_remotes]}
      unset_upstream: {flag: --unset-upstream, stores: [git_remotes]}
      with: &with {flag: --with, value: optional-next, repeated: true, negation: []}
      without: &without {flag: --without, value: optional-next, repeated: true, negation: []}
      abbrev: &abbrev {flag: --abbrev, value: optional}
      create_reflog: {flag: --create-reflog}
      edit_description: {flag: --edit-description, reads: [stdin]}
      column: *column
      ignore_case: &ignore_case {flag: [-i, --ignore-case]}
      recurse_submodules: {flag: --recurse-submodules}

  tag:
    usage: git [global options] tag [options] [<names>...]
    operands:
      names: {when: [{without: [delete, list, verify], stores: [git_refs]}]}
    reads: [stdin]
    options:
      <<: *ref_filters
      force: {flag: [-f, --force], adds: [rewrite_history]}
      delete: {flag: [-d, --delete], negation: [], adds: [rewrite_history]}
      list: {flag: [-l, --list], negation: []}
      verify: {flag: [-v, --verify], negation: []}
      lines: {flag: -n, value: optional}
      annotate: {flag: [-a, --annotate]}
      message: {flag: [-m, --message], value: required, repeated: true, negation: [], dashed: true}
      file: {flag: [-F, --file], value: required, when: [{without: [edit], ignores: [stdin]}]}
      edit: {flag: [-e, --edit]}
      sign: {flag: [-s, --sign]}
      cleanup: *cleanup
      local_user: {flag: [-u, --local-user], value: required}
      create_reflog: {flag: --create-reflog}
      points_at: {flag: --points-at, value: optional-next, repeated: true}
      with: *with
      without: *without
      column: *column
      ignore_case: *ignore_case

  merge:
    usage: git [global options] merge [options] [<commits>...]
    reads: [stdin, ignore_rules, detached_head]
    # git accepts this flag and keeps the strategy.
    unmodeled: [--no-strategy]
    options:
      <<:
        - *message_options
        - &merge_options
          help: *help
          no_verify: &no_verify {flag: --no-verify, adds: [skip_hooks]}
          # Any other strategy is a program, git-merge-NAME.
          strategy: &strategy
            flag: [-s, --strategy]
            value: required
            repeated: true
            not_like: [ort, recursive, resolve, octopus, ours, subtree]
            adds: [run_program]
          # Some strategies are scripts, which hand these on to read-tree as flags.
          strategy_option: &strategy_option
            flag: [-X, --strategy-option]
            value: required
            repeated: true
            when:
              - unmodeled: true
                not_like:
                  [ours, theirs, patience, histogram, ignore-space-change, ignore-all-space,
                   ignore-space-at-eol, ignore-cr-at-eol, renormalize, no-renormalize, no-renames,
                   subtree, subtree=*, diff-algorithm=*, find-renames, find-renames=*,
                   rename-threshold=*]
          no_stat: {flag: [-n, --no-stat]}
          summary: {flag: --summary}
          log: {flag: --log, value: optional}
          squash: {flag: --squash}
          no_commit: {flag: --no-commit}
          no_ff: {flag: --no-ff, cancels: [ff_only]}
          ff_only: {flag: --ff-only, negation: [], cancels: [no_ff]}
          verify_signatures: {flag: --verify-signatures}
          verbose: *verbose
          quiet: *quiet
          progress: *progress
          allow_unrelated_histories: {flag: --allow-unrelated-histories}
          autostash: {flag: --autostash}
      abort: {flag: --abort, adds: [discard_changes]}
      continue: {flag: --continue}
      quit: {flag: --quit}
      message: {flag: [-m, --message], value: required, repeated: true, dashed: true}
      file: {flag: [-F, --file], value: required, negation: []}
      into_name: {flag: --into-name, value: required}
      rerere_autoupdate: &rerere_autoupdate {flag: --rerere-autoupdate}
      overwrite_ignore: {flag: --overwrite-ignore}
      signoff: {flag: --signoff}

  rebase:
    usage: git [global options] rebase [options] [<upstream> [<branch>]]
    stores: [git_refs]
    reads: [stdin, ignore_rules, detached_head]
    adds: [rewrite_history]
    unmodeled: [-p, --preserve-merges]
    options:
      help: *help
      continue: &continue {flag: --continue, negation: []}
      skip: &skip {flag: --skip, negation: [], adds: [discard_changes]}
      abort:
        {flag: --abort, negation: [], adds: [discard_changes], removes: [rewrite_history],
         reads: [git_refs]}
      quit: {flag: --quit, negation: [], removes: [rewrite_history], stores: [detached_head]}
      edit_todo: {flag: --edit-todo, negation: [], removes: [rewrite_history]}
      show_current_patch: {flag: --show-current-patch, negation: [], removes: [rewrite_history]}
      exec: {flag: [-x, --exec], value: required, repeated: true, adds: [run_program]}
      no_verify: *no_verify
      strategy: *strategy
      strategy_option: *strategy_option
      onto: {flag: --onto, value: required}
      keep_base: {flag: --keep-base}
      root: {flag: --root}
      fork_point: {flag: --fork-point}
      interactive: {flag: [-i, --interactive], negation: []}
      apply: {flag: --apply, negation: []}
      merge: {flag: [-m, --merge], negation: []}
      rebase_merges: {flag: [-r, --rebase-merges], value: optional}
      quiet: *quiet
      verbose: *verbose
      no_stat: {flag: [-n, --no-stat]}
      signoff: {flag: --signoff}
      committer_date_is_author_date: {flag: --committer-date-is-author-date}
      reset_author_date: {flag: [--reset-author-date, --ignore-date]}
      context: {flag: -C, value: required}
      ignore_whitespace: {flag: --ignore-whitespace}
      whitespace: {flag: --whitespace, value: required}
      force_rebase: {flag: [-f, --force-rebase, --no-ff]}
      rerere_autoupdate: *rerere_autoupdate
      empty: {flag: --empty, value: required, negation: []}
      keep_empty: {flag: [-k, --keep-empty]}
      autosquash: {flag: --autosquash}
      autostash: {flag: --autostash}
      update_refs: {flag: --update-refs}
      gpg_sign: *gpg_sign
      allow_empty_message: {flag: --allow-empty-message}
      reschedule_failed_exec: {flag: --reschedule-failed-exec}
      reapply_cherry_picks: {flag: --reapply-cherry-picks}

  cherry_pick:
    usage: git [global options] cherry-pick [options] [<commits>...]
    reads: [stdin, ignore_rules, detached_head]
    # A command that passes what it doesn't know to the revision parser takes no abbreviations.
    syntax: &unabbreviated {abbreviations: false}
    options:
      <<:
        - *message_options
        - &sequencer_options
          help: *help
          continue: *continue
          skip: *skip
          # It also drops the commits that the sequence has made so far.
          abort: &abort {flag: --abort, negation: [], adds: [discard_changes, rewrite_history]}
          quit: &quit {flag: --quit, negation: []}
          no_commit: {flag: [-n, --no-commit]}
          signoff: *signoff
          mainline: {flag: [-m, --mainline], value: required}
          rerere_autoupdate: *rerere_autoupdate
          strategy: {<<: *strategy, flag: --strategy}
          strategy_option: *strategy_option
      record_origin: {flag: -x}
      ff: {flag: --ff}
      allow_empty: {flag: --allow-empty}
      allow_empty_message: {flag: --allow-empty-message}
      keep_redundant_commits: {flag: --keep-redundant-commits}

  revert:
    usage: git [global options] revert [options] [<commits>...]
    reads: [stdin, ignore_rules, detached_head]
    syntax: *unabbreviated
    options:
      <<: [*message_options, *sequencer_options]
      reference: {flag: --reference}

  am:
    usage: git [global options] am [options] [<mailboxes>...]
    reads: [detached_head]
    adds: &mailed_files [write_file, delete_file]
    unmodeled: [-b, --binary, --rebasing, --resolvemsg, --no-exclude, --no-include]
    options:
      <<: *apply_options
      reject: {flag: --reject}
      directory: {flag: --directory, value: required}
      help: *help
      continue: {flag: [-r, --continue, --resolved], negation: []}
      skip: *skip
      abort: {<<: *abort, removes: *mailed_files}
      quit: {<<: *quit, removes: *mailed_files}
      show_current_patch:
        {flag: --show-current-patch, value: optional, negation: [], removes: *mailed_files}
      interactive: {flag: [-i, --interactive], reads: [stdin]}
      signoff: *signoff
      utf8: {flag: [-u, --utf8]}
      keep: {flag: [-k, --keep]}
      keep_non_patch: {flag: --keep-non-patch}
      keep_cr: {flag: --keep-cr}
      allow_empty: {flag: --allow-empty, negation: []}
      message_id: {flag: [-m, --message-id]}
      scissors: {flag: [-c, --scissors]}
      quoted_cr: {flag: --quoted-cr, value: required, negation: []}
      patch_format: {flag: --patch-format, value: required}
      committer_date_is_author_date: {flag: --committer-date-is-author-date}
      ignore_date: {flag: --ignore-date}
      rerere_autoupdate: *rerere_autoupdate
      gpg_sign: *gpg_sign
      empty: {flag: --empty, value: required, negation: []}

  # ---- Other repositories

  push:
    usage: git [global options] push [options] [<remote> [<refspecs>...]]
    stores: [git_refs]
    reads: [git_remotes]
    adds: [network]
    options:
      help: *help
      force: {flag: [-f, --force], adds: [force_push]}
      force_with_lease:
        {flag: --force-with-lease, value: optional, repeated: true, adds: [force_push]}
      force_if_includes: {flag: --force-if-includes}
      mirror: {flag: --mirror, adds: [force_push, delete_remote_ref]}
      delete: {flag: [-d, --delete], adds: [delete_remote_ref]}
      prune: {flag: --prune, adds: [delete_remote_ref]}
      # A dry run still connects, and still runs the pre-push hook.
      dry_run: {flag: [-n, --dry-run], removes: [force_push, delete_remote_ref, rewrite_history]}
      no_verify: *no_verify
      receive_pack: {flag: [--receive-pack, --exec], value: required, adds: [run_program]}
      repo:
        flag: --repo
        value: required
        when: &push_address
          # HELPER::ADDRESS and SCHEME://ADDRESS start git-remote-HELPER or git-remote-SCHEME, and
          # ext:: runs the address itself.
          - &address
            like: ["*::*", "*://*"]
            not_like:
              ["https://*", "http://*", "ssh://*", "git://*", "file://*", "ftp://*", "ftps://*",
               "git+ssh://*", "ssh+git://*"]
            adds: [run_program]
          # A path may lead back to this repository, whose branches are then the remote ones.
          - like: [.*, ~*, "*/*"]
            not_like: ["https://*", "http://*", "ssh://*", "git://*", "git@*:*", "*::*"]
            with: &replaces [force, force_with_lease, mirror, delete, prune, refspecs]
            adds: [rewrite_history]
          # A slash before the first colon makes a path, whatever the word looks like.
          - {like: "*/*:*", not_like: ["https://*", "http://*", "ssh://*", "git://*"],
             with: *replaces, adds: [rewrite_history]}
          # With a repository that is not the folder's, a plain name may be a path to it too.
          - {not_like: ["*:*", origin], with: [git_dir], adds: [rewrite_history]}
          # A push can make its remote the one that a branch follows.
          - {not_like: [origin, upstream], stores: [git_remotes]}
      set_upstream: {flag: [-u, --set-upstream]}
      all: {flag: --all}
      tags: {flag: --tags}
      follow_tags: {flag: --follow-tags}
      verbose: *verbose
      quiet: *quiet
      progress: *progress
      porcelain: {flag: --porcelain}
      recurse_submodules: {flag: --recurse-submodules, value: required}
      thin: {flag: --thin}
      signed: {flag: --signed, value: optional}
      atomic: {flag: --atomic}
      push_option: {flag: [-o, --push-option], value: required, repeated: true, dashed: true}
      <<: &ip_versions
        ipv4: {flag: [-4, --ipv4]}
        ipv6: {flag: [-6, --ipv6]}
    operands:
      remote: {when: *push_address}
      refspecs:
        when:
          - {like: +*, adds: [force_push]}
          # An empty or all-zero source deletes. A colon alone means the matching branches.
          - adds: [delete_remote_ref]
            like:
              - ":*"
              - "+:*"
              - "0000000000000000000000000000000000000000*:*"
              - "+0000000000000000000000000000000000000000*:*"
            not_like: [":", "+:"]

  fetch:
    usage: git [global options] fetch [options] [<remote> [<refspecs>...]]
    reads: [git_remotes]
    adds: [network]
    unmodeled: [--stdin, --submodule-prefix, --recurse-submodules-default]
    options:
      <<:
        - *ip_versions
        - &fetch_options
          dry_run: {flag: --dry-run, removes: [rewrite_history, discard_changes, skip_hooks]}
          force: {flag: [-f, --force], when: [{with: [tags], adds: [rewrite_history]}]}
          refmap:
            flag: --refmap
            value: required
            repeated: true
            negation: []
            like: "*:*"
            adds: [rewrite_history]
            stores: [git_refs]
            when:
              # Pruning such a destination can delete refs/stash.
              - &reaches_stash
                like: ['*:*\**', "*:refs/stash"]
                not_like: ["*:refs/heads/*", "*:refs/remotes/*", "*:refs/tags/*", "*:refs/notes/*"]
                adds: [discard_changes]
          upload_pack: {flag: --upload-pack, value: required, adds: [run_program]}
          all: {flag: --all}
          append: {flag: [-a, --append]}
          tags: {flag: [-t, --tags]}
          prune: {flag: [-p, --prune]}
          keep: {flag: [-k, --keep]}
          set_upstream: {flag: --set-upstream, stores: [git_remotes]}
          recurse_submodules: *recurse_submodules
          depth: &depth {flag: --depth, value: required}
          deepen: {flag: --deepen, value: required}
          shallow_since: {flag: --shallow-since, value: required}
          shallow_exclude: {flag: --shallow-exclude, value: required, repeated: true}
          unshallow: {flag: --unshallow, negation: []}
          update_shallow: {flag: --update-shallow}
          server_option: &server_option
            {flag: [-o, --server-option], value: required, repeated: true}
          negotiation_tip: {flag: --negotiation-tip, value: required, repeated: true}
          show_forced_updates: {flag: --show-forced-updates, cancels: [no_show_forced_updates]}
          # git then takes every update for a fast-forward.
          no_show_forced_updates: {flag: --no-show-forced-updates, cancels: [show_forced_updates]}
      help: *help
      prune_tags: {flag: [-P, --prune-tags], adds: [rewrite_history]}
      no_tags: {flag: [-n, --no-tags], cancels: [tags]}
      verbose: *verbose
      quiet: *quiet
      progress: *progress
      atomic: {flag: --atomic}
      multiple: {flag: [-m, --multiple]}
      jobs: &jobs {flag: [-j, --jobs], value: required}
      prefetch: {flag: --prefetch}
      write_fetch_head: {flag: --write-fetch-head}
      update_head_ok: {flag: [-u, --update-head-ok]}
      refetch: {flag: --refetch, negation: []}
      negotiate_only: {flag: --negotiate-only}
      filter: &filter {flag: --filter, value: required}
      auto_maintenance: {flag: --auto-maintenance}
      auto_gc: {flag: --auto-gc}
      write_commit_graph: {flag: --write-commit-graph}
    operands: &fetch_operands
      remote: *address
      # A destination can be overwritten by force. One that is a glob or a full name can be pruned,
      # and a setting is enough for that.
      refspecs:
        when:
          - like: ["+*:*", '*:*\**', "*:refs/*"]
            not_like: "*:refs/remotes/*"
            adds: [rewrite_history]
          - like: "*:*"
            not_like: "*:refs/remotes/*"
            with: [force, no_show_forced_updates]
            adds: [rewrite_history]
          - *reaches_stash
          - {like: tag, with: [force], adds: [rewrite_history]}
          - {like: ["*:*", tag], stores: [git_refs]}

  pull:
    usage: git [global options] pull [options] [<remote> [<refspecs>...]]
    reads: [git_remotes, stdin, ignore_rules, detached_head]
    adds: [network]
    unmodeled: [--no-strategy]
    options:
      <<: [*merge_options, *fetch_options, *ip_versions]
      rebase:
        flag: [-r, --rebase]
        value: optional
        not_like: ["false", "no", "off", "0"]
        case: insensitive
        adds: [rewrite_history]
      edit: {flag: --edit, cancels: [no_edit]}
      no_edit: {flag: --no-edit, cancels: [edit]}
      cleanup: *cleanup
      gpg_sign: *gpg_sign
      signoff: {flag: --signoff, value: optional}
      # Passed on without a value, it takes fetch's next word.
      jobs: {flag: [-j, --jobs], value: optional, when: [{like: "", unmodeled: true}]}
    operands: *fetch_operands

  clone:
    usage: git [global options] clone [options] <repository> [<directory>]
    files: [directory, chdir]
    stores: [git_remotes]
    adds: [network, write_file]
    options:
      <<: *ip_versions
      help: *help
      upload_pack: {flag: [-u, --upload-pack], value: required, adds: [run_program]}
      # A template brings hooks with it, and settings.
      template: &template
        {flag: --template, value: required, not_like: "", adds: [run_program, skip_hooks]}
      clone_config:
        {flag: [-c, --config], value: required, repeated: true, case: insensitive, when: *settings,
         stores: [git_settings]}
      verbose: *verbose
      quiet: *quiet
      progress: *progress
      origin: {flag: [-o, --origin], value: required}
      branch: &branch {flag: [-b, --branch], value: required}
      no_checkout: {flag: [-n, --no-checkout]}
      bare: {flag: [--bare, --naked], stores: [git_settings]}
      mirror: {flag: --mirror, stores: [git_settings]}
      local: {flag: [-l, --local]}
      no_hardlinks: {flag: --no-hardlinks}
      shared: {flag: [-s, --shared]}
      reference: &reference {flag: --reference, value: required, repeated: true}
      reference_if_able: {flag: --reference-if-able, value: required, repeated: true}
      dissociate: {flag: --dissociate}
      depth: *depth
      shallow_since: {flag: --shallow-since, value: required}
      shallow_exclude: {flag: --shallow-exclude, value: required, repeated: true}
      reject_shallow: {flag: --reject-shallow}
      single_branch: {flag: --single-branch}
      no_tags: {flag: --no-tags}
      recurse_submodules:
        {flag: [--recurse-submodules, --recursive], value: optional, repeated: true}
      shallow_submodules: {flag: --shallow-submodules}
      remote_submodules: {flag: --remote-submodules}
      also_filter_submodules: {flag: --also-filter-submodules}
      jobs: *jobs
      separate_git_dir: {flag: --separate-git-dir, value: required, stores: [git_settings]}
      server_option: {flag: --server-option, value: required, repeated: true}
      filter: *filter
      sparse: {flag: --sparse}
      bundle_uri: {flag: --bundle-uri, value: required}
    operands:
      repository: {when: [*address, {with: [branch], stores: [detached_head]}]}

  init:
    usage: git [global options] init [options] [<directory>]
    files: [directory, chdir]
    stores: [git_remotes]
    adds: [write_file]
    options:
      help: *help
      template: *template
      bare: {flag: --bare, stores: [git_settings]}
      shared: {flag: --shared, value: optional, negation: []}
      quiet: *quiet
      separate_git_dir: {flag: --separate-git-dir, value: required, adds: [delete_file]}
      initial_branch: {flag: [-b, --initial-branch], value: required}
      object_format: {flag: --object-format, value: required}

  ls_remote:
    usage: git [global options] ls-remote [options] [<remote> [<patterns>...]]
    reads: [git_remotes]
    adds: [network]
    options_first: true
    options:
      get_url: {flag: --get-url, removes: [network]}
      upload_pack: {flag: [--upload-pack, --exec], value: required, adds: [run_program]}
      quiet: *quiet
      tags: {flag: [-t, --tags]}
      heads: {flag: [-h, --heads]}
      refs: {flag: --refs}
      sort: *sort
      exit_code: {flag: --exit-code}
      symref: {flag: --symref}
      server_option: *server_option
    operands:
      remote: *address
      patterns: {dashed: true}

  remote:
    usage: git [global options] remote [options]
    options:
      help: *help
      verbose: *verbose

  remote_add:
    usage: git [global options] remote add [options] <name> <url>
    stores: [git_remotes]
    options:
      fetch: {flag: [-f, --fetch], adds: [network], reads: [git_remotes]}
      tags: {flag: --tags}
      track: {flag: [-t, --track], value: required, repeated: true}
      master: {flag: [-m, --master], value: required}
    unmodeled: [--mirror]  # Later fetches and pushes are then forced.
    operands:
      url: *address

  remote_remove:
    usage: git [global options] remote remove <name>
    stores: [git_remotes]
    aliases: [remote rm]

  remote_rename:
    usage: git [global options] remote rename [options] <old> <new>
    stores: [git_remotes]
    options:
      progress: *progress

  remote_get_url:
    usage: git [global options] remote get-url [options] <name>
    options:
      push: {flag: --push}
      all: {flag: --all}

  remote_set_url:
    usage: git [global options] remote set-url [options] <name> <url> [<old_url>]
    stores: [git_remotes]
    options:
      push: {flag: --push}
      add: {flag: --add}
      delete: {flag: --delete}
    operands:
      url: *address

  remote_set_head:
    usage: git [global options] remote set-head [options] <name> [<branch>]
    stores: [git_settings]
    reads: [git_remotes]
    options:
      auto: {flag: [-a, --auto], adds: [network]}
      delete: {flag: [-d, --delete]}
    operands:
      name: *address

  remote_set_branches:
    usage: git [global options] remote set-branches [options] <name> [<branches>...]
    stores: [git_remotes]
    options:
      add: {flag: --add}

  remote_show:
    usage: git [global options] remote show [options] [<names>...]
    reads: [git_remotes]
    options:
      no_query: {flag: -n, removes: [network]}
    operands:
      names: {adds: [network], when: [*address]}

  remote_prune:
    usage: git [global options] remote prune [options] <names>...
    reads: [git_remotes]
    adds: [network]
    options:
      dry_run: {flag: [-n, --dry-run]}
    operands:
      names: *address

  remote_update:
    usage: git [global options] remote update [options] [<names>...]
    reads: [git_remotes]
    adds: [network]
    options:
      prune: {flag: [-p, --prune]}
    operands:
      names: *address

  # ---- History and contents

  diff:
    usage: git [global options] diff [options] [<revisions>...] [-- <paths>...]
    # Revision and diff options are matched exactly.
    syntax: &exact {abbreviations: false, negation: none}
    operands: *dashed_paths
    options:
      <<:
        - &diff_display
          help: {flag: [-h, --help]}
          # git opens each output file as soon as it reads the option.
          output: {flag: --output, value: required, repeated: true, adds: [write_file]}
          ext_diff: {flag: --ext-diff, negation: --no-ext-diff, adds: [run_program]}
          textconv: {flag: --textconv, negation: --no-textconv, adds: [run_program]}
          patch: {flag: [-p, -u, --patch]}
          no_patch: {flag: [-s, --no-patch]}
          unified: {flag: [-U, --unified], value: optional}
          function_context: {flag: [-W, --function-context], negation: --no-function-context}
          raw: {flag: --raw}
          patch_with_raw: {flag: --patch-with-raw}
          patch_with_stat: {flag: --patch-with-stat}
          stat: {flag: --stat, value: optional}
          numstat: {flag: --numstat}
          shortstat: {flag: --shortstat}
          dirstat: {flag: [-X, --dirstat], value: optional}
          dirstat_by_file: {flag: --dirstat-by-file, value: optional}
          cumulative: {flag: --cumulative}
          summary: {flag: --summary}
          compact_summary: {flag: --compact-summary, negation: --no-compact-summary}
          name_only: {flag: --name-only}
          name_status: {flag: --name-status}
          check: {flag: --check}
          binary: {flag: --binary}
          full_index: {flag: --full-index, negation: --no-full-index}
          abbrev: {flag: --abbrev, value: optional, negation: --no-abbrev}
          "null": {flag: -z}
          color: {flag: --color, value: optional, negation: --no-color}
          color_words: {flag: --color-words, value: optional}
          color_moved: {flag: --color-moved, value: optional, negation: --no-color-moved}
          word_diff: {flag: --word-diff, value: optional}
          no_prefix: {flag: --no-prefix}
          break_rewrites: {flag: [-B, --break-rewrites], value: optional}
          find_renames: {flag: [-M, --find-renames], value: optional}
          find_copies: {flag: [-C, --find-copies], value: optional}
          find_copies_harder: {flag: --find-copies-harder, negation: --no-find-copies-harder}
          no_renames: {flag: --no-renames}
          rename_empty: {flag: --rename-empty, negation: --no-rename-empty}
          irreversible_delete: {flag: [-D, --irreversible-delete]}
          follow: {flag: --follow, negation: --no-follow}
          ignore_all_space: {flag: [-w, --ignore-all-space]}
          ignore_space_change: {flag: [-b, --ignore-space-change]}
          ignore_space_at_eol: {flag: --ignore-space-at-eol}
          ignore_cr_at_eol: {flag: --ignore-cr-at-eol}
          ignore_blank_lines: {flag: --ignore-blank-lines}
          ignore_submodules: {flag: --ignore-submodules, value: optional}
          submodule: {flag: --submodule, value: optional}
          minimal: {flag: --minimal, negation: --no-minimal}
          patience: {flag: --patience}
          histogram: {flag: --histogram}
          indent_heuristic: {flag: --indent-heuristic, negation: --no-indent-heuristic}
          relative: {flag: --relative, value: optional, negation: --no-relative}
          text: {flag: [-a, --text], negation: --no-text}
          swap: {flag: -R}
          exit_code: {flag: --exit-code, negation: --no-exit-code}
          quiet: {<<: *quiet, negation: --no-quiet}
          ita_invisible_in_index: {flag: --ita-invisible-in-index}
          ita_visible_in_index: {flag: --ita-visible-in-index}
          pickaxe_all: {flag: --pickaxe-all}
          pickaxe_regex: {flag: --pickaxe-regex}
          recursive: {flag: -r}
          combined: {flag: -c}
          cc: {flag: --cc}
        - &diff_values
          # log takes its own flags out of the line first, even from a value's place, and the next
          # word becomes the value. A search may begin with any other dash.
          pickaxe: &search
            flag: -S
            value: required
            last_wins: false
            dashed: true
            when:
              - unmodeled: true
                like:
                  [-q*, -L*, --*quiet, --*source, --*mailmap, --*decorat*, --, --end-of-options]
          inter_hunk_context: {flag: --inter-hunk-context, value: required}
          stat_width: {flag: --stat-width, value: required}
          stat_name_width: {flag: --stat-name-width, value: required}
          stat_graph_width: {flag: --stat-graph-width, value: required}
          stat_count: {flag: --stat-count, value: required}
          color_moved_ws: {flag: --color-moved-ws, value: required, negation: --no-color-moved-ws}
          ws_error_highlight: {flag: --ws-error-highlight, value: required}
          word_diff_regex: {flag: --word-diff-regex, value: required}
          src_prefix: {flag: --src-prefix, value: required}
          dst_prefix: {flag: --dst-prefix, value: required}
          line_prefix: {flag: --line-prefix, value: required}
          output_indicator_new: {flag: --output-indicator-new, value: required}
          output_indicator_old: {flag: --output-indicator-old, value: required}
          output_indicator_context: {flag: --output-indicator-context, value: required}
          rename_limit: {flag: -l, value: required}
          ignore_matching_lines:
            flag: [-I, --ignore-matching-lines]
            value: required
            repeated: true
            negation: --no-ignore-matching-lines
          diff_algorithm: {flag: --diff-algorithm, value: required}
          anchored: {flag: --anchored, value: required, repeated: true}
          pickaxe_grep: {<<: *search, flag: -G}
          find_object: {flag: --find-object, value: required, repeated: true}
          diff_filter: {flag: --diff-filter, value: required}
          order_file: {flag: -O, value: required}
          rotate_to: {flag: --rotate-to, value: required}
          skip_to: {flag: --skip-to, value: required}
      cached: {flag: [--cached, --staged]}
      merge_base: {flag: --merge-base}
      no_index: {flag: --no-index}
      base: {flag: [-1, --base]}
      ours: {flag: [-2, --ours]}
      theirs: {flag: [-3, --theirs]}

  # Where git takes a value only after "=", the option is `optional` here.
  rev_list:
    usage: git [global options] rev-list [options] [<revisions>...] [-- <paths>...]
    syntax: &revision_syntax {<<: *exact, clusters: false}
    options:
      <<:
        - &commit_filters
          max_count: {flag: --max-count, value: required, numeric: true}
          skip: {flag: --skip, value: required}
          since: {flag: [--since, --after], value: required}
          until: {flag: [--until, --before], value: required}
          since_as_filter: {flag: --since-as-filter, value: required}
          author: {flag: --author, value: required, repeated: true}
          committer: {flag: --committer, value: required, repeated: true}
          grep: {<<: *search, flag: --grep, repeated: true}
          all_match: {flag: --all-match}
          invert_grep: {flag: --invert-grep}
          regexp_ignore_case: {flag: [-i, --regexp-ignore-case]}
          merges: {flag: --merges}
          no_merges: {flag: --no-merges}
          first_parent: {flag: --first-parent}
          not: {flag: --not}
          all: {flag: --all}
          branches: {flag: --branches, value: optional, repeated: true}
          tags: {flag: --tags, value: optional, repeated: true}
          remotes: {flag: --remotes, value: optional, repeated: true}
          glob: {flag: --glob, value: required, repeated: true}
          exclude: {flag: --exclude, value: required, repeated: true}
          pretty: {flag: [--pretty, --format], value: optional, dashed: true}
          date: {flag: --date, value: required}
        - &revision_options
          grep_reflog: {flag: --grep-reflog, value: required, repeated: true}
          basic_regexp: {flag: --basic-regexp}
          extended_regexp: {flag: [-E, --extended-regexp]}
          fixed_strings: {flag: [-F, --fixed-strings]}
          perl_regexp: {flag: [-P, --perl-regexp]}
          min_parents: {flag: --min-parents, value: optional, negation: --no-min-parents}
          max_parents: {flag: --max-parents, value: optional, negation: --no-max-parents}
          exclude_first_parent_only: {flag: --exclude-first-parent-only}
          remove_empty: {flag: --remove-empty}
          reflog: {flag: --reflog}
          walk_reflogs: {flag: [-g, --walk-reflogs]}
          single_worktree: {flag: --single-worktree}
          ignore_missing: {flag: --ignore-missing}
          bisect: {flag: --bisect}
          stdin: {flag: --stdin}
          cherry: {flag: --cherry}
          cherry_mark: {flag: --cherry-mark}
          cherry_pick: {flag: --cherry-pick}
          left_only: {flag: --left-only}
          right_only: {flag: --right-only}
          left_right: {flag: --left-right}
          merge: {flag: --merge}
          boundary: {flag: --boundary}
          simplify_by_decoration: {flag: --simplify-by-decoration}
          simplify_merges: {flag: --simplify-merges}
          show_pulls: {flag: --show-pulls}
          full_history: {flag: --full-history}
          dense: {flag: --dense}
          sparse: {flag: --sparse}
          ancestry_path: {flag: --ancestry-path, value: optional}
          date_order: {flag: --date-order}
          author_date_order: {flag: --author-date-order}
          topo_order: {flag: --topo-order}
          reverse: {flag: --reverse}
          no_walk: {flag: --no-walk, value: optional, negation: --do-walk}
          oneline: {flag: --oneline}
          abbrev_commit: {flag: --abbrev-commit, negation: --no-abbrev-commit}
          encoding: {flag: --encoding, value: required}
          relative_date: {flag: --relative-date}
          parents: {flag: --parents}
          children: {flag: --children}
          graph: {flag: --graph, negation: --no-graph}
      max_count: &max_count {flag: [-n, --max-count], value: required, numeric: true}
      count: {flag: --count}
      objects: {flag: --objects}
      quiet: {flag: --quiet}
      timestamp: {flag: --timestamp}
      disk_usage: {flag: --disk-usage, value: optional}
      no_commit_header: {flag: --no-commit-header}

  log:
    usage: git [global options] log [options] [<revisions>...] [-- <paths>...]
    operands: *dashed_paths
    syntax: *revision_syntax
    options: &log_options
      <<: [*commit_filters, *revision_options, *diff_display, *diff_values]
      max_count: *max_count
      decorate: {flag: --decorate, value: optional, negation: --no-decorate}
      decorate_refs:
        {flag: --decorate-refs, value: required, repeated: true, negation: --no-decorate-refs}
      decorate_refs_exclude:
        flag: --decorate-refs-exclude
        value: required
        repeated: true
        negation: --no-decorate-refs-exclude
      clear_decorations: {flag: --clear-decorations}
      source: {flag: --source, negation: --no-source}
      mailmap: {flag: [--mailmap, --use-mailmap], negation: [--no-mailmap, --no-use-mailmap]}
      line_range: {flag: -L, value: required, repeated: true}
      full_diff: {flag: --full-diff}
      log_size: {flag: --log-size}
      notes: {flag: [--notes, --show-notes], value: optional, repeated: true, negation: --no-notes}
      expand_tabs: {flag: --expand-tabs, value: optional, negation: --no-expand-tabs}
      show_signature: {flag: --show-signature, negation: --no-show-signature}
      show_linear_break: {flag: --show-linear-break, value: optional}
      diff_merges: {flag: --diff-merges, value: required, negation: --no-diff-merges}
      each_parent: {flag: -m}
      remerge_diff: {flag: --remerge-diff}
      root: {flag: --root}

  show:
    usage: git [global options] show [options] [<objects>...] [-- <paths>...]
    operands: *dashed_paths
    syntax: *revision_syntax
    options: *log_options

  diff_tree:
    usage: git [global options] diff-tree [options] [<trees>...] [-- <paths>...]
    syntax: *revision_syntax
    options:
      <<: [*diff_display, *diff_values]
      no_commit_id: {flag: --no-commit-id}
      root: {flag: --root}
      each_parent: {flag: -m}
      pretty: {flag: [--pretty, --format], value: optional, dashed: true}

  diff_index:
    usage: git [global options] diff-index [options] <tree> [--] [<paths>...]
    syntax: *revision_syntax
    options:
      <<: [*diff_display, *diff_values]
      cached: {flag: --cached}

  shortlog:
    usage: git [global options] shortlog [options] [<revisions>...] [-- <paths>...]
    syntax: *exact
    unmodeled: [--no-committer, --no-numbered, --no-summary, --no-email, --no-group]
    options:
      <<: *commit_filters
      committer: {flag: [-c, --committer]}
      numbered: {flag: [-n, --numbered]}
      summary: {flag: [-s, --summary]}
      email: {flag: [-e, --email]}
      wrap: {flag: -w, value: optional}
      group: {flag: --group, value: required, repeated: true}

  reflog:
    usage: git [global options] reflog [options] [<revisions>...] [-- <paths>...]
    aliases: [reflog show]
    syntax: *revision_syntax
    options: *log_options

  reflog_delete:
    usage: git [global options] reflog delete [options] <entries>...
    adds: [discard_changes]
    options: &reflog_options
      dry_run: {flag: --dry-run, removes: [discard_changes, rewrite_history]}
      updateref: {flag: --updateref, adds: [rewrite_history]}
      rewrite: {flag: --rewrite}
      verbose: {flag: --verbose}

  reflog_expire:
    usage: git [global options] reflog expire [options] [<refs>...]
    adds: [discard_changes]
    options:
      <<: *reflog_options
      expire: {flag: --expire, value: required, negation: []}
      expire_unreachable: {flag: --expire-unreachable, value: required, negation: []}
      stale_fix: {flag: --stale-fix}
      all: {flag: --all}
      single_worktree: {flag: --single-worktree}

  grep:
    usage: git [global options] grep [options] [<pattern>] [<trees>...] [-- <paths>...]
    unmodeled: [--ext-grep]
    options:
      open_files_in_pager: {flag: [-O, --open-files-in-pager], value: optional, adds: [run_program]}
      textconv: {flag: --textconv, adds: [run_program]}
      regexp: {flag: -e, value: required, repeated: true, dashed: true}
      file: {flag: -f, value: required, repeated: true}
      and: {flag: --and, negation: []}
      or: {flag: --or}
      not: {flag: --not, negation: []}
      all_match: {flag: --all-match}
      cached: {flag: --cached}
      no_index: {flag: --no-index}
      untracked: {flag: --untracked}
      exclude_standard: {flag: --exclude-standard}
      recurse_submodules: {flag: --recurse-submodules}
      recursive: {flag: [-r, --recursive]}
      max_depth: {flag: --max-depth, value: required, negation: []}
      invert_match: {flag: [-v, --invert-match]}
      ignore_case: *ignore_case
      word_regexp: {flag: [-w, --word-regexp]}
      text: {flag: [-a, --text]}
      skip_binary: {flag: -I}
      extended_regexp: {flag: [-E, --extended-regexp]}
      basic_regexp: {flag: [-G, --basic-regexp]}
      fixed_strings: {flag: [-F, --fixed-strings]}
      perl_regexp: {flag: [-P, --perl-regexp]}
      line_number: {flag: [-n, --line-number]}
      column: {flag: --column}
      no_filename: {flag: -h}
      with_filename: {flag: -H}
      full_name: {flag: --full-name}
      files_with_matches: {flag: [-l, --files-with-matches, --name-only]}
      files_without_match: {flag: [-L, --files-without-match]}
      "null": *null
      only_matching: {flag: [-o, --only-matching]}
      count: {flag: [-c, --count]}
      max_count: {flag: [-m, --max-count], value: required}
      color: *color
      break: {flag: --break}
      heading: {flag: --heading}
      context: {flag: [-C, --context], value: required, numeric: true}
      before_context: {flag: [-B, --before-context], value: required}
      after_context: {flag: [-A, --after-context], value: required}
      show_function: {flag: [-p, --show-function]}
      function_context: {flag: [-W, --function-context]}
      threads: {flag: --threads, value: required}
      quiet: *quiet
    operands:
      pattern: {unless: [regexp, file]}
      paths: {dashed: true}

  blame:
    usage: git [global options] blame [options] [<revisions>...] [--] <file>
    syntax: *unabbreviated
    options:
      line_range: {flag: -L, value: required, repeated: true}
      ignore_whitespace: {flag: -w}
      find_moves: {flag: -M, value: optional}
      find_copies: {flag: -C, value: optional}
      ignore_rev: {flag: --ignore-rev, value: required, repeated: true}
      ignore_revs_file: {flag: --ignore-revs-file, value: required, repeated: true}
      revs_file: {flag: -S, value: required}
      contents: {flag: --contents, value: required}
      incremental: {flag: --incremental}
      porcelain: {flag: [-p, --porcelain]}
      line_porcelain: {flag: --line-porcelain}
      blank_boundary: {flag: -b}
      root: {flag: --root}
      show_stats: {flag: --show-stats}
      score_debug: {flag: --score-debug}
      progress: *progress
      show_name: {flag: [-f, --show-name]}
      show_number: {flag: [-n, --show-number]}
      show_email: {flag: [-e, --show-email]}
      annotate: {flag: -c}
      raw_time: {flag: -t}
      long_hash: {flag: -l}
      no_author: {flag: -s}
      color_lines: {flag: --color-lines}
      color_by_age: {flag: --color-by-age}
      minimal: {flag: --minimal}
      abbrev: *abbrev
      date: {flag: --date, value: required, negation: []}
      since: {flag: --since, value: required, negation: []}
      reverse: {flag: --reverse, negation: []}
      first_parent: {flag: --first-parent, negation: []}

  describe:
    usage: git [global options] describe [options] [<commits>...]
    options:
      contains: {flag: --contains}
      debug: {flag: --debug}
      all: {flag: --all}
      tags: {flag: --tags}
      long: {flag: --long}
      first_parent: {flag: --first-parent}
      abbrev: *abbrev
      exact_match: {flag: --exact-match}
      candidates: {flag: --candidates, value: required}
      match: {flag: --match, value: required, repeated: true}
      exclude: {flag: --exclude, value: required, repeated: true}
      always: {flag: --always}
      dirty: {flag: --dirty, value: optional, dashed: true}
      broken: {flag: --broken, value: optional, dashed: true}

  cherry:
    usage: git [global options] cherry [options] [<upstream> [<head> [<limit>]]]
    options:
      verbose: *verbose
      abbrev: *abbrev

  format_patch:
    usage: git [global options] format-patch [options] [<revisions>...] [-- <paths>...]
    files: [output_directory, chdir]
    syntax: *unabbreviated
    adds: [write_file]
    unmodeled:
      [--output, --numbered-files, --suffix, --start-number, --filename-max-length, --add-header,
       --cover-from-description, --ignore-if-in-upstream, --from, --in-reply-to, --attach,
       --inline, --thread, --signature-file, --interdiff, --range-diff, --creation-factor,
       --force-in-body-from]
    options:
      stdout: {flag: --stdout, removes: [write_file]}
      output_directory: {flag: [-o, --output-directory], value: required, negation: []}
      max_count: {flag: --max-count, value: optional, numeric: true, negation: []}
      numbered: {flag: [-n, --numbered], negation: [-N, --no-numbered]}
      signoff: *signoff
      cover_letter: {flag: --cover-letter}
      reroll_count: {flag: [-v, --reroll-count], value: required}
      rfc: {flag: --rfc, negation: []}
      subject_prefix: {flag: --subject-prefix, value: required, negation: []}
      keep_subject: {flag: [-k, --keep-subject], negation: []}
      no_binary: {flag: --no-binary}
      no_stat: {flag: [-p, --no-stat], negation: []}
      zero_commit: {flag: --zero-commit}
      to: {flag: --to, value: required, repeated: true}
      cc: {flag: --cc, value: required, repeated: true}
      signature: {flag: --signature, value: required}
      base: {flag: --base, value: required}
      root: {flag: --root, negation: []}
      quiet: *quiet
      progress: *progress

  archive:
    usage: git [global options] archive [options] [<tree> [<paths>...]]
    reads: [git_remotes]
    # git looks for --output, --remote and --exec first, even among other options' values.
    syntax: *unabbreviated
    options:
      output: {flag: [-o, --output], value: required, adds: [write_file], files: [output, chdir]}
      remote: {flag: --remote, value: required, adds: [network], when: [*address]}
      exec: {flag: --exec, value: required, when: [{with: [remote], adds: [run_program]}]}
      format: {flag: --format, value: required, repeated: true}
      prefix: {flag: --prefix, value: required, repeated: true}
      add_file: {flag: --add-file, value: required, repeated: true}
      add_virtual_file: {flag: --add-virtual-file, value: required, repeated: true}
      worktree_attributes: {flag: --worktree-attributes}
      verbose: *verbose
      list: {flag: [-l, --list]}

  # ---- Stashes

  stash:
    usage: git [global options] stash [options] [-- <paths>...]
    stores: [git_refs]
    operands: *dashed_paths
    options: &stash_push_options
      <<:
        - *pathspec_file
        - &stash_save_options
          help: *help
          keep_index: {flag: [-k, --keep-index]}
          staged: {flag: [-S, --staged]}
          patch: *patch
          quiet: *quiet
          include_untracked: &include_untracked {flag: [-u, --include-untracked]}
          all: {flag: [-a, --all]}
          message: {flag: [-m, --message], value: required, dashed: true}

  stash_push:
    usage: git [global options] stash push [options] [<paths>...]
    stores: [git_refs]
    operands: *dashed_paths
    options: *stash_push_options

  stash_save:
    usage: git [global options] stash save [options] [<words>...]
    stores: [git_refs]
    options: *stash_save_options

  stash_list:
    usage: git [global options] stash list [options]
    syntax: *revision_syntax
    options: *log_options

  stash_show:
    usage: git [global options] stash show [options] [<stash>]
    syntax: *exact
    options:
      # Here a value in a word of its own would be taken for the stash.
      <<: *diff_display
      include_untracked: {<<: *include_untracked, negation: --no-include-untracked}
      only_untracked: {flag: --only-untracked}
      patch: *patch

  stash_apply:
    usage: git [global options] stash apply [options] [<stash>]
    options: &stash_apply_options
      quiet: *quiet
      index: {flag: --index}

  stash_pop:
    usage: git [global options] stash pop [options] [<stash>]
    options: *stash_apply_options

  stash_branch:
    usage: git [global options] stash branch <branch> [<stash>]
    stores: [git_refs]
    reads: [ignore_rules]

  stash_drop:
    usage: git [global options] stash drop [options] [<stash>]
    adds: [discard_changes]
    options:
      help: *help
      quiet: *quiet

  stash_clear:
    usage: git [global options] stash clear
    adds: [discard_changes]

  # ---- Worktrees, submodules and bisection

  worktree_add:
    usage: git [global options] worktree add [options] <path> [<commit>]
    files: [path, chdir]
    stores: [git_remotes, git_refs]
    adds: [write_file]
    options:
      create: {flag: -b, value: required}
      force_create: {flag: -B, value: required, adds: [rewrite_history]}
      force: *force
      detach: {flag: [-d, --detach], stores: [detached_head]}
      no_checkout: {flag: --no-checkout}
      lock: {flag: --lock}
      reason: &reason {flag: --reason, value: required}
      quiet: *quiet
      track: {flag: --track}
      guess_remote: {flag: --guess-remote}
    operands:
      commit: {when: [{without: [create, force_create], stores: [detached_head]}]}
      # The last part of the path becomes the name of a branch, and git branch reads it as a flag.
      path: {when: [{like: "*/-*", without: [create, force_create, detach], unmodeled: true}]}

  worktree_list:
    usage: git [global options] worktree list [options]
    options:
      porcelain: {flag: --porcelain}
      verbose: *verbose
      expire: &expire {flag: --expire, value: required}
      "null": {flag: -z}

  worktree_remove:
    usage: git [global options] worktree remove [options] <worktree>
    files: [worktree, chdir]
    reads: [ignore_rules, detached_head]
    adds: [delete_file]
    operands:
      # It asks git status whether there is unsaved work, and many settings can hide some.
      worktree:
        when: &hidden_work [{with: [exec_path, config, config_env], adds: [discard_changes]}]
    options:
      force: *force_discards

  worktree_move:
    usage: git [global options] worktree move [options] <worktree> <path>
    files: [worktree, path, chdir]
    stores: [git_remotes]
    adds: [write_file, delete_file]
    options:
      force: *force

  worktree_prune:
    usage: git [global options] worktree prune [options]
    options:
      dry_run: {flag: [-n, --dry-run]}
      verbose: *verbose
      expire: *expire

  worktree_lock:
    usage: git [global options] worktree lock [options] <worktree>
    options:
      reason: *reason

  worktree_unlock:
    usage: git [global options] worktree unlock <worktree>

  # submodule and bisect are shell scripts, which match their options exactly.
  submodule:
    usage: git [global options] submodule

  submodule_status:
    usage: git [global options] submodule status [options] [<paths>...]
    syntax: *whole_words
    options_first: true
    options:
      quiet: *quiet
      cached: {flag: --cached}
      recursive: &recursive {flag: --recursive}

  submodule_init:
    usage: git [global options] submodule init [<paths>...]
    stores: [git_remotes]

  submodule_sync:
    usage: git [global options] submodule sync [options] [<paths>...]
    stores: [git_remotes]
    syntax: *whole_words
    options_first: true
    options:
      quiet: *quiet
      recursive: *recursive

  submodule_add:
    usage: git [global options] submodule add [options] <repository> [<path>]
    files: [path, chdir]
    stores: [git_remotes]
    syntax: *whole_words
    adds: [network, write_file]
    options:
      quiet: *quiet
      branch: *branch
      force: *force
      name: {flag: --name, value: required}
      reference: *reference
      depth: *depth
    operands:
      repository: *address

  submodule_update:
    usage: git [global options] submodule update [options] [<paths>...]
    stores: [detached_head]
    reads: [git_remotes, stdin, ignore_rules]
    syntax: *whole_words
    adds: [network]
    options:
      force: *force_discards
      rebase: {flag: [-r, --rebase], adds: [rewrite_history]}
      merge: {flag: [-m, --merge]}
      checkout: {flag: --checkout}
      init: {flag: [-i, --init]}
      remote: {flag: --remote}
      no_fetch: {flag: [-N, --no-fetch]}
      recursive: *recursive
      quiet: *quiet
      progress: *progress
      depth: *depth
      # The script leaves these two unquoted, so a blank starts a further flag.
      jobs: {<<: *jobs, when: &one_word [{like: ["* *", "*\t*", "*\n*"], unmodeled: true}]}
      filter: {<<: *filter, when: *one_word}
      reference: *reference
      single_branch: {flag: --single-branch, negation: --no-single-branch}
      recommend_shallow: {flag: --recommend-shallow, negation: --no-recommend-shallow}

  submodule_deinit:
    usage: git [global options] submodule deinit [options] [<paths>...]
    files: [paths, chdir]
    reads: [ignore_rules]
    syntax: *whole_words
    adds: [delete_file]
    options:
      force: *force_discards
      quiet: *quiet
      all: {flag: --all, when: *hidden_work}
    operands:
      paths: {when: *hidden_work}

  submodule_foreach:
    usage: git [global options] submodule foreach [options] <command>...
    syntax: *whole_words
    adds: [run_program]
    options:
      quiet: *quiet
      recursive: *recursive
    operands:
      command: {rest: true, dashed: true}

  bisect_start:
    usage: git [global options] bisect start [options] [<commits>...] [-- <paths>...]
    stores: [git_refs, detached_head]
    reads: [ignore_rules]
    syntax: *whole_words
    options:
      no_checkout: {flag: --no-checkout}
      first_parent: {flag: --first-parent}

  bisect_good:
    usage: git [global options] bisect good [<commits>...]
    stores: [git_refs, detached_head]
    reads: [ignore_rules]

  bisect_bad:
    usage: git [global options] bisect bad [<commit>]
    stores: [git_refs, detached_head]
    reads: [ignore_rules]

  bisect_skip:
    usage: git [global options] bisect skip [<commits>...]
    stores: [git_refs, detached_head]
    reads: [ignore_rules]

  bisect_log:
    usage: git [global options] bisect log

  bisect_reset:
    usage: git [global options] bisect reset [<commit>]
    stores: [git_refs, detached_head]
    reads: [ignore_rules]

  bisect_run:
    usage: git [global options] bisect run <command>...
    adds: [run_program]
    operands:
      command: {rest: true, dashed: true}

  # ---- Configuration and upkeep

  config:
    usage: git [global options] config [options] [<name> [<value> [<value_pattern>]]]
    options_first: true
    options:
      help: *help
      # A change counts as write_file when it goes to a file outside the repository's own.
      file:
        flag: [-f, --file]
        value: required
        when:
          - &changes_file
            with: [value, unset, unset_all, rename_section, remove_section, edit]
            without: &queries [get, get_all, get_regexp, get_urlmatch, get_color, get_colorbool]
            adds: [write_file]
      global: {flag: --global, when: &changes_own [{<<: *changes_file, files: []}]}
      system: {flag: --system, when: *changes_own}
      local: {flag: --local}
      worktree: {flag: --worktree}
      blob: {flag: --blob, value: required}
      get: {flag: --get}
      get_all: {flag: --get-all}
      get_regexp: {flag: --get-regexp}
      get_urlmatch: {flag: --get-urlmatch}
      get_color: {flag: --get-color}
      get_colorbool: {flag: --get-colorbool}
      list: {flag: [-l, --list]}
      add: {flag: --add}
      replace_all: {flag: --replace-all}
      unset: {flag: --unset}
      unset_all: {flag: --unset-all}
      rename_section: {flag: --rename-section, when: [{with: [value], unmodeled: true}]}
      remove_section: {flag: --remove-section}
      edit: {flag: [-e, --edit], stores: [git_settings], reads: [stdin]}
      fixed_value: {flag: --fixed-value}
      type: {flag: [-t, --type], value: required}
      bool: {flag: --bool, negation: []}
      int: {flag: --int, negation: []}
      bool_or_int: {flag: --bool-or-int, negation: []}
      bool_or_str: {flag: --bool-or-str, negation: []}
      path: {flag: --path, negation: []}
      expiry_date: {flag: --expiry-date, negation: []}
      "null": *null
      name_only: {flag: --name-only}
      includes: {flag: --includes}
      show_origin: {flag: --show-origin}
      show_scope: {flag: --show-scope}
      default: {flag: --default, value: required}
    operands:
      # A stored setting has the effects that it gives to later lines.
      name:
        case: insensitive
        when:
          - <<: *unknown_key
            with: [value]
            without: &stores_nothing
              [get, get_all, get_regexp, get_urlmatch, get_color, get_colorbool, unset, unset_all]
          # The patterns for -c would take the "=" of a subsection for the end of the key.
          - {like: "*=*", with: [value], without: *stores_nothing, unmodeled: true}
          - {<<: *program_key, with: [value], without: *stores_nothing}
          # Only these are known to change nothing but what later commands print or record.
          - not_like: [user.name, user.email, color.*, advice.*, init.defaultBranch, core.quotePath]
            with: [value, unset, unset_all, remove_section]
            without: *queries
            stores: [git_settings]
          - {like: [core.hooksPath, core, init.templateDir],
             with: [value, unset, unset_all, remove_section], without: *queries, adds: [skip_hooks]}
          - {like: pull.rebase, with: [value], without: *stores_nothing, adds: [rewrite_history]}
          - like: [branch.*, remote.*]
            not_like:
              [branch.*.description, branch.*.merge, branch.*.pushRemote, branch.*.remote,
               branch.sort, remote.*.pushurl, remote.*.url, remote.pushDefault]
            with: [value]
            without: *stores_nothing
            unmodeled: true
      value:
        dashed: true
        when:
          - {<<: *address, without: *stores_nothing}
          - {like: "false", removes: [rewrite_history]}

  gc:
    usage: git [global options] gc [options]
    reads: [git_refs]
    options:
      help: *help
      # A date of the line's choosing ends the grace period of unreachable commits.
      prune: {flag: --prune, value: optional, not_like: ["", never], adds: [discard_changes]}
      quiet: *quiet
      cruft: {flag: --cruft}
      aggressive: {flag: --aggressive}
      auto: {flag: --auto}
      force: {flag: --force}
      keep_largest_pack: {flag: --keep-largest-pack}

  fsck:
    usage: git [global options] fsck [options] [<objects>...]
    options:
      verbose: *verbose
      unreachable: {flag: --unreachable}
      dangling: {flag: --dangling}
      tags: {flag: --tags}
      root: {flag: --root}
      cache: {flag: --cache}
      reflogs: {flag: --reflogs}
      full: {flag: --full}
      connectivity_only: {flag: --connectivity-only}
      strict: {flag: --strict}
      lost_found: {flag: --lost-found}
      progress: *progress
      name_objects: {flag: --name-objects}

  count_objects:
    usage: git [global options] count-objects [options]
    options:
      verbose: *verbose
      human_readable: {flag: [-H, --human-readable]}

  # ---- Plumbing

  rev_parse:
    usage: git [global options] rev-parse [options] [<revisions>...] [-- <paths>...]
    syntax: *whole_words
    unmodeled: [--parseopt, --sq-quote]
    options:
      verify: {flag: --verify}
      quiet: *quiet
      short: {flag: --short, value: optional}
      abbrev_ref: {flag: --abbrev-ref, value: optional}
      symbolic: {flag: --symbolic}
      symbolic_full_name: {flag: --symbolic-full-name}
      default: {flag: --default, value: required}
      prefix: {flag: --prefix, value: required}
      revs_only: {flag: --revs-only}
      no_revs: {flag: --no-revs}
      flags: {flag: --flags}
      no_flags: {flag: --no-flags}
      sq: {flag: --sq}
      not: {flag: --not}
      all: {flag: --all}
      branches: {flag: --branches, value: optional, repeated: true}
      tags: {flag: --tags, value: optional, repeated: true}
      remotes: {flag: --remotes, value: optional, repeated: true}
      path_format: {flag: --path-format, value: optional}
      show_git_dir: {flag: --git-dir}
      absolute_git_dir: {flag: --absolute-git-dir}
      git_common_dir: {flag: --git-common-dir}
      git_path: {flag: --git-path, value: required, repeated: true}
      resolve_git_dir: {flag: --resolve-git-dir, value: required}
      local_env_vars: {flag: --local-env-vars}
      show_toplevel: {flag: --show-toplevel}
      show_prefix: {flag: --show-prefix}
      show_cdup: {flag: --show-cdup}
      show_superproject_working_tree: {flag: --show-superproject-working-tree}
      show_object_format: {flag: --show-object-format, value: optional}
      is_inside_git_dir: {flag: --is-inside-git-dir}
      is_inside_work_tree: {flag: --is-inside-work-tree}
      is_bare_repository: {flag: --is-bare-repository}
      is_shallow_repository: {flag: --is-shallow-repository}

  ls_files:
    usage: git [global options] ls-files [options] [<paths>...]
    operands: *dashed_paths
    options:
      cached: {flag: [-c, --cached]}
      deleted: {flag: [-d, --deleted]}
      modified: {flag: [-m, --modified]}
      others: {flag: [-o, --others]}
      ignored: {flag: [-i, --ignored]}
      stage: {flag: [-s, --stage]}
      killed: {flag: [-k, --killed]}
      unmerged: {flag: [-u, --unmerged]}
      resolve_undo: {flag: --resolve-undo}
      directory: {flag: --directory}
      empty_directory: {flag: --empty-directory}
      exclude: {flag: [-x, --exclude], value: required, repeated: true, negation: []}
      exclude_from: {flag: [-X, --exclude-from], value: required, repeated: true, negation: []}
      exclude_per_directory: {flag: --exclude-per-directory, value: required}
      exclude_standard: {flag: --exclude-standard, negation: []}
      "null": {flag: -z}
      show_tags: {flag: -t}
      show_assumed: {flag: -v}
      show_monitored: {flag: -f}
      eol: {flag: --eol}
      full_name: {flag: --full-name, negation: []}
      recurse_submodules: {flag: --recurse-submodules}
      error_unmatch: {flag: --error-unmatch}
      with_tree: {flag: --with-tree, value: required}
      abbrev: *abbrev
      debug: {flag: --debug}
      deduplicate: {flag: --deduplicate}
      sparse: {flag: --sparse}
      format: {<<: *format, negation: []}

  ls_tree:
    usage: git [global options] ls-tree [options] <tree> [<paths>...]
    options:
      trees_only: {flag: -d}
      recursive: {flag: -r}
      show_trees: {flag: -t}
      "null": {flag: -z}
      long: {flag: [-l, --long], negation: []}
      name_only: {flag: --name-only, negation: []}
      name_status: {flag: --name-status, negation: []}
      object_only: {flag: --object-only, negation: []}
      full_name: {flag: --full-name}
      full_tree: {flag: --full-tree}
      format: {<<: *format, negation: []}
      abbrev: *abbrev

  cat_file:
    usage: git [global options] cat-file [options] [<type>] [<object>]
    options:
      textconv: {flag: --textconv, negation: [], adds: [run_program]}
      filters: {flag: --filters, negation: [], adds: [run_program]}
      exists: {flag: -e}
      pretty: {flag: -p}
      show_type: {flag: -t}
      show_size: {flag: -s}
      allow_unknown_type: {flag: --allow-unknown-type}
      mailmap: {flag: [--mailmap, --use-mailmap]}
      batch: {flag: --batch, value: optional, negation: []}
      batch_check: {flag: --batch-check, value: optional, negation: []}
      batch_command: {flag: --batch-command, value: optional, negation: []}
      batch_all_objects: {flag: --batch-all-objects, negation: []}
      "null": {flag: -z}
      buffer: {flag: --buffer}
      follow_symlinks: {flag: --follow-symlinks}
      unordered: {flag: --unordered}
      path: {flag: --path, value: required}
    operands:
      type: {unless: [exists, pretty, show_type, show_size, textconv, filters]}

  merge_base:
    usage: git [global options] merge-base [options] <commits>...
    options:
      all: {flag: [-a, --all]}
      octopus: {flag: --octopus, negation: []}
      independent: {flag: --independent, negation: []}
      is_ancestor: {flag: --is-ancestor, negation: []}
      fork_point: {flag: --fork-point, negation: []}

  name_rev:
    usage: git [global options] name-rev [options] [<commits>...]
    unmodeled: [--stdin, --peel-tag]
    options:
      name_only: {flag: --name-only}
      tags: {flag: --tags}
      refs: {flag: --refs, value: required, repeated: true}
      exclude: {flag: --exclude, value: required, repeated: true}
      all: {flag: --all}
      annotate_stdin: {flag: --annotate-stdin}
      undefined: {flag: --undefined}
      always: {flag: --always}

  show_ref:
    usage: git [global options] show-ref [options] [<patterns>...]
    options:
      tags: {flag: --tags}
      heads: {flag: --heads}
      head: {flag: --head}
      verify: {flag: --verify}
      dereference: {flag: [-d, --dereference]}
      hash: {flag: [-s, --hash], value: optional}
      abbrev: *abbrev
      quiet: *quiet
      exclude_existing: {flag: --exclude-existing, value: optional, negation: []}

  for_each_ref:
    usage: git [global options] for-each-ref [options] [<patterns>...]
    options:
      <<: *ref_filters
      count: {flag: --count, value: required}
      ignore_case: {flag: --ignore-case}
      shell: {flag: [-s, --shell]}
      perl: {flag: [-p, --perl]}
      python: {flag: --python}
      tcl: {flag: --tcl}

  symbolic_ref:
    usage: git [global options] symbolic-ref [options] <name> [<target>]
    options:
      quiet: *quiet
      delete: {flag: [-d, --delete]}
      short: {flag: --short}
      recurse: {flag: --recurse}
      reason: {flag: -m, value: required}
    operands:
      name:
        when:
          - {with: [target, delete], stores: [git_settings]}
          - {not_like: [HEAD, refs/remotes/origin/HEAD], with: [target], adds: [rewrite_history]}
          # git takes any other name for a path.
          - {not_like: &ref_names [HEAD, ORIG_HEAD, refs/*], with: [target, delete], unmodeled: true}
          - {like: ["*..*", "*//*", "*/./*", refs/stash], with: [target, delete], unmodeled: true}

  update_ref:
    usage: git [global options] update-ref [options] [<ref> [<new> [<old>]]]
    stores: [git_settings]
    adds: [rewrite_history]
    unmodeled: [--stdin, -z]
    options:
      delete: {flag: -d}
      reason: {flag: -m, value: required}
      no_deref: {flag: --no-deref}
      create_reflog: {flag: --create-reflog}
    operands:
      ref:
        like: refs/stash
        adds: [discard_changes]
        when:
          - {not_like: *ref_names, unmodeled: true}
          - {like: HEAD, with: [delete], adds: [delete_file]}  # Without it, a folder is no repository.
      new: {unless: [delete]}

  check_ignore:
    usage: git [global options] check-ignore [options] [<paths>...]
    operands: *dashed_paths
    options:
      quiet: *quiet
      verbose: *verbose
      stdin: {flag: --stdin}
      "null": {flag: -z}
      non_matching: {flag: [-n, --non-matching]}
      no_index: {flag: --no-index}
