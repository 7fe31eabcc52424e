# The everyday commands of npm. Any setting is a flag of any command, and only those listed are read.
# Whatever installs or packs runs the packages' scripts.
format: 4
version: 2
name: npm
program: npm
describes: npm 11.19.1
syntax: {last_wins: true, attached: long, clusters: false, dashed: false}
effects:
  write_file: Creates or changes a file
  delete_file: Removes a file or folder
  run_program: Runs a program or script that the line chooses
  network: Talks to another machine
  publish_package: Publishes a package to a registry
state:
  npm_settings: ["*npmrc", "*/.npm-init.js"]
reads: [npm_settings]
global:
  unmodeled: [-h]
  options:
    global: {flag: [-g, --global], anywhere: true}
    prefix: {flag: --prefix, value: required, anywhere: true}
    workspace: {flag: [-w, --workspace], value: required, repeated: true, anywhere: true}
    workspaces: {flag: --workspaces, anywhere: true}
    include_workspace_root: {flag: --include-workspace-root, anywhere: true}
    # Any command may ask it whether there is a newer npm.
    registry: {flag: --registry, value: required, anywhere: true, adds: [network]}
    save: {flag: [-S, --save], anywhere: true}
    no_save: {flag: --no-save, anywhere: true}
    save_dev: {flag: [-D, --save-dev], anywhere: true}
    save_exact: {flag: [-E, --save-exact], anywhere: true}
    save_optional: {flag: [-O, --save-optional], anywhere: true}
    save_prod: {flag: [-P, --save-prod], anywhere: true}
    save_peer: {flag: --save-peer, anywhere: true}
    omit: {flag: --omit, value: required, repeated: true, anywhere: true}
    include: {flag: --include, value: required, repeated: true, anywhere: true}
    production: {flag: --production, anywhere: true}
    legacy_peer_deps: {flag: --legacy-peer-deps, anywhere: true}
    force: {flag: [-f, --force], anywhere: true}
    no_audit: {flag: --no-audit, anywhere: true}
    no_fund: {flag: --no-fund, anywhere: true}
    no_package_lock: {flag: --no-package-lock, anywhere: true}
    package_lock_only: {flag: --package-lock-only, anywhere: true}
    prefer_offline: {flag: --prefer-offline, anywhere: true}
    audit_level: {flag: --audit-level, value: required, anywhere: true}
    # These remove nothing: a dependency from git is still fetched and prepared.
    ignore_scripts: {flag: --ignore-scripts, anywhere: true}
    dry_run: {flag: --dry-run, anywhere: true}
    offline: {flag: --offline, anywhere: true}
    if_present: {flag: --if-present, anywhere: true}
    yes: {flag: [-y, --yes], anywhere: true}
    package: {flag: --package, value: required, repeated: true, anywhere: true}
    tag: {flag: --tag, value: required, anywhere: true}
    access: {flag: --access, value: required, anywhere: true}
    no_git_tag_version: {flag: --no-git-tag-version, anywhere: true}
    all: {flag: [-a, --all], anywhere: true}
    depth: {flag: --depth, value: required, anywhere: true}
    json: {flag: --json, anywhere: true}
    long: {flag: [-l, --long], anywhere: true}
    parseable: {flag: [-p, --parseable], anywhere: true}
    silent: {flag: [-s, --silent], anywhere: true}
    quiet: {flag: [-q, --quiet], anywhere: true}
    verbose: {flag: --verbose, anywhere: true}
    loglevel: {flag: --loglevel, value: required, anywhere: true}
    no_progress: {flag: --no-progress, anywhere: true}
shell:
  about:
    usage: npm [global options] [options]
    options:
      version: {flag: [-v, --version]}

  install:
    usage: npm [global options] install [<packages>...]
    aliases: [i, add]
    adds: [network, write_file, delete_file, run_program]
    unmodeled:
      [--install-strategy, --legacy-bundling, --global-style, --strict-peer-deps, --prefer-dedupe,
       --package-lock, --foreground-scripts, --allow-directory, --allow-file, --allow-git,
       --allow-remote, --allow-scripts, --strict-allow-scripts, --dangerously-allow-all-scripts,
       --audit, --before, --min-release-age, --min-release-age-exclude, --bin-links, --fund, --cpu,
       --os, --libc, --install-links]

  ci:
    usage: npm [global options] ci
    aliases: [clean-install]
    adds: [network, write_file, delete_file, run_program]
    unmodeled:
      [--install-strategy, --legacy-bundling, --global-style, --strict-peer-deps,
       --foreground-scripts, --allow-directory, --allow-file, --allow-git, --allow-remote,
       --allow-scripts, --strict-allow-scripts, --dangerously-allow-all-scripts, --audit,
       --bin-links, --fund, --install-links]

  uninstall:
    usage: npm [global options] uninstall [<packages>...]
    aliases: [remove, rm, un]
    adds: [network, write_file, delete_file, run_program]
    unmodeled: [--install-links]

  update:
    usage: npm [global options] update [<packages>...]
    aliases: [up, upgrade]
    adds: [network, write_file, delete_file, run_program]
    unmodeled:
      [--install-strategy, --legacy-bundling, --global-style, --strict-peer-deps, --package-lock,
       --foreground-scripts, --allow-scripts, --strict-allow-scripts,
       --dangerously-allow-all-scripts, --audit, --before, --min-release-age,
       --min-release-age-exclude, --bin-links, --fund, --install-links]

  dedupe:
    usage: npm [global options] dedupe
    adds: [network, write_file, delete_file, run_program]
    unmodeled:
      [--install-strategy, --legacy-bundling, --global-style, --strict-peer-deps, --package-lock,
       --allow-directory, --allow-file, --allow-git, --allow-remote, --audit, --bin-links, --fund,
       --install-links]

  prune:
    usage: npm [global options] prune [<packages>...]
    adds: [network, write_file, delete_file, run_program]
    unmodeled: [--foreground-scripts, --install-links]

  rebuild:
    usage: npm [global options] rebuild [<packages>...]
    adds: [network, write_file, delete_file, run_program]
    unmodeled:
      [--bin-links, --foreground-scripts, --allow-scripts, --strict-allow-scripts,
       --dangerously-allow-all-scripts, --install-links]

  link:
    usage: npm [global options] link [<packages>...]
    adds: [network, write_file, delete_file, run_program]
    unmodeled:
      [--install-strategy, --legacy-bundling, --global-style, --strict-peer-deps, --package-lock,
       --allow-directory, --allow-file, --allow-git, --allow-remote, --audit, --bin-links, --fund,
       --install-links]

  run:
    usage: npm [global options] run [<script>] [<arguments>...]
    aliases: [run-script]
    operands:
      script: {adds: [run_program]}  # Without one, npm lists them.
      arguments: {dashed: true}
    unmodeled: [--foreground-scripts, --script-shell]

  test:
    usage: npm [global options] test [<arguments>...]
    aliases: [t]
    adds: [run_program]
    operands: &passed_on {arguments: {dashed: true}}
    unmodeled: [--script-shell]

  start:
    usage: npm [global options] start [<arguments>...]
    adds: [run_program]
    operands: *passed_on
    unmodeled: [--script-shell]

  exec:
    usage: npm [global options] exec [<arguments>...]
    aliases: [x]
    adds: [network, write_file, delete_file, run_program]
    operands: *passed_on
    unmodeled:
      [-c, --allow-scripts, --strict-allow-scripts, --dangerously-allow-all-scripts, --call]

  init:
    usage: npm [global options] init [options] [<initializer>] [<arguments>...]
    aliases: [create]
    adds: [write_file]
    files: [prefix]
    # After a change to a workspace, npm installs.
    options: &installs_workspaces
      workspace:
        flag: [-w, --workspace]
        value: required
        repeated: true
        overrides: true
        adds: &installs [network, write_file, delete_file, run_program]
      workspaces: {flag: --workspaces, overrides: true, adds: *installs}
    operands:
      initializer: {adds: [network, delete_file, run_program]}
      arguments: {dashed: true}
    unmodeled:
      [--init-author-name, --init-author-url, --init-license, --init-module, --init-type,
       --init-version, --init-private, --scope, --workspaces-update]

  ls:
    usage: npm [global options] ls [<packages>...]
    aliases: [list]
    unmodeled: [--link, --unicode, --install-links]

  explain:
    usage: npm [global options] explain <packages>...
    aliases: [why]

  root:
    usage: npm [global options] root

  prefix:
    usage: npm [global options] prefix

  config_get:
    usage: npm [global options] config get [<keys>...]
    aliases: [get]

  config_list:
    usage: npm [global options] config list
    aliases: [config ls]

  pkg_get:
    usage: npm [global options] pkg get [<keys>...]

  pkg_set:
    usage: npm [global options] pkg set <assignments>...
    files: [prefix]
    adds: [write_file]

  pkg_delete:
    usage: npm [global options] pkg delete <keys>...
    files: [prefix]
    adds: [write_file]

  view:
    usage: npm [global options] view [<spec>] [<keys>...]
    aliases: [info, show]
    adds: [network]

  outdated:
    usage: npm [global options] outdated [<packages>...]
    adds: [network]
    unmodeled: [--before, --min-release-age, --min-release-age-exclude]

  search:
    usage: npm [global options] search <terms>...
    adds: [network]
    unmodeled:
      [--color, --description, --searchlimit, --searchopts, --searchexclude, --prefer-online]

  audit:
    usage: npm [global options] audit
    adds: [network]
    unmodeled: [--package-lock, --foreground-scripts, --include-attestations, --install-links]

  audit_fix:
    usage: npm [global options] audit fix
    adds: [network, write_file, delete_file, run_program]

  ping:
    usage: npm [global options] ping
    adds: [network]

  whoami:
    usage: npm [global options] whoami
    adds: [network]

  version:
    usage: npm [global options] version [options] [<new_version>]
    options: *installs_workspaces
    operands:
      new_version: {adds: [write_file, run_program]}
    unmodeled:
      [--allow-same-version, --commit-hooks, --git-tag-version, --preid, --sign-git-tag,
       --workspaces-update]

  pack:
    usage: npm [global options] pack [<packages>...]
    adds: [network, write_file, delete_file, run_program]
    unmodeled: [--pack-destination]

  publish:
    usage: npm [global options] publish [<spec>]
    adds: [network, write_file, delete_file, run_program, publish_package]
    unmodeled: [--otp, --provenance]

  cache_clean:
    usage: npm [global options] cache clean
    adds: [delete_file]
    files: []
