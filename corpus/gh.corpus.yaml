# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [gh, pr, view, "1", --json, title, -q, .title]
    action: pr_view
    fields: {jq: .title, json: title, pull_request: "1"}
    effects: [network]
  - argv: [gh, pr, create, -t, a, -b, "- b"]
    action: pr_create
    fields: {body: "- b", title: a}
    effects: [change_github, network]
  - argv: [gh, pr, merge, "1", -sd]
    action: pr_merge
    fields: {delete_branch: true, pull_request: "1", squash: true}
    effects: [change_github, delete_remote_ref, network, rewrite_history]
  - argv: [gh, pr, checkout, "1", -f]
    action: pr_checkout
    fields: {force: true, pull_request: "1"}
    effects: [discard_changes, network, rewrite_history]
  - argv: [gh, api, repos/a/b, --paginate]
    action: api
    fields: {endpoint: repos/a/b, paginate: true}
    effects: [network]
  - argv: [gh, api, -X, GET, search/issues, -f, q=a]
    action: api
    fields: {endpoint: search/issues, method: GET, raw_field: [q=a]}
    effects: [network]
  - argv: [gh, api, repos/a/b/issues, -f, title=a]
    action: api
    fields: {endpoint: repos/a/b/issues, raw_field: [title=a]}
    effects: [change_github, delete_remote_ref, force_push, network]
  - argv: [gh, api, -XGET, -X=delete, repos/a/b]
    action: api
    fields: {endpoint: repos/a/b, method: delete}
    effects: [change_github, delete_remote_ref, force_push, network]
  - argv: [gh, run, download, "1"]
    action: run_download
    fields: {run: "1"}
    effects: [network, write_file]
  - argv: [gh, repo, clone, a/b]
    action: repo_clone
    fields: {repository: a/b}
    effects: [network, write_file]
  - argv: [gh, repo, clone, a/b, --, --upload-pack=canary]
    action: unmodeled
  - argv: [gh, extension, exec, a]
    action: unmodeled
