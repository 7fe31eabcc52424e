# The everyday commands of GitHub's command line.
format: 4
version: 2
name: gh
program: gh
describes: gh 2.23.0
syntax: {last_wins: true, short_equals: strip}
effects:
  write_file: Creates or changes a file
  run_program: Runs a program or script that the line chooses
  network: Talks to another machine
  change_github: Creates, changes or deletes something on GitHub
  force_push: May replace commits on a remote
  delete_remote_ref: May delete a branch or tag on a remote
  rewrite_history: May move a local branch off its commits, or delete it unchecked
  discard_changes: May lose work that no branch holds
# gh runs git, and has settings of its own.
state:
  git_settings:
    ["*.git", "*.git/*", "*/HEAD", "*/config", "*/config.worktree", "*gitconfig", "*/commondir",
     "*/.gitmodules", "*/.gitattributes", "*/git/attributes", "*hooks", "*hooks/", "*hooks/update",
     "*/.husky*", "*/.pre-commit-config.*", "*lefthook*", "*/pre-*", "*/post-*", "*-msg",
     "*/reference-transaction", "*/push-to-checkout", "*/proc-receive", "*/bin/git*"]
  git_remotes: []
  git_refs: []
  detached_head: []
  gh_settings: ["*/config.yml", "*/hosts.yml"]
reads: [git_settings, git_remotes, gh_settings]
shell:
  about:
    usage: gh [options]
    options:
      version: {flag: --version}

  auth_status:
    usage: gh auth status [options]
    adds: [network]
    options:
      hostname: {flag: [-h, --hostname], value: required}
      show_token: {flag: [-t, --show-token]}

  status:
    usage: gh status [options]
    adds: [network]
    options:
      exclude: {flag: [-e, --exclude], value: required, repeated: true}
      org: {flag: [-o, --org], value: required}

  api:
    usage: gh api [options] <endpoint>
    adds: [network]
    operands:
      endpoint:
        when:
          # With a body, the method is POST. Only the rendering of Markdown is known to change nothing.
          - with: [raw_field, field, input]
            without: [method]
            not_like: [markdown, /markdown]
            adds: &changes [change_github, force_push, delete_remote_ref]
    options:
      # Any request but a GET or HEAD may move or delete a branch.
      method:
        flag: [-X, --method]
        value: required
        not_like: [GET, HEAD]
        case: insensitive
        adds: *changes
      raw_field: {flag: [-f, --raw-field], value: required, repeated: true}
      field: {flag: [-F, --field], value: required, repeated: true}
      input: {flag: --input, value: required}
      header: {flag: [-H, --header], value: required, repeated: true}
      hostname: {flag: --hostname, value: required}
      paginate: {flag: --paginate}
      preview: {flag: [-p, --preview], value: required, repeated: true}
      cache: {flag: --cache, value: required}
      include: {flag: [-i, --include]}
      silent: {flag: --silent}
      jq: {flag: [-q, --jq], value: required}
      template: {flag: [-t, --template], value: required}

  pr_list:
    usage: gh pr list [options]
    aliases: [pr ls]
    adds: [network]
    unmodeled: [--app]
    options:
      repo: {flag: [-R, --repo], value: required}
      json: {flag: --json, value: required}
      jq: {flag: [-q, --jq], value: required}
      template: {flag: [-t, --template], value: required}
      web: {flag: [-w, --web]}
      limit: {flag: [-L, --limit], value: required}
      state: {flag: [-s, --state], value: required}
      author: {flag: [-A, --author], value: required}
      assignee: {flag: [-a, --assignee], value: required}
      label: {flag: [-l, --label], value: required, repeated: true}
      base: {flag: [-B, --base], value: required}
      head: {flag: [-H, --head], value: required}
      draft: {flag: [-d, --draft]}
      search: {flag: [-S, --search], value: required}

  pr_view:
    usage: gh pr view [options] [<pull_request>]
    adds: [network]
    options:
      repo: {flag: [-R, --repo], value: required}
      json: {flag: --json, value: required}
      jq: {flag: [-q, --jq], value: required}
      template: {flag: [-t, --template], value: required}
      web: {flag: [-w, --web]}
      comments: {flag: [-c, --comments]}

  pr_status:
    usage: gh pr status [options]
    adds: [network]
    unmodeled: [-c, --conflict-status]
    options:
      repo: {flag: [-R, --repo], value: required}
      json: {flag: --json, value: required}
      jq: {flag: [-q, --jq], value: required}
      template: {flag: [-t, --template], value: required}

  pr_diff:
    usage: gh pr diff [options] [<pull_request>]
    adds: [network]
    options:
      repo: {flag: [-R, --repo], value: required}
      web: {flag: [-w, --web]}
      color: {flag: --color, value: required}
      name_only: {flag: --name-only}
      patch: {flag: --patch}

  pr_checks:
    usage: gh pr checks [options] [<pull_request>]
    adds: [network]
    unmodeled: [-i, --interval]
    options:
      repo: {flag: [-R, --repo], value: required}
      web: {flag: [-w, --web]}
      watch: {flag: --watch}
      required: {flag: --required}

  pr_checkout:
    usage: gh pr checkout [options] <pull_request>
    stores: [git_remotes, git_refs]
    adds: [network]
    # The branch's name goes to git checkout and git fetch.
    syntax: {dashed: false}
    unmodeled: [--recurse-submodules]
    options:
      repo: {flag: [-R, --repo], value: required}
      force: {flag: [-f, --force], adds: [rewrite_history, discard_changes]}
      branch: {flag: [-b, --branch], value: required}
      detach: {flag: --detach, stores: [detached_head]}

  pr_create:
    usage: gh pr create [options]
    adds: [network, change_github]
    unmodeled: [--no-maintainer-edit, -p, --project, --recover]
    options:
      repo: {flag: [-R, --repo], value: required}
      body: {flag: [-b, --body], value: required}
      body_file: {flag: [-F, --body-file], value: required}
      web: {flag: [-w, --web]}
      title: {flag: [-t, --title], value: required}
      base: {flag: [-B, --base], value: required}
      head: {flag: [-H, --head], value: required}
      draft: {flag: [-d, --draft]}
      fill: {flag: [-f, --fill]}
      assignee: {flag: [-a, --assignee], value: required, repeated: true}
      label: {flag: [-l, --label], value: required, repeated: true}
      reviewer: {flag: [-r, --reviewer], value: required, repeated: true}
      milestone: {flag: [-m, --milestone], value: required}

  pr_edit:
    usage: gh pr edit [options] [<pull_request>]
    adds: [network, change_github]
    unmodeled: [--add-project, --remove-project]
    options:
      repo: {flag: [-R, --repo], value: required}
      body: {flag: [-b, --body], value: required}
      body_file: {flag: [-F, --body-file], value: required}
      title: {flag: [-t, --title], value: required}
      add_label: {flag: --add-label, value: required, repeated: true}
      remove_label: {flag: --remove-label, value: required, repeated: true}
      add_assignee: {flag: --add-assignee, value: required, repeated: true}
      remove_assignee: {flag: --remove-assignee, value: required, repeated: true}
      milestone: {flag: [-m, --milestone], value: required}
      base: {flag: [-B, --base], value: required}
      add_reviewer: {flag: --add-reviewer, value: required, repeated: true}
      remove_reviewer: {flag: --remove-reviewer, value: required, repeated: true}

  pr_comment:
    usage: gh pr comment [options] [<pull_request>]
    adds: [network, change_github]
    unmodeled: [-e, --editor, -w, --web]
    options:
      repo: {flag: [-R, --repo], value: required}
      body: {flag: [-b, --body], value: required}
      body_file: {flag: [-F, --body-file], value: required}
      edit_last: {flag: --edit-last}

  pr_review:
    usage: gh pr review [options] [<pull_request>]
    adds: [network, change_github]
    options:
      repo: {flag: [-R, --repo], value: required}
      body: {flag: [-b, --body], value: required}
      body_file: {flag: [-F, --body-file], value: required}
      approve: {flag: [-a, --approve]}
      comment: {flag: [-c, --comment]}
      request_changes: {flag: [-r, --request-changes]}

  pr_ready:
    usage: gh pr ready [options] [<pull_request>]
    adds: [network, change_github]
    options:
      repo: {flag: [-R, --repo], value: required}
      undo: {flag: --undo}

  pr_merge:
    usage: gh pr merge [options] [<pull_request>]
    adds: [network, change_github]
    unmodeled: [-A, --author-email, --disable-auto, --match-head-commit]
    options:
      repo: {flag: [-R, --repo], value: required}
      body: {flag: [-b, --body], value: required}
      body_file: {flag: [-F, --body-file], value: required}
      delete_branch: {flag: [-d, --delete-branch], adds: [delete_remote_ref, rewrite_history]}
      merge: {flag: [-m, --merge]}
      rebase: {flag: [-r, --rebase]}
      squash: {flag: [-s, --squash]}
      subject: {flag: [-t, --subject], value: required}
      auto: {flag: --auto}
      admin: {flag: --admin}

  pr_close:
    usage: gh pr close [options] <pull_request>
    adds: [network, change_github]
    options:
      repo: {flag: [-R, --repo], value: required}
      delete_branch: {flag: [-d, --delete-branch], adds: [delete_remote_ref, rewrite_history]}
      comment: {flag: [-c, --comment], value: required}

  pr_reopen:
    usage: gh pr reopen [options] <pull_request>
    adds: [network, change_github]
    options:
      repo: {flag: [-R, --repo], value: required}
      comment: {flag: [-c, --comment], value: required}

  issue_list:
    usage: gh issue list [options]
    aliases: [issue ls]
    adds: [network]
    unmodeled: [--app, --mention]
    options:
      repo: {flag: [-R, --repo], value: required}
      json: {flag: --json, value: required}
      jq: {flag: [-q, --jq], value: required}
      template: {flag: [-t, --template], value: required}
      web: {flag: [-w, --web]}
      limit: {flag: [-L, --limit], value: required}
      state: {flag: [-s, --state], value: required}
      author: {flag: [-A, --author], value: required}
      assignee: {flag: [-a, --assignee], value: required}
      label: {flag: [-l, --label], value: required, repeated: true}
      milestone: {flag: [-m, --milestone], value: required}
      search: {flag: [-S, --search], value: required}

  issue_view:
    usage: gh issue view [options] <issue>
    adds: [network]
    options:
      repo: {flag: [-R, --repo], value: required}
      json: {flag: --json, value: required}
      jq: {flag: [-q, --jq], value: required}
      template: {flag: [-t, --template], value: required}
      web: {flag: [-w, --web]}
      comments: {flag: [-c, --comments]}

  issue_status:
    usage: gh issue status [options]
    adds: [network]
    options:
      repo: {flag: [-R, --repo], value: required}
      json: {flag: --json, value: required}
      jq: {flag: [-q, --jq], value: required}
      template: {flag: [-t, --template], value: required}

  issue_create:
    usage: gh issue create [options]
    adds: [network, change_github]
    unmodeled: [-p, --project, --recover]
    options:
      repo: {flag: [-R, --repo], value: required}
      body: {flag: [-b, --body], value: required}
      body_file: {flag: [-F, --body-file], value: required}
      web: {flag: [-w, --web]}
      title: {flag: [-t, --title], value: required}
      assignee: {flag: [-a, --assignee], value: required, repeated: true}
      label: {flag: [-l, --label], value: required, repeated: true}
      milestone: {flag: [-m, --milestone], value: required}

  issue_edit:
    usage: gh issue edit [options] <issue>
    adds: [network, change_github]
    unmodeled: [--add-project, --remove-project]
    options:
      repo: {flag: [-R, --repo], value: required}
      body: {flag: [-b, --body], value: required}
      body_file: {flag: [-F, --body-file], value: required}
      title: {flag: [-t, --title], value: required}
      add_label: {flag: --add-label, value: required, repeated: true}
      remove_label: {flag: --remove-label, value: required, repeated: true}
      add_assignee: {flag: --add-assignee, value: required, repeated: true}
      remove_assignee: {flag: --remove-assignee, value: required, repeated: true}
      milestone: {flag: [-m, --milestone], value: required}

  issue_comment:
    usage: gh issue comment [options] <issue>
    adds: [network, change_github]
    unmodeled: [-e, --editor, -w, --web]
    options:
      repo: {flag: [-R, --repo], value: required}
      body: {flag: [-b, --body], value: required}
      body_file: {flag: [-F, --body-file], value: required}
      edit_last: {flag: --edit-last}

  issue_close:
    usage: gh issue close [options] <issue>
    adds: [network, change_github]
    options:
      repo: {flag: [-R, --repo], value: required}
      comment: {flag: [-c, --comment], value: required}
      reason: {flag: [-r, --reason], value: required}

  issue_reopen:
    usage: gh issue reopen [options] <issue>
    adds: [network, change_github]
    options:
      repo: {flag: [-R, --repo], value: required}
      comment: {flag: [-c, --comment], value: required}

  run_list:
    usage: gh run list [options]
    aliases: [run ls]
    adds: [network]
    options:
      repo: {flag: [-R, --repo], value: required}
      json: {flag: --json, value: required}
      jq: {flag: [-q, --jq], value: required}
      template: {flag: [-t, --template], value: required}
      limit: {flag: [-L, --limit], value: required}
      branch: {flag: [-b, --branch], value: required}
      user: {flag: [-u, --user], value: required}
      workflow: {flag: [-w, --workflow], value: required}

  run_view:
    usage: gh run view [options] [<run>]
    adds: [network]
    options:
      repo: {flag: [-R, --repo], value: required}
      json: {flag: --json, value: required}
      jq: {flag: [-q, --jq], value: required}
      template: {flag: [-t, --template], value: required}
      web: {flag: [-w, --web]}
      job: {flag: [-j, --job], value: required}
      log: {flag: --log}
      log_failed: {flag: --log-failed}
      exit_status: {flag: --exit-status}
      verbose: {flag: [-v, --verbose]}

  run_watch:
    usage: gh run watch [options] [<run>]
    adds: [network]
    options:
      repo: {flag: [-R, --repo], value: required}
      exit_status: {flag: --exit-status}
      interval: {flag: [-i, --interval], value: required}

  run_download:
    usage: gh run download [options] [<run>]
    adds: [network, write_file]
    options:
      repo: {flag: [-R, --repo], value: required}
      dir: {flag: [-D, --dir], value: required}
      name: {flag: [-n, --name], value: required, repeated: true}
      pattern: {flag: [-p, --pattern], value: required, repeated: true}

  run_rerun:
    usage: gh run rerun [options] [<run>]
    adds: [network, change_github]
    options:
      repo: {flag: [-R, --repo], value: required}
      failed: {flag: --failed}
      job: {flag: [-j, --job], value: required}
      debug: {flag: [-d, --debug]}

  run_cancel:
    usage: gh run cancel [options] [<run>]
    adds: [network, change_github]
    options:
      repo: {flag: [-R, --repo], value: required}

  workflow_list:
    usage: gh workflow list [options]
    adds: [network]
    options:
      repo: {flag: [-R, --repo], value: required}
      limit: {flag: [-L, --limit], value: required}
      all: {flag: [-a, --all]}

  workflow_view:
    usage: gh workflow view [options] [<workflow>]
    adds: [network]
    options:
      repo: {flag: [-R, --repo], value: required}
      web: {flag: [-w, --web]}
      ref: {flag: [-r, --ref], value: required}
      yaml: {flag: [-y, --yaml]}

  workflow_run:
    usage: gh workflow run [options] [<workflow>]
    adds: [network, change_github]
    unmodeled: [--json]
    options:
      repo: {flag: [-R, --repo], value: required}
      ref: {flag: [-r, --ref], value: required}
      raw_field: {flag: [-f, --raw-field], value: required, repeated: true}
      field: {flag: [-F, --field], value: required, repeated: true}

  repo_view:
    usage: gh repo view [options] [<repository>]
    adds: [network]
    options:
      json: {flag: --json, value: required}
      jq: {flag: [-q, --jq], value: required}
      template: {flag: [-t, --template], value: required}
      web: {flag: [-w, --web]}
      branch: {flag: [-b, --branch], value: required}

  repo_list:
    usage: gh repo list [options] [<owner>]
    adds: [network]
    unmodeled:
      [--archived, --fork, -l, --language, --no-archived, --source, --topic, --visibility]
    options:
      json: {flag: --json, value: required}
      jq: {flag: [-q, --jq], value: required}
      template: {flag: [-t, --template], value: required}
      limit: {flag: [-L, --limit], value: required}

  repo_clone:
    usage: gh repo clone <repository> [<directory>]
    files: [directory]
    stores: [git_remotes]
    adds: [network, write_file]
    # Both words go to git clone, and any after -- are its flags.
    syntax: {dashed: false}
    operands:
      repository: {like: ["*::*", "*://*"], not_like: "https://*", adds: [run_program]}
    unmodeled: [-u, --upstream-remote-name]

  release_list:
    usage: gh release list [options]
    adds: [network]
    unmodeled: [--exclude-drafts, --exclude-pre-releases]
    options:
      repo: {flag: [-R, --repo], value: required}
      limit: {flag: [-L, --limit], value: required}

  release_view:
    usage: gh release view [options] [<tag>]
    adds: [network]
    options:
      repo: {flag: [-R, --repo], value: required}
      json: {flag: --json, value: required}
      jq: {flag: [-q, --jq], value: required}
      template: {flag: [-t, --template], value: required}
      web: {flag: [-w, --web]}

  release_download:
    usage: gh release download [options] [<tag>]
    adds: [network, write_file]
    unmodeled: [--clobber, -O, --output, --skip-existing]
    options:
      repo: {flag: [-R, --repo], value: required}
      dir: {flag: [-D, --dir], value: required}
      pattern: {flag: [-p, --pattern], value: required, repeated: true}
      archive: {flag: [-A, --archive], value: required}

  release_create:
    usage: gh release create [options] <tag> [<files>...]
    adds: [network, change_github]
    unmodeled: [--discussion-category, --latest, --notes-start-tag, --verify-tag]
    options:
      repo: {flag: [-R, --repo], value: required}
      title: {flag: [-t, --title], value: required}
      notes: {flag: [-n, --notes], value: required}
      notes_file: {flag: [-F, --notes-file], value: required}
      generate_notes: {flag: --generate-notes}
      draft: {flag: [-d, --draft]}
      prerelease: {flag: [-p, --prerelease]}
      target: {flag: --target, value: required}

  label_list:
    usage: gh label list [options]
    adds: [network]
    unmodeled: [--order, -S, --search, --sort, -w, --web]
    options:
      repo: {flag: [-R, --repo], value: required}
      json: {flag: --json, value: required}
      jq: {flag: [-q, --jq], value: required}
      template: {flag: [-t, --template], value: required}
      limit: {flag: [-L, --limit], value: required}

  search_issues:
    usage: gh search issues [options] [<query>...]
    adds: [network]
    unmodeled:
      [--app, --archived, --assignee, --closed, --commenter, --comments, --created, --include-prs,
       --interactions, --involves, --label, --language, --locked, --match, --mentions, --milestone,
       --no-assignee, --no-label, --no-milestone, --no-project, --order, --project, --reactions,
       --sort, --team-mentions, --updated, --visibility, -w, --web]
    options:
      json: {flag: --json, value: required}
      jq: {flag: [-q, --jq], value: required}
      template: {flag: [-t, --template], value: required}
      limit: {flag: [-L, --limit], value: required}
      owner: {flag: --owner, value: required, repeated: true}
      repo: {flag: --repo, value: required, repeated: true}
      state: {flag: --state, value: required}
      author: {flag: --author, value: required}

  search_prs:
    usage: gh search prs [options] [<query>...]
    adds: [network]
    unmodeled:
      [--app, --archived, --assignee, -B, --base, --checks, --closed, --commenter, --comments,
       --created, --draft, -H, --head, --interactions, --involves, --label, --language, --locked,
       --match, --mentions, --merged, --merged-at, --milestone, --no-assignee, --no-label,
       --no-milestone, --no-project, --order, --project, --reactions, --review, --review-requested,
       --reviewed-by, --sort, --team-mentions, --updated, --visibility, -w, --web]
    options:
      json: {flag: --json, value: required}
      jq: {flag: [-q, --jq], value: required}
      template: {flag: [-t, --template], value: required}
      limit: {flag: [-L, --limit], value: required}
      owner: {flag: --owner, value: required, repeated: true}
      repo: {flag: --repo, value: required, repeated: true}
      state: {flag: --state, value: required}
      author: {flag: --author, value: required}

  search_repos:
    usage: gh search repos [options] [<query>...]
    adds: [network]
    unmodeled:
      [--archived, --created, --followers, --forks, --good-first-issues, --help-wanted-issues,
       --include-forks, --language, --license, --match, --number-topics, --order, --size, --sort,
       --stars, --topic, --updated, --visibility, -w, --web]
    options:
      json: {flag: --json, value: required}
      jq: {flag: [-q, --jq], value: required}
      template: {flag: [-t, --template], value: required}
      limit: {flag: [-L, --limit], value: required}
      owner: {flag: --owner, value: required, repeated: true}
