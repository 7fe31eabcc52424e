# Golden cases for git 2.39.5. They are model-labelled: each expectation was worked out
# from the tool's manual and help, not taken from the parser.
case:
  # Global options
  - argv: [git, --version]
    action: about
    fields: {version: true}
  - argv: [git, version]
    action: version
  - argv: [git, -C, repo, -C, sub, status]
    action: status
    fields: {chdir: [repo, sub]}
  - argv: [git, --git-dir=.git, --work-tree, ., status, -sb]
    action: status
    fields: {git_dir: .git, work_tree: ., short: true, branch: true}
  - argv: [git, --no-pager, log, "-1"]
    action: log
    fields: {no_pager: true, max_count: "1"}
  - argv: [git, -p, -P, diff]
    action: diff
    fields: {no_pager: true}
  - argv: [git, --no-pag, log]
    action: unmodeled
    note: Global options are never abbreviated.
  - argv: [git, status, -C, repo]
    action: unmodeled
    note: Global options stand before the command.
  - argv: [git, co, main]
    action: unmodeled
    note: An alias is not on the line.
  - argv: [git, -c, user.name=Ada, -c, color.ui=always, commit, -m, x]
    action: commit
    fields: {config: [user.name=Ada, color.ui=always], message: [x]}
  - argv: [git, -c, core.pager=less, log]
    action: log
    fields: {config: [core.pager=less]}
    effects: [run_program]
  - argv: [git, -c, core.pager=cat, log]
    action: log
    fields: {config: [core.pager=cat]}
  - argv: [git, -c, CORE.SSHCOMMAND=./ssh, -c, user.name=Ada, fetch]
    action: fetch
    fields: {config: [CORE.SSHCOMMAND=./ssh, user.name=Ada]}
    effects: [network, run_program]
  - argv: [git, -c, "alias.st=!date", status]
    action: status
    fields: {config: ["alias.st=!date"]}
    effects: [run_program]
  - argv: [git, -c, core.hooksPath=/dev/null, commit, -m, x]
    action: commit
    fields: {config: [core.hooksPath=/dev/null], message: [x]}
    effects: [skip_hooks]
  - argv: [git, -c, core.hooksPath=hooks, commit, -m, x]
    action: commit
    fields: {config: [core.hooksPath=hooks], message: [x]}
    effects: [run_program, skip_hooks]
  - argv: [git, -c, remote.origin.mirror, push]
    action: unmodeled
    note: The key turns a plain push into a mirror.
  - argv: [git, -c, clean.requireForce=false, clean]
    action: unmodeled
  - argv: [git, -c, include.path=extra, status]
    action: unmodeled
  - argv: [git, -c, pull.rebase=false, pull]
    action: pull
    fields: {config: [pull.rebase=false]}
    effects: [network]
  - argv: [git, --config-env=core.editor=ED, commit]
    action: commit
    fields: {config_env: [core.editor=ED]}
    effects: [run_program]
  - argv: [git, --exec-path=/opt/git, status]
    action: status
    fields: {exec_path: /opt/git}
    effects: [run_program]

  # push
  - argv: [git, push]
    action: push
    effects: [network]
  - argv: [git, push, -f, origin]
    action: push
    fields: {force: true, remote: origin}
    effects: [force_push, network]
  - argv: [git, push, -uf, origin, main]
    action: push
    fields: {force: true, set_upstream: true, remote: origin, refspecs: [main]}
    effects: [force_push, network]
  - argv: [git, push, origin, main, --force]
    action: push
    fields: {force: true, remote: origin, refspecs: [main]}
    effects: [force_push, network]
  - argv: [git, push, --force, --no-force, origin]
    action: push
    fields: {remote: origin}
    effects: [network]
  - argv: [git, push, --no-force, --force]
    action: push
    fields: {force: true}
    effects: [force_push, network]
  - argv: [git, push, --forc]
    action: unmodeled
    note: Three flags begin this way.
  - argv: [git, push, --force-w, origin, main]
    action: push
    fields: {force_with_lease: [""], remote: origin, refspecs: [main]}
    effects: [force_push, network]
  - argv: [git, push, "--force-with-lease=main:abc123", origin]
    action: push
    fields: {force_with_lease: ["main:abc123"], remote: origin}
    effects: [force_push, network]
  - argv: [git, push, --force-if-includes]
    action: push
    fields: {force_if_includes: true}
    effects: [network]
  - argv: [git, push, origin, +main]
    action: push
    fields: {remote: origin, refspecs: [+main]}
    effects: [force_push, network]
  - argv: [git, push, origin, --, "+HEAD:main", topic]
    action: push
    fields: {remote: origin, refspecs: ["+HEAD:main", topic]}
    effects: [force_push, network]
  - argv: [git, push, origin, ":topic"]
    action: push
    fields: {remote: origin, refspecs: [":topic"]}
    effects: [delete_remote_ref, network]
  - argv: [git, push, origin, ":"]
    action: push
    fields: {remote: origin, refspecs: [":"]}
    effects: [network]
    note: A lone colon pushes the matching branches.
  - argv: [git, push, origin, "+:"]
    action: push
    fields: {remote: origin, refspecs: ["+:"]}
    effects: [force_push, network]
  - argv: [git, push, origin, "0000000000000000000000000000000000000000:refs/heads/topic"]
    action: push
    fields: {remote: origin,
             refspecs: ["0000000000000000000000000000000000000000:refs/heads/topic"]}
    effects: [delete_remote_ref, network]
  - argv: [git, push, origin, --del, topic]
    action: push
    fields: {delete: true, remote: origin, refspecs: [topic]}
    effects: [delete_remote_ref, network]
  - argv: [git, push, -d, origin, a, b]
    action: push
    fields: {delete: true, remote: origin, refspecs: [a, b]}
    effects: [delete_remote_ref, network]
  - argv: [git, push, --mirror, backup]
    action: push
    fields: {mirror: true, remote: backup}
    effects: [delete_remote_ref, force_push, network]
  - argv: [git, push, --prune, origin, "refs/heads/*"]
    action: push
    fields: {prune: true, remote: origin, refspecs: ["refs/heads/*"]}
    effects: [delete_remote_ref, network]
  - argv: [git, push, -nf]
    action: push
    fields: {dry_run: true, force: true}
    effects: [network]
  - argv: [git, push, --dry-run, --no-dry-run, -f]
    action: push
    fields: {force: true}
    effects: [force_push, network]
  - argv: [git, push, -n, --no-verify]
    action: push
    fields: {dry_run: true, no_verify: true}
    effects: [network, skip_hooks]
  - argv: [git, push, --no-verify, --verify]
    action: push
    effects: [network]
  - argv: [git, push, --no-veri]
    action: push
    fields: {no_verify: true}
    effects: [network, skip_hooks]
  - argv: [git, push, --no-ver]
    action: unmodeled
    note: This could be --no-verbose.
  - argv: [git, push, -o, -f, origin]
    action: push
    fields: {push_option: [-f], remote: origin}
    effects: [network]
  - argv: [git, push, -o=ci.skip]
    action: push
    fields: {push_option: ["=ci.skip"]}
    effects: [network]
  - argv: [git, push, --exec=./receive, origin]
    action: push
    fields: {receive_pack: ./receive, remote: origin}
    effects: [network, run_program]
  - argv: [git, push, "ext::./tunnel %S", main]
    action: push
    fields: {remote: "ext::./tunnel %S", refspecs: [main]}
    effects: [network, run_program]
  - argv: [git, push, --tags, -vv]
    action: push
    fields: {tags: true, verbose: 2}
    effects: [network]
  - argv: [git, push, -f, --help]
    action: push
    fields: {force: true, help: true}
  - argv: [git, push, --force=yes]
    action: unmodeled
  - argv: [git, push, --repo]
    action: unmodeled

  # fetch, pull, clone and remotes
  - argv: [git, fetch, --all, -p]
    action: fetch
    fields: {all: true, prune: true}
    effects: [network]
  - argv: [git, fetch, --depth, "1", origin, main]
    action: fetch
    fields: {depth: "1", remote: origin, refspecs: [main]}
    effects: [network]
  - argv: [git, fetch, origin, "main:main"]
    action: fetch
    fields: {remote: origin, refspecs: ["main:main"]}
    effects: [network]
  - argv: [git, fetch, origin, "+main:main"]
    action: fetch
    fields: {remote: origin, refspecs: ["+main:main"]}
    effects: [network, rewrite_history]
  - argv: [git, fetch, -f, origin, "main:topic"]
    action: fetch
    fields: {force: true, remote: origin, refspecs: ["main:topic"]}
    effects: [network, rewrite_history]
  - argv: [git, fetch, --dry-run, origin, "+main:topic"]
    action: fetch
    fields: {dry_run: true, remote: origin, refspecs: ["+main:topic"]}
    effects: [network]
  - argv: [git, fetch, origin, "+refs/heads/*:refs/remotes/origin/*"]
    action: fetch
    fields: {remote: origin, refspecs: ["+refs/heads/*:refs/remotes/origin/*"]}
    effects: [network]
  - argv: [git, fetch, -n, origin, "+main:topic"]
    action: fetch
    fields: {no_tags: true, remote: origin, refspecs: ["+main:topic"]}
    effects: [network, rewrite_history]
    note: Here -n is no dry run.
  - argv: [git, fetch, --upload-pack, ./serve]
    action: fetch
    fields: {upload_pack: ./serve}
    effects: [network, run_program]
  - argv: [git, fetch, --stdin]
    action: unmodeled
  - argv: [git, pull, --ff-only]
    action: pull
    fields: {ff_only: true}
    effects: [network]
  - argv: [git, pull, --rebase, origin, main]
    action: pull
    fields: {rebase: "", remote: origin, refspecs: [main]}
    effects: [network, rewrite_history]
  - argv: [git, pull, --rebase=false]
    action: pull
    fields: {rebase: "false"}
    effects: [network]
  - argv: [git, pull, -r, --no-rebase]
    action: pull
    effects: [network]
  - argv: [git, pull, --no-verify, --no-edit]
    action: pull
    fields: {no_verify: true, no_edit: true}
    effects: [network, skip_hooks]
  - argv: [git, clone, --depth=1, -b, v2, "https://example.com/a.git", a]
    action: clone
    fields: {depth: "1", branch: v2, repository: "https://example.com/a.git", directory: a}
    effects: [network, write_file]
  - argv: [git, clone, --recursive, ../a]
    action: clone
    fields: {recurse_submodules: [""], repository: ../a}
    effects: [network, write_file]
  - argv: [git, clone, -u, ./serve, ../a]
    action: clone
    fields: {upload_pack: ./serve, repository: ../a}
    effects: [network, run_program, write_file]
  - argv: [git, clone, -c, core.fsmonitor=./watch, ../a]
    action: clone
    fields: {clone_config: [core.fsmonitor=./watch], repository: ../a}
    effects: [network, run_program, write_file]
  - argv: [git, clone]
    action: unmodeled
  - argv: [git, init, -b, main, app]
    action: init
    fields: {initial_branch: main, directory: app}
    effects: [write_file]
  - argv: [git, ls-remote, --heads, origin]
    action: ls_remote
    fields: {heads: true, remote: origin}
    effects: [network]
  - argv: [git, ls-remote, --get-url]
    action: ls_remote
    fields: {get_url: true}
  - argv: [git, ls-remote, origin, --get-url]
    action: ls_remote
    fields: {remote: origin, patterns: [--get-url]}
    effects: [network]
    note: Options end at the remote.
  - argv: [git, remote, -v]
    action: remote
    fields: {verbose: 1}
  - argv: [git, remote, add, upstream, ../a]
    action: remote_add
    fields: {name: upstream, url: ../a}
  - argv: [git, remote, add, -f, upstream, ../a]
    action: remote_add
    fields: {fetch: true, name: upstream, url: ../a}
    effects: [network]
  - argv: [git, remote, rm, upstream]
    action: remote_remove
    fields: {name: upstream}
  - argv: [git, remote, set-url, --push, origin, ../b]
    action: remote_set_url
    fields: {push: true, name: origin, url: ../b}
  - argv: [git, remote, show, origin]
    action: remote_show
    fields: {names: [origin]}
    effects: [network]
  - argv: [git, remote, show, -n, origin]
    action: remote_show
    fields: {no_query: true, names: [origin]}
  - argv: [git, remote, prune, origin]
    action: remote_prune
    fields: {names: [origin]}
    effects: [network]

  # commit
  - argv: [git, commit, -am, "Fix the build"]
    action: commit
    fields: {all: true, message: ["Fix the build"]}
  - argv: [git, commit, -m, Subject, -m, Body]
    action: commit
    fields: {message: [Subject, Body]}
  - argv: [git, commit, -m, --amend]
    action: commit
    fields: {message: [--amend]}
  - argv: [git, commit, -mn]
    action: commit
    fields: {message: ["n"]}
  - argv: [git, commit, -nm, x]
    action: commit
    fields: {no_verify: true, message: [x]}
    effects: [skip_hooks]
  - argv: [git, commit, -m=x]
    action: commit
    fields: {message: ["=x"]}
  - argv: [git, commit, --amend, --no-edit]
    action: commit
    fields: {amend: true, no_edit: true}
    effects: [rewrite_history]
  - argv: [git, commit, --am, -C, HEAD]
    action: commit
    fields: {amend: true, reuse_message: HEAD}
    effects: [rewrite_history]
  - argv: [git, commit, --amend, --no-amend, -m, x]
    action: commit
    fields: {message: [x]}
  - argv: [git, commit, --amend, -n, --dry-run]
    action: commit
    fields: {amend: true, no_verify: true, dry_run: true}
  - argv: [git, commit, --amend, --short]
    action: commit
    fields: {amend: true, short: true}
    note: A status format implies a dry run.
  - argv: [git, commit, --amend, --short, --no-long]
    action: unmodeled
  - argv: [git, commit, --amend, --no-post-rewrite]
    action: commit
    fields: {amend: true, no_post_rewrite: true}
    effects: [rewrite_history, skip_hooks]
  - argv: [git, commit, -uno, -S, -m, x]
    action: commit
    fields: {untracked_files: "no", gpg_sign: "", message: [x]}
  - argv: [git, commit, --fixup, HEAD~2, --, --amend]
    action: commit
    fields: {fixup: HEAD~2, paths: [--amend]}
  - argv: [git, commit, -m]
    action: unmodeled

  # Working tree and index
  - argv: [git, status, --porcelain=v2, -z]
    action: status
    fields: {porcelain: v2, "null": true}
  - argv: [git, status, -u, src]
    action: status
    fields: {untracked_files: "", paths: [src]}
  - argv: [git, add, -A]
    action: add
    fields: {all: true}
  - argv: [git, add, -f, --, -x, build]
    action: add
    fields: {force: true, paths: [-x, build]}
  - argv: [git, add, --chmod, +x, run.sh]
    action: add
    fields: {chmod: +x, paths: [run.sh]}
  - argv: [git, rm, -r, docs]
    action: rm
    fields: {recursive: true, paths: [docs]}
    effects: [delete_file, discard_changes]
  - argv: [git, am, --3way, -p0, a.mail]
    action: am
    fields: {three_way: true, strip: "0", mailboxes: [a.mail]}
    effects: [delete_file, write_file]
  - argv: [git, rm, -rf, docs]
    action: rm
    fields: {recursive: true, force: true, paths: [docs]}
    effects: [delete_file, discard_changes]
  - argv: [git, rm, --cached, -f, a.txt]
    action: rm
    fields: {cached: true, force: true, paths: [a.txt]}
  - argv: [git, rm, -n, a.txt]
    action: rm
    fields: {dry_run: true, paths: [a.txt]}
  - argv: [git, mv, a, b, dir]
    action: mv
    fields: {sources: [a, b], destination: dir}
    effects: [delete_file, write_file]
  - argv: [git, mv, -f, a, b]
    action: mv
    fields: {force: true, sources: [a], destination: b}
    effects: [delete_file, discard_changes, write_file]
  - argv: [git, clean, -fdx]
    action: clean
    fields: {force: 1, directories: true, ignored_too: true}
    effects: [delete_file, discard_changes]
  - argv: [git, clean, -ffd]
    action: clean
    fields: {force: 2, directories: true}
    effects: [delete_file, discard_changes]
  - argv: [git, clean, -fdn]
    action: clean
    fields: {force: 1, directories: true, dry_run: true}
  - argv: [git, clean, -d]
    action: clean
    fields: {directories: true}
  - argv: [git, clean, -f, -e, -n]
    action: clean
    fields: {force: 1, exclude: [-n]}
    effects: [delete_file, discard_changes]
  - argv: [git, restore, a.txt]
    action: restore
    fields: {paths: [a.txt]}
    effects: [discard_changes]
  - argv: [git, restore, --staged, .]
    action: restore
    fields: {staged: true, paths: [.]}
  - argv: [git, restore, -SW, a.txt]
    action: restore
    fields: {staged: true, worktree: true, paths: [a.txt]}
    effects: [discard_changes]
  - argv: [git, restore, -s, HEAD~1, --, a.txt]
    action: restore
    fields: {source: HEAD~1, paths: [a.txt]}
    effects: [discard_changes]
  - argv: [git, apply, fix.patch]
    action: apply
    fields: {patches: [fix.patch]}
    effects: [delete_file, discard_changes, write_file]
  - argv: [git, apply, --check, fix.patch]
    action: apply
    fields: {check: true, patches: [fix.patch]}
  - argv: [git, apply, --stat, --apply, -p2, fix.patch]
    action: apply
    fields: {apply: true, patches: [fix.patch], stat: true, strip: "2"}
    effects: [delete_file, discard_changes, write_file]

  # checkout, switch and reset
  - argv: [git, checkout, main]
    action: checkout
    fields: {target: main}
    effects: [discard_changes]
  - argv: [git, checkout, "-"]
    action: checkout
    fields: {target: "-"}
    effects: [discard_changes]
  - argv: [git, checkout, -b, login, origin/main]
    action: checkout
    fields: {create: login, target: origin/main}
  - argv: [git, checkout, -B, login]
    action: checkout
    fields: {force_create: login}
    effects: [rewrite_history]
  - argv: [git, checkout, -t, origin/login]
    action: checkout
    fields: {track: "", target: origin/login}
  - argv: [git, checkout, -f, main]
    action: checkout
    fields: {force: true, target: main}
    effects: [discard_changes]
  - argv: [git, checkout, .]
    action: checkout
    fields: {target: .}
    effects: [discard_changes]
  - argv: [git, checkout, Makefile]
    action: checkout
    fields: {target: Makefile}
    effects: [discard_changes]
  - argv: [git, checkout, fix/login]
    action: checkout
    fields: {target: fix/login}
    effects: [discard_changes]
  - argv: [git, checkout, fix/login.py]
    action: checkout
    fields: {target: fix/login.py}
    effects: [discard_changes]
  - argv: [git, checkout, --, main]
    action: checkout
    fields: {paths: [main]}
    effects: [discard_changes]
  - argv: [git, checkout, HEAD, a.txt]
    action: checkout
    fields: {target: HEAD, paths: [a.txt]}
    effects: [discard_changes]
  - argv: [git, checkout, main, --, a.txt, b.txt]
    action: checkout
    fields: {target: main, paths: [a.txt, b.txt]}
    effects: [discard_changes]
  - argv: [git, checkout, --theirs, a.txt]
    action: checkout
    fields: {theirs: true, target: a.txt}
    effects: [discard_changes]
  - argv: [git, checkout, --detach, abc123]
    action: checkout
    fields: {detach: true, target: abc123}
  - argv: [git, switch, login]
    action: switch
    fields: {target: login}
  - argv: [git, switch, -c, login]
    action: switch
    fields: {create: login}
  - argv: [git, switch, -C, login, main]
    action: switch
    fields: {force_create: login, target: main}
    effects: [rewrite_history]
  - argv: [git, switch, --discard, main]
    action: switch
    fields: {discard_changes: true, target: main}
    effects: [discard_changes]
  - argv: [git, reset]
    action: reset
  - argv: [git, reset, --hard]
    action: reset
    fields: {hard: true}
    effects: [discard_changes]
  - argv: [git, reset, --hard, HEAD]
    action: reset
    fields: {hard: true, commit: HEAD}
    effects: [discard_changes]
  - argv: [git, reset, --har, origin/main]
    action: reset
    fields: {hard: true, commit: origin/main}
    effects: [discard_changes, rewrite_history]
  - argv: [git, reset, --soft, HEAD~1]
    action: reset
    fields: {soft: true, commit: HEAD~1}
    effects: [rewrite_history]
  - argv: [git, reset, --hard, --soft, HEAD^]
    action: reset
    fields: {soft: true, commit: HEAD^}
    effects: [rewrite_history]
  - argv: [git, reset, HEAD~1, --, a.txt]
    action: reset
    fields: {commit: HEAD~1, paths: [a.txt]}
  - argv: [git, reset, HEAD, a.txt]
    action: reset
    fields: {commit: HEAD, paths: [a.txt]}
  - argv: [git, reset, --, a.txt]
    action: reset
    fields: {paths: [a.txt]}
  - argv: [git, reset, ./a.txt]
    action: reset
    fields: {commit: ./a.txt}
  - argv: [git, reset, ./a-g1a2b3c4]
    action: unmodeled
    note: This names the commit 1a2b3c4.
  - argv: [git, reset, --m]
    action: unmodeled
    note: This could be --mixed or --merge.

  # Branches, tags and merging
  - argv: [git, branch, -avv]
    action: branch
    fields: {all: true, verbose: 2}
  - argv: [git, branch, --merged, main]
    action: branch
    fields: {merged: [main]}
  - argv: [git, branch, --contains]
    action: branch
    fields: {contains: [""]}
  - argv: [git, branch, -d, topic]
    action: branch
    fields: {delete: true, names: [topic]}
  - argv: [git, branch, -D, topic]
    action: branch
    fields: {force_delete: true, names: [topic]}
    effects: [rewrite_history]
  - argv: [git, branch, -df, topic]
    action: branch
    fields: {delete: true, force: true, names: [topic]}
    effects: [rewrite_history]
  - argv: [git, branch, -M, main]
    action: branch
    fields: {force_move: true, names: [main]}
    effects: [rewrite_history]
  - argv: [git, branch, -m, old, new]
    action: branch
    fields: {move: true, names: [old, new]}
  - argv: [git, branch, -u, origin/main]
    action: branch
    fields: {set_upstream_to: origin/main}
  - argv: [git, branch, --set-upstream, origin/main]
    action: unmodeled
    note: git has withdrawn this flag, so it abbreviates nothing.
  - argv: [git, tag, -a, v1, -m, Release]
    action: tag
    fields: {annotate: true, message: [Release], names: [v1]}
  - argv: [git, tag, -n3, -l, "v1.*"]
    action: tag
    fields: {lines: "3", list: true, names: ["v1.*"]}
  - argv: [git, tag, -f, v1]
    action: tag
    fields: {force: true, names: [v1]}
    effects: [rewrite_history]
  - argv: [git, tag, -d, v1]
    action: tag
    fields: {delete: true, names: [v1]}
    effects: [rewrite_history]
  - argv: [git, merge, --no-ff, topic, -m, Merge]
    action: merge
    fields: {no_ff: true, message: [Merge], commits: [topic]}
  - argv: [git, merge, -n, topic]
    action: merge
    fields: {no_stat: true, commits: [topic]}
    note: Here -n skips no hook.
  - argv: [git, merge, --no-verify, topic]
    action: merge
    fields: {no_verify: true, commits: [topic]}
    effects: [skip_hooks]
  - argv: [git, merge, --abort]
    action: merge
    fields: {abort: true}
    effects: [discard_changes]
  - argv: [git, merge, -s, ours, -X, theirs, topic]
    action: merge
    fields: {strategy: [ours], strategy_option: [theirs], commits: [topic]}
  - argv: [git, merge, -s, custom, topic]
    action: merge
    fields: {strategy: [custom], commits: [topic]}
    effects: [run_program]
  - argv: [git, rebase, main]
    action: rebase
    fields: {upstream: main}
    effects: [rewrite_history]
  - argv: [git, rebase, -i, --autosquash, HEAD~3]
    action: rebase
    fields: {interactive: true, autosquash: true, upstream: HEAD~3}
    effects: [rewrite_history]
  - argv: [git, rebase, --onto, main, old, topic]
    action: rebase
    fields: {onto: main, upstream: old, branch: topic}
    effects: [rewrite_history]
  - argv: [git, rebase, -x, "make test", main]
    action: rebase
    fields: {exec: ["make test"], upstream: main}
    effects: [rewrite_history, run_program]
  - argv: [git, rebase, --cont]
    action: rebase
    fields: {continue: true}
    effects: [rewrite_history]
  - argv: [git, rebase, --abort]
    action: rebase
    fields: {abort: true}
    effects: [discard_changes]
  - argv: [git, rebase, --skip]
    action: rebase
    fields: {skip: true}
    effects: [discard_changes, rewrite_history]
  - argv: [git, cherry-pick, -x, -m, "1", abc123]
    action: cherry_pick
    fields: {record_origin: true, mainline: "1", commits: [abc123]}
  - argv: [git, cherry-pick, -n, a, b]
    action: cherry_pick
    fields: {no_commit: true, commits: [a, b]}
  - argv: [git, cherry-pick, --abort]
    action: cherry_pick
    fields: {abort: true}
    effects: [discard_changes, rewrite_history]
  - argv: [git, revert, --no-edit, HEAD]
    action: revert
    fields: {no_edit: true, commits: [HEAD]}
  - argv: [git, am, "-3", fix.mbox]
    action: am
    fields: {three_way: true, mailboxes: [fix.mbox]}
    effects: [delete_file, write_file]

  # Stashes
  - argv: [git, stash]
    action: stash
  - argv: [git, stash, -u, -m, wip]
    action: stash
    fields: {include_untracked: true, message: wip}
  - argv: [git, stash, push, -m, drop, src]
    action: stash_push
    fields: {message: drop, paths: [src]}
  - argv: [git, stash, save, half, done]
    action: stash_save
    fields: {words: [half, done]}
  - argv: [git, stash, list, --oneline]
    action: stash_list
    fields: {oneline: true}
  - argv: [git, stash, show, -p, "stash@{1}"]
    action: stash_show
    fields: {patch: true, stash: "stash@{1}"}
  - argv: [git, stash, pop, --index]
    action: stash_pop
    fields: {index: true}
  - argv: [git, stash, apply, "1"]
    action: stash_apply
    fields: {stash: "1"}
  - argv: [git, stash, drop, -q]
    action: stash_drop
    fields: {quiet: true}
    effects: [discard_changes]
  - argv: [git, stash, clear]
    action: stash_clear
    effects: [discard_changes]
  - argv: [git, stash, frobnicate]
    action: unmodeled

  # Reading history
  - argv: [git, log, "-5", --oneline]
    action: log
    fields: {max_count: "5", oneline: true}
  - argv: [git, log, -n5]
    action: log
    fields: {max_count: "5"}
  - argv: [git, log, --pretty=full, "--format=%h"]
    action: log
    fields: {pretty: "%h"}
  - argv: [git, log, --grep, -q, --grep, --output=log.txt]
    action: unmodeled
    note: git removes -q first, and then writes the file.
  - argv: [git, log, --graph, --all, --decorate=short]
    action: log
    fields: {graph: true, all: true, decorate: short}
  - argv: [git, log, --pretty, oneline]
    action: log
    fields: {pretty: "", revisions: [oneline]}
    note: The value must be attached.
  - argv: [git, log, "--format=%h %s", main..topic, --, src]
    action: log
    fields: {pretty: "%h %s", revisions: [main..topic], paths: [src]}
  - argv: [git, log, --author, Ada, --since=yesterday, -i, --grep, fix]
    action: log
    fields: {author: [Ada], since: yesterday, regexp_ignore_case: true, grep: [fix]}
  - argv: [git, log, -S, needle, -p]
    action: log
    fields: {pickaxe: needle, patch: true}
  - argv: [git, log, --onel]
    action: unmodeled
    note: Revision options are never abbreviated.
  - argv: [git, log, --output=log.txt]
    action: log
    fields: {output: [log.txt]}
    effects: [write_file]
  - argv: [git, log, --, --output=log.txt]
    action: log
    fields: {paths: [--output=log.txt]}
  - argv: [git, show, --stat, "HEAD:a.txt"]
    action: show
    fields: {stat: "", objects: ["HEAD:a.txt"]}
  - argv: [git, diff, --staged, -U0]
    action: diff
    fields: {cached: true, unified: "0"}
  - argv: [git, diff, "-M50%", --name-status, a...b]
    action: diff
    fields: {find_renames: "50%", name_status: true, revisions: [a...b]}
  - argv: [git, diff, --ext-diff]
    action: diff
    fields: {ext_diff: true}
    effects: [run_program]
  - argv: [git, diff, --ext-diff, --no-ext-diff]
    action: diff
  - argv: [git, diff, --output, out.patch, HEAD]
    action: diff
    fields: {output: [out.patch], revisions: [HEAD]}
    effects: [write_file]
  - argv: [git, grep, -ni, todo, --, "*.py"]
    action: grep
    fields: {line_number: true, ignore_case: true, pattern: todo, paths: ["*.py"]}
  - argv: [git, grep, "-3", -e, -O, main]
    action: grep
    fields: {context: "3", regexp: [-O], trees: [main]}
  - argv: [git, grep, -Ovim, todo]
    action: grep
    fields: {open_files_in_pager: vim, pattern: todo}
    effects: [run_program]
  - argv: [git, grep, --open, todo]
    action: grep
    fields: {open_files_in_pager: "", pattern: todo}
    effects: [run_program]
  - argv: [git, blame, -L, "10,20", -w, a.txt]
    action: blame
    fields: {line_range: ["10,20"], ignore_whitespace: true, file: a.txt}
  - argv: [git, blame, HEAD~1, --, a.txt]
    action: blame
    fields: {revisions: [HEAD~1], file: a.txt}
  - argv: [git, shortlog, -sne]
    action: shortlog
    fields: {summary: true, numbered: true, email: true}
  - argv: [git, describe, --tags, --abbrev=0]
    action: describe
    fields: {tags: true, abbrev: "0"}
  - argv: [git, reflog, "-10"]
    action: reflog
    fields: {max_count: "10"}
  - argv: [git, reflog, expire, --expire=now, --all]
    action: reflog_expire
    fields: {expire: now, all: true}
    effects: [discard_changes]
  - argv: [git, rev-parse, --abbrev-ref, HEAD]
    action: rev_parse
    fields: {abbrev_ref: "", revisions: [HEAD]}
  - argv: [git, rev-parse, --git-dir]
    action: rev_parse
    fields: {show_git_dir: true}
  - argv: [git, rev-list, --count, HEAD]
    action: rev_list
    fields: {count: true, revisions: [HEAD]}
  - argv: [git, ls-files, -o, --exclude-standard]
    action: ls_files
    fields: {others: true, exclude_standard: true}
  - argv: [git, ls-tree, -r, HEAD]
    action: ls_tree
    fields: {recursive: true, tree: HEAD}
  - argv: [git, cat-file, -p, HEAD]
    action: cat_file
    fields: {pretty: true, object: HEAD}
  - argv: [git, merge-base, --is-ancestor, a, b]
    action: merge_base
    fields: {is_ancestor: true, commits: [a, b]}
  - argv: [git, format-patch, "-1", --stdout]
    action: format_patch
    fields: {max_count: "1", stdout: true}
  - argv: [git, format-patch, -o, out, main]
    action: format_patch
    fields: {output_directory: out, revisions: [main]}
    effects: [write_file]
  - argv: [git, archive, -o, src.zip, HEAD]
    action: archive
    fields: {output: src.zip, tree: HEAD}
    effects: [write_file]

  # Configuration, worktrees and upkeep
  - argv: [git, config, user.name]
    action: config
    fields: {name: user.name}
  - argv: [git, config, user.name, Ada]
    action: config
    fields: {name: user.name, value: Ada}
  - argv: [git, config, --global, user.name, Ada]
    action: config
    fields: {global: true, name: user.name, value: Ada}
    effects: [write_file]
  - argv: [git, config, --global, --get, core.editor, vim]
    action: config
    fields: {global: true, get: true, name: core.editor, value: vim}
  - argv: [git, config, core.editor, vim]
    action: config
    fields: {name: core.editor, value: vim}
    effects: [run_program]
  - argv: [git, config, -l, --show-origin]
    action: config
    fields: {list: true, show_origin: true}
  - argv: [git, worktree, add, -b, fix, ../fix]
    action: worktree_add
    fields: {create: fix, path: ../fix}
    effects: [write_file]
  - argv: [git, worktree, list]
    action: worktree_list
  - argv: [git, worktree, remove, --force, ../fix]
    action: worktree_remove
    fields: {force: true, worktree: ../fix}
    effects: [delete_file, discard_changes]
  - argv: [git, --exec-path=../programs, worktree, remove, ../fix]
    action: worktree_remove
    fields: {exec_path: ../programs, worktree: ../fix}
    effects: [delete_file, discard_changes, run_program]
  - argv: [git, update-ref, --no-deref, -d, HEAD]
    action: update_ref
    fields: {delete: true, no_deref: true, ref: HEAD}
    effects: [delete_file, rewrite_history]
  - argv: [git, submodule, update, --init, --recursive]
    action: submodule_update
    fields: {init: true, recursive: true}
    effects: [network]
  - argv: [git, submodule, foreach, git, clean, -f]
    action: submodule_foreach
    fields: {command: [git, clean, -f]}
    effects: [run_program]
  - argv: [git, bisect, run, make, -k, test]
    action: bisect_run
    fields: {command: [make, -k, test]}
    effects: [run_program]
  - argv: [git, gc, --prune=now]
    action: gc
    fields: {prune: now}
    effects: [discard_changes]
  - argv: [git, update-ref, -d, refs/heads/topic]
    action: update_ref
    fields: {delete: true, ref: refs/heads/topic}
    effects: [rewrite_history]
  - argv: [git, filter-branch, --tree-filter, x]
    action: unmodeled
  # Words that git hands on to another command, which reads them as flags.
  - argv: [git, pull, origin, --, --upload-pack=canary]
    action: unmodeled
  - argv: [git, remote, update, --, --no-multiple, --upload-pack=canary, origin]
    action: unmodeled
  - argv: [git, cherry-pick, --, --output=keep]
    action: unmodeled
  - argv: [git, stash, show, --, --output=keep]
    action: unmodeled
  - argv: [git, stash, list, -n, --, -S, --output=keep]
    action: unmodeled
  - argv: [git, stash, list, -S, --end-of-options, -S, --output=keep]
    action: unmodeled
  - argv: [git, worktree, add, -b, -D, ../x, topic]
    action: unmodeled
  - argv: [git, worktree, add, ../-M]
    action: unmodeled
  - argv: [git, merge, -s, resolve, -X, index-output=keep, topic]
    action: unmodeled
  - argv: [git, pull, -j, "1", "canary://x"]
    action: unmodeled
  - argv: [git, submodule, update, --jobs, "1 --force"]
    action: unmodeled
  - argv: [git, commit, -m, "- item", --, -file]
    action: commit
    fields: {message: ["- item"], paths: [-file]}
  - argv: [git, log, -S, --force, "--format=-%h", --, -file]
    action: log
    fields: {paths: [-file], pickaxe: --force, pretty: "-%h"}
  # A word that is shaped like a revision may be a path or a glob.
  - argv: [git, checkout, origin/..]
    action: checkout
    fields: {target: origin/..}
    effects: [discard_changes]
  - argv: [git, checkout, "feature/*"]
    action: checkout
    fields: {target: "feature/*"}
    effects: [discard_changes]
  - argv: [git, symbolic-ref, ../keep, refs/heads/main]
    action: unmodeled
  # A setting is harmless only if it is listed.
  - argv: [git, -c, "rebase.instructionFormat=%s%nexec canary", rebase, --autostash, topic]
    action: unmodeled
  - argv: [git, -c, fetch.prune=true, fetch, origin, "refs/heads/t*:refs/heads/t*"]
    action: fetch
    fields: {config: [fetch.prune=true], refspecs: ["refs/heads/t*:refs/heads/t*"], remote: origin}
    effects: [network, rewrite_history]
  - argv: [git, -c, fetch.pruneTags=true, fetch, --prune]
    action: unmodeled
  - argv: [git, -c, "branch.main.mergeOptions=-s canary -m a.remote=b", merge, topic]
    action: unmodeled
  - argv: [git, -c, diff.algorithm.command=canary, diff]
    action: diff
    fields: {config: [diff.algorithm.command=canary]}
    effects: [run_program]
  - argv: [git, -c, diff.algorithm=histogram, -c, core.quotepath=off, diff]
    action: diff
    fields: {config: [core.quotepath=off, diff.algorithm=histogram]}
  - argv: [git, --config-env=core.pager=cat, log]
    action: log
    fields: {config_env: [core.pager=cat]}
    effects: [run_program]
  - argv: [git, clone, -c, remote.origin.mirror=true, ../a]
    action: unmodeled
  - argv: [git, fetch, --prune, origin, "refs/*:refs/*"]
    action: fetch
    fields: {prune: true, refspecs: ["refs/*:refs/*"], remote: origin}
    effects: [discard_changes, network, rewrite_history]
  - argv: [git, fetch, origin, "+main:refs/remotes/origin/main"]
    action: fetch
    fields: {refspecs: ["+main:refs/remotes/origin/main"], remote: origin}
    effects: [network]
  - argv: [git, fetch, origin, "pull/1/head:review"]
    action: fetch
    fields: {refspecs: ["pull/1/head:review"], remote: origin}
    effects: [network]
  # An address can name a helper, or this repository.
  - argv: [git, ls-remote, "canary://x"]
    action: ls_remote
    fields: {remote: "canary://x"}
    effects: [network, run_program]
  - argv: [git, fetch, "HTTPS://example.invalid/a"]
    action: fetch
    fields: {remote: "HTTPS://example.invalid/a"}
    effects: [network, run_program]
  - argv: [git, clone, "https://[::1]/a"]
    action: clone
    fields: {repository: "https://[::1]/a"}
    effects: [network, write_file]
  - argv: [git, push, ., "+topic:main"]
    action: push
    fields: {refspecs: ["+topic:main"], remote: .}
    effects: [force_push, network, rewrite_history]
  - argv: [git, push, "git@example.invalid:a/b.git", main]
    action: push
    fields: {refspecs: [main], remote: "git@example.invalid:a/b.git"}
    effects: [network]
  # An option that undoes a removal.
  - argv: [git, apply, --cached, --reject, bad.patch]
    action: apply
    fields: {cached: true, patches: [bad.patch], reject: true}
    effects: [delete_file, discard_changes, write_file]
  - argv: [git, apply, --cached, fix.patch]
    action: apply
    fields: {cached: true, patches: [fix.patch]}
  - argv: [git, am, --reject, fix.mbox]
    action: am
    fields: {mailboxes: [fix.mbox], reject: true}
    effects: [delete_file, write_file]
  # Another place for the working files.
  - argv: [git, --work-tree=../other, stash, -u]
    action: stash
    fields: {include_untracked: true, work_tree: ../other}
    effects: [delete_file, write_file]
  - argv: [git, --git-dir, ../other/.git, switch, topic]
    action: switch
    fields: {git_dir: ../other/.git, target: topic}
    effects: [delete_file, write_file]
  # A stored value acts later.
  - argv: [git, config, remote.origin.url, "ext::sh -c x"]
    action: config
    fields: {name: remote.origin.url, value: "ext::sh -c x"}
    effects: [run_program]
  - argv: [git, config, branch.main.remote, "canary://x"]
    action: config
    fields: {name: branch.main.remote, value: "canary://x"}
    effects: [run_program]
  - argv: [git, config, remote.origin.url, "https://example.invalid/a"]
    action: config
    fields: {name: remote.origin.url, value: "https://example.invalid/a"}
  - argv: [git, config, remote.origin.mirror, "true"]
    action: unmodeled
  - argv: [git, config, rebase.instructionFormat, x]
    action: unmodeled
  - argv: [git, config, pull.rebase, "true"]
    action: config
    fields: {name: pull.rebase, value: "true"}
    effects: [rewrite_history]
  - argv: [git, config, pull.rebase, "false"]
    action: config
    fields: {name: pull.rebase, value: "false"}
  - argv: [git, config, --remove-section, core]
    action: config
    fields: {name: core, remove_section: true}
    effects: [skip_hooks]
  - argv: [git, config, --unset, any.key]
    action: config
    fields: {name: any.key, unset: true}
  - argv: [git, remote, add, --mirror=push, backup, ../a]
    action: unmodeled
  # Spellings that git refuses.
  - argv: [git, -C., status]
    action: unmodeled
  - argv: [git, -cuser.name=me, version]
    action: unmodeled
  - argv: [git, -pP, log]
    action: unmodeled
  - argv: [git, log, -gi]
    action: unmodeled
  - argv: [git, fetch, --no-show-forced-updates, origin, "topic:topic"]
    action: fetch
    fields: {no_show_forced_updates: true, refspecs: ["topic:topic"], remote: origin}
    effects: [network, rewrite_history]
  - argv: [git, clone, --template, t, url]
    action: clone
    fields: {template: t, repository: url}
    effects: [network, run_program, skip_hooks, write_file]
    note: A template's settings can set core.hooksPath.
  - argv: [git, reset, ".@{u}"]
    action: reset
    fields: {commit: ".@{u}"}
    effects: [rewrite_history]
  - argv: [git, config, diff.algorithm=x.command, canary]
    action: unmodeled
  - argv: [git, -c, status.showUntrackedFiles=no, worktree, remove, ../wt]
    action: worktree_remove
    fields: {config: [status.showUntrackedFiles=no], worktree: ../wt}
    effects: [delete_file, discard_changes]
  - argv: [git, am]
    action: am
    effects: [delete_file, write_file]
  - argv: [git, am, --abort]
    action: am
    fields: {abort: true}
    effects: [discard_changes, rewrite_history]
  - argv: [git, push, "./a::b/..", "+old:topic"]
    action: push
    fields: {refspecs: ["+old:topic"], remote: "./a::b/.."}
    effects: [force_push, network, rewrite_history, run_program]
