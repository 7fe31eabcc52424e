# pip, pip3 and python -m pip. Whatever fetches a package may build it, and so run its code.
format: 4
version: 1
name: pip
program: pip
describes: pip 23.2.1
syntax: {last_wins: true, short_equals: keep, dashed: false}
effects:
  write_file: Creates or changes a file
  delete_file: Removes a file or folder
  run_program: Runs a program or script that the line chooses
  network: Talks to another machine
versions: true
state:
  pip_settings: ["*/pip.conf", "*/pyvenv.cfg", "*-packages*"]
reads: [pip_settings]
global:
  options:
    help:
      flag: [-h, --help]
      anywhere: true
      when:
        - {without: [python], removes: &installs [network, write_file, delete_file, run_program]}
    debug: {flag: --debug, anywhere: true}
    isolated: {flag: --isolated, anywhere: true}
    require_virtualenv: {flag: --require-virtualenv, anywhere: true}
    python: {flag: --python, value: required, anywhere: true, adds: [run_program]}
    verbose: {flag: [-v, --verbose], anywhere: true, value: count}
    version: {flag: [-V, --version], anywhere: true}
    quiet: {flag: [-q, --quiet], anywhere: true, value: count}
    log: {flag: --log, value: required, anywhere: true, adds: [write_file]}
    no_input: {flag: --no-input, anywhere: true}
    keyring_provider:
      {flag: --keyring-provider, value: required, anywhere: true, not_like: disabled,
       adds: [run_program]}
    proxy: {flag: --proxy, value: required, anywhere: true}
    retries: {flag: --retries, value: required, anywhere: true}
    timeout: {flag: --timeout, value: required, anywhere: true}
    exists_action: {flag: --exists-action, value: required, anywhere: true, repeated: true}
    trusted_host: {flag: --trusted-host, value: required, anywhere: true, repeated: true}
    cert: {flag: --cert, value: required, anywhere: true}
    client_cert: {flag: --client-cert, value: required, anywhere: true}
    cache_dir: {flag: --cache-dir, value: required, anywhere: true, adds: [write_file]}
    no_cache_dir: {flag: --no-cache-dir, anywhere: true}
    disable_pip_version_check: {flag: --disable-pip-version-check, anywhere: true}
    no_color: {flag: --no-color, anywhere: true}
    no_python_version_warning: {flag: --no-python-version-warning, anywhere: true}
    use_feature: {flag: --use-feature, value: required, anywhere: true, repeated: true}
    use_deprecated: {flag: --use-deprecated, value: required, anywhere: true, repeated: true}
shell:
  about:
    usage: pip [global options]

  install:
    usage: pip [global options] install [options] [<packages>...]
    adds: *installs
    options:
      <<: &finds_packages
        requirement: {flag: [-r, --requirement], value: required, repeated: true}
        constraint: {flag: [-c, --constraint], value: required, repeated: true}
        no_deps: {flag: --no-deps}
        pre: {flag: --pre}
        src: {flag: --src, value: required}
        ignore_requires_python: {flag: --ignore-requires-python}
        no_build_isolation: {flag: --no-build-isolation}
        use_pep517: {flag: --use-pep517}
        check_build_dependencies: {flag: --check-build-dependencies}
        global_option: {flag: --global-option, value: required, repeated: true}
        no_binary: {flag: --no-binary, value: required, repeated: true}
        only_binary: {flag: --only-binary, value: required, repeated: true}
        prefer_binary: {flag: --prefer-binary}
        require_hashes: {flag: --require-hashes}
        progress_bar: {flag: --progress-bar, value: required}
        no_clean: {flag: --no-clean}
        index_url: {flag: [-i, --index-url], value: required}
        extra_index_url: {flag: --extra-index-url, value: required, repeated: true}
        no_index: {flag: --no-index}
        find_links: {flag: [-f, --find-links], value: required, repeated: true}
      editable: {flag: [-e, --editable], value: required, repeated: true}
      dry_run: {flag: --dry-run}
      target: {flag: [-t, --target], value: required}
      platform: {flag: --platform, value: required, repeated: true}
      python_version: {flag: --python-version, value: required}
      implementation: {flag: --implementation, value: required}
      abi: {flag: --abi, value: required, repeated: true}
      user: {flag: --user}
      root: {flag: --root, value: required}
      prefix: {flag: --prefix, value: required}
      upgrade: {flag: [-U, --upgrade]}
      upgrade_strategy: {flag: --upgrade-strategy, value: required}
      force_reinstall: {flag: --force-reinstall}
      ignore_installed: {flag: [-I, --ignore-installed]}
      break_system_packages: {flag: --break-system-packages}
      config_settings: {flag: [-C, --config-settings], value: required, repeated: true}
      compile: {flag: --compile}
      no_compile: {flag: --no-compile}
      no_warn_script_location: {flag: --no-warn-script-location}
      no_warn_conflicts: {flag: --no-warn-conflicts}
      root_user_action: {flag: --root-user-action, value: required}
      report: {flag: --report, value: required}

  download:
    usage: pip [global options] download [options] [<packages>...]
    adds: *installs
    options:
      <<: *finds_packages
      dest: {flag: [-d, --dest], value: required}
      platform: {flag: --platform, value: required, repeated: true}
      python_version: {flag: --python-version, value: required}
      implementation: {flag: --implementation, value: required}
      abi: {flag: --abi, value: required, repeated: true}

  wheel:
    usage: pip [global options] wheel [options] [<packages>...]
    adds: *installs
    options:
      <<: *finds_packages
      wheel_dir: {flag: [-w, --wheel-dir], value: required}
      editable: {flag: [-e, --editable], value: required, repeated: true}
      no_verify: {flag: --no-verify}
      config_settings: {flag: [-C, --config-settings], value: required, repeated: true}
      build_option: {flag: --build-option, value: required, repeated: true}

  uninstall:
    usage: pip [global options] uninstall [options] [<packages>...]
    adds: [write_file, delete_file]
    files: []
    options:
      # It may be an address, or a file that names one.
      requirement: {flag: [-r, --requirement], value: required, repeated: true, adds: [network]}
      yes: {flag: [-y, --yes]}
      root_user_action: {flag: --root-user-action, value: required}
      break_system_packages: {flag: --break-system-packages}

  list:
    usage: pip [global options] list [options]
    adds: [network]  # It asks the index whether there is a newer pip.
    options:
      outdated: {flag: [-o, --outdated]}
      uptodate: {flag: [-u, --uptodate]}
      editable: {flag: [-e, --editable]}
      local: {flag: [-l, --local]}
      user: {flag: --user}
      path: {flag: --path, value: required, repeated: true}
      pre: {flag: --pre}
      format: {flag: --format, value: required}
      not_required: {flag: --not-required}
      exclude_editable: {flag: --exclude-editable}
      include_editable: {flag: --include-editable}
      exclude: {flag: --exclude, value: required, repeated: true}
      index_url: {flag: [-i, --index-url], value: required}
      extra_index_url: {flag: --extra-index-url, value: required, repeated: true}
      no_index:
        flag: --no-index
        when: &stays_local [{without: [outdated, uptodate], removes: [network]}]
      find_links: {flag: [-f, --find-links], value: required, repeated: true}
      disable_pip_version_check:
        {flag: --disable-pip-version-check, overrides: true, when: *stays_local}

  freeze:
    usage: pip [global options] freeze [options]
    options:
      requirement: {flag: [-r, --requirement], value: required, repeated: true}
      local: {flag: [-l, --local]}
      user: {flag: --user}
      path: {flag: --path, value: required, repeated: true}
      all: {flag: --all}
      exclude_editable: {flag: --exclude-editable}
      exclude: {flag: --exclude, value: required, repeated: true}

  inspect:
    usage: pip [global options] inspect [options]
    options:
      local: {flag: --local}
      user: {flag: --user}
      path: {flag: --path, value: required, repeated: true}

  show:
    usage: pip [global options] show [options] [<packages>...]
    options:
      files: {flag: [-f, --files]}

  check:
    usage: pip [global options] check

  hash:
    usage: pip [global options] hash [options] <files>...
    options:
      algorithm: {flag: [-a, --algorithm], value: required}

  index_versions:
    usage: pip [global options] index versions [options] <package>
    adds: [network]
    options:
      platform: {flag: --platform, value: required, repeated: true}
      python_version: {flag: --python-version, value: required}
      implementation: {flag: --implementation, value: required}
      abi: {flag: --abi, value: required, repeated: true}
      ignore_requires_python: {flag: --ignore-requires-python}
      pre: {flag: --pre}
      no_binary: {flag: --no-binary, value: required, repeated: true}
      only_binary: {flag: --only-binary, value: required, repeated: true}
      index_url: {flag: [-i, --index-url], value: required}
      extra_index_url: {flag: --extra-index-url, value: required, repeated: true}
      no_index: {flag: --no-index}
      find_links: {flag: [-f, --find-links], value: required, repeated: true}

  config_list:
    usage: pip [global options] config list [options]
    unmodeled: [--editor]
    options:
      global: {flag: --global}
      user: {flag: --user}
      site: {flag: --site}

  config_get:
    usage: pip [global options] config get [options] <name>
    unmodeled: [--editor]
    options:
      global: {flag: --global}
      user: {flag: --user}
      site: {flag: --site}

  config_set:
    usage: pip [global options] config set [options] <name> <value>
    adds: [write_file]
    stores: [pip_settings]
    unmodeled: [--editor]
    options:
      global: {flag: --global}
      user: {flag: --user}
      site: {flag: --site}

  config_unset:
    usage: pip [global options] config unset [options] <name>
    adds: [write_file]
    stores: [pip_settings]
    unmodeled: [--editor]
    options:
      global: {flag: --global}
      user: {flag: --user}
      site: {flag: --site}

  cache_list:
    usage: pip [global options] cache list [options] [<pattern>]
    aliases: [cache dir, cache info]
    options:
      format: {flag: --format, value: required}

  cache_remove:
    usage: pip [global options] cache remove [options] [<pattern>]
    aliases: [cache purge]
    adds: [delete_file]
    files: [cache_dir]
    options:
      format: {flag: --format, value: required}
