# The everyday commands of kubectl. Not seen: what a manifest holds, credential programs in the
# default kubeconfig, and the aliases and defaults in kuberc.
format: 4
version: 3
name: kubectl
program: kubectl
describes: kubectl 1.34.3

effects:
  network: May contact the cluster
  change_cluster: Creates, changes or deletes something in the cluster
  delete_resource: May delete resources from the cluster
  run_program: Runs a command in a container, or a local program that the line chooses
  write_file: Writes a local file, the kubeconfig included

syntax: {last_wins: true, short_equals: strip}

# A kubeconfig can name a program, and a kuberc can change the defaults of flags.
state:
  kube_settings: ["*/.kube*", "*/config", "*kubeconfig*", "*/kuberc"]
reads: [kube_settings]

global:
  # This file can define aliases and change the defaults of flags.
  unmodeled: [--kuberc]
  options:
    help:
      flag: [-h, --help]
      value: boolean-attached
      anywhere: true
      removes: [network, change_cluster, delete_resource, run_program, write_file]
    as: {flag: --as, value: required, anywhere: true}
    as_group: {flag: --as-group, value: required, repeated: true, anywhere: true}
    as_uid: {flag: --as-uid, value: required, anywhere: true}
    cache_dir: {flag: --cache-dir, value: required, anywhere: true, adds: [write_file]}
    certificate_authority: {flag: --certificate-authority, value: required, anywhere: true}
    client_certificate: {flag: --client-certificate, value: required, anywhere: true}
    client_key: {flag: --client-key, value: required, anywhere: true}
    cluster: {flag: --cluster, value: required, anywhere: true}
    context: {flag: --context, value: required, anywhere: true}
    disable_compression: {flag: --disable-compression, value: boolean-attached, anywhere: true}
    insecure_skip_tls_verify:
      {flag: --insecure-skip-tls-verify, value: boolean-attached, anywhere: true}
    # A kubeconfig can name a program that fetches the credentials.
    kubeconfig:
      flag: --kubeconfig
      value: required
      anywhere: true
      when:
        - adds: [run_program]
          except_in:
            [config_view, config_current_context, config_get_contexts, config_get_clusters,
             config_use_context, config_set_context, config_delete_context]
    log_flush_frequency: {flag: --log-flush-frequency, value: required, anywhere: true}
    match_server_version: {flag: --match-server-version, value: boolean-attached, anywhere: true}
    namespace: {flag: [-n, --namespace], value: required, anywhere: true}
    password: {flag: --password, value: required, anywhere: true}
    profile: {flag: --profile, value: required, anywhere: true, not_like: none, adds: [write_file]}
    profile_output: {flag: --profile-output, value: required, anywhere: true}
    request_timeout: {flag: --request-timeout, value: required, anywhere: true}
    server: {flag: [-s, --server], value: required, anywhere: true}
    tls_server_name: {flag: --tls-server-name, value: required, anywhere: true}
    token: {flag: --token, value: required, anywhere: true}
    user: {flag: --user, value: required, anywhere: true}
    username: {flag: --username, value: required, anywhere: true}
    v: {flag: [-v, --v], value: required, anywhere: true}
    vmodule: {flag: --vmodule, value: required, anywhere: true}
    warnings_as_errors: {flag: --warnings-as-errors, value: boolean-attached, anywhere: true}

shell:
  # ---- Reading

  get:
    usage: kubectl [global options] get [options] [<resources>...]
    adds: [network]
    options:
      <<:
        - &files
          filename: {flag: [-f, --filename], value: required, repeated: true}
          kustomize: {flag: [-k, --kustomize], value: required}
          recursive: {flag: [-R, --recursive], value: boolean-attached}
        - &printing
          output: {flag: [-o, --output], value: required}
          template: {flag: --template, value: required}
          allow_missing_template_keys:
            {flag: --allow-missing-template-keys, value: boolean-attached}
          show_managed_fields: {flag: --show-managed-fields, value: boolean-attached}
      all_namespaces: &all_namespaces {flag: [-A, --all-namespaces], value: boolean-attached}
      chunk_size: &chunk_size {flag: --chunk-size, value: required}
      field_selector: &field_selector {flag: --field-selector, value: required}
      ignore_not_found: {flag: --ignore-not-found, value: boolean-attached}
      label_columns: {flag: [-L, --label-columns], value: required, repeated: true}
      no_headers: &no_headers {flag: --no-headers, value: boolean-attached}
      output_watch_events: {flag: --output-watch-events, value: boolean-attached}
      raw: &raw {flag: --raw, value: required}
      selector: &selector {flag: [-l, --selector], value: required}
      server_print: {flag: --server-print, value: boolean-attached}
      show_kind: {flag: --show-kind, value: boolean-attached}
      show_labels: {flag: --show-labels, value: boolean-attached}
      sort_by: &sort_by {flag: --sort-by, value: required}
      subresource: &subresource {flag: --subresource, value: required}
      watch: &watch {flag: [-w, --watch], value: boolean-attached}
      watch_only: {flag: --watch-only, value: boolean-attached}

  describe:
    usage: kubectl [global options] describe [options] [<resources>...]
    adds: [network]
    options:
      <<: *files
      all_namespaces: *all_namespaces
      chunk_size: *chunk_size
      selector: *selector
      show_events: {flag: --show-events, value: boolean-attached}

  logs:
    usage: kubectl [global options] logs [options] [<pod> [<container_name>]]
    adds: [network]
    options:
      all_containers: {flag: --all-containers, value: boolean-attached}
      all_pods: {flag: --all-pods, value: boolean-attached}
      container: &container {flag: [-c, --container], value: required}
      follow: {flag: [-f, --follow], value: boolean-attached}
      ignore_errors: {flag: --ignore-errors, value: boolean-attached}
      insecure_skip_tls_verify_backend:
        {flag: --insecure-skip-tls-verify-backend, value: boolean-attached}
      limit_bytes: {flag: --limit-bytes, value: required}
      max_log_requests: {flag: --max-log-requests, value: required}
      pod_running_timeout: &pod_running_timeout {flag: --pod-running-timeout, value: required}
      prefix: {flag: --prefix, value: boolean-attached}
      previous: {flag: [-p, --previous], value: boolean-attached}
      selector: *selector
      since: {flag: --since, value: required}
      since_time: {flag: --since-time, value: required}
      tail: {flag: --tail, value: required}
      timestamps: {flag: --timestamps, value: boolean-attached}

  events:
    usage: kubectl [global options] events [options]
    adds: [network]
    options:
      <<: *printing
      all_namespaces: *all_namespaces
      chunk_size: *chunk_size
      for: {flag: --for, value: required}
      no_headers: *no_headers
      types: {flag: --types, value: required, repeated: true}
      watch: *watch

  top_pod:
    usage: kubectl [global options] top pod [options] [<name>]
    aliases: [top pods, top po]
    unmodeled: [--show-swap]
    adds: [network]
    options:
      all_namespaces: *all_namespaces
      containers: {flag: --containers, value: boolean-attached}
      field_selector: *field_selector
      no_headers: *no_headers
      selector: *selector
      sort_by: *sort_by
      sum: {flag: --sum, value: boolean-attached}
      use_protocol_buffers: {flag: --use-protocol-buffers, value: boolean-attached}

  top_node:
    usage: kubectl [global options] top node [options] [<name>]
    aliases: [top nodes, top no]
    unmodeled: [--show-swap]
    adds: [network]
    options:
      no_headers: *no_headers
      selector: *selector
      show_capacity: {flag: --show-capacity, value: boolean-attached}
      sort_by: *sort_by
      use_protocol_buffers: {flag: --use-protocol-buffers, value: boolean-attached}

  wait:
    usage: kubectl [global options] wait [options] [<resources>...]
    adds: [network]
    options:
      <<: *printing
      all: &all {flag: --all, value: boolean-attached}
      all_namespaces: *all_namespaces
      field_selector: *field_selector
      filename: &filename {flag: [-f, --filename], value: required, repeated: true}
      for: {flag: --for, value: required}
      local: {flag: --local, value: boolean-attached}
      recursive: &recursive {flag: [-R, --recursive], value: boolean-attached}
      selector: *selector
      timeout: &timeout {flag: --timeout, value: required}

  diff:
    usage: kubectl [global options] diff [options]
    adds: [network]
    options:
      <<: *files
      concurrency: {flag: --concurrency, value: required}
      field_manager: &field_manager {flag: --field-manager, value: required}
      force_conflicts: {flag: --force-conflicts, value: boolean-attached}
      prune: {flag: --prune, value: boolean-attached}
      prune_allowlist: {flag: --prune-allowlist, value: required, repeated: true}
      selector: *selector
      server_side: {flag: --server-side, value: boolean-attached}
      show_managed_fields: &show_managed_fields
        {flag: --show-managed-fields, value: boolean-attached}

  explain:
    usage: kubectl [global options] explain [options] <resource>
    adds: [network]
    options:
      api_version: {flag: --api-version, value: required}
      output: &output {flag: [-o, --output], value: required}
      recursive: {flag: --recursive, value: boolean-attached}

  api_resources:
    usage: kubectl [global options] api-resources [options]
    adds: [network]
    unmodeled: [--show-managed-fields]
    options:
      api_group: {flag: --api-group, value: required}
      cached: {flag: --cached, value: boolean-attached}
      categories: {flag: --categories, value: required, repeated: true}
      namespaced: {flag: --namespaced, value: boolean-attached}
      no_headers: *no_headers
      output: *output
      sort_by: *sort_by
      verbs: {flag: --verbs, value: required, repeated: true}

  api_versions:
    usage: kubectl [global options] api-versions
    adds: [network]

  cluster_info:
    usage: kubectl [global options] cluster-info
    adds: [network]

  version:
    usage: kubectl [global options] version [options]
    adds: [network]
    options:
      client: {flag: --client, value: boolean-attached, removes: [network]}
      output: *output

  auth_can_i:
    usage: kubectl [global options] auth can-i [options] [<verb> [<resource> [<name>]]]
    adds: [network]
    options:
      all_namespaces: *all_namespaces
      list: {flag: --list, value: boolean-attached}
      no_headers: *no_headers
      quiet: &quiet {flag: [-q, --quiet], value: boolean-attached}
      subresource: *subresource

  auth_whoami:
    usage: kubectl [global options] auth whoami [options]
    adds: [network]
    options:
      <<: *printing

  # ---- Changing

  # A manifest may ask for anything, and so may what is typed into an editor.
  apply:
    usage: kubectl [global options] apply [options]
    reads: [stdin]
    adds: [network, change_cluster]
    options:
      <<: [*files, *printing]
      all: *all
      cascade: &cascade {flag: --cascade, value: optional}
      # The mode must be attached; without one it is client.
      dry_run: &dry_run
        flag: --dry-run
        value: optional
        like: &dry_modes ["", client, server, "true"]
        removes: &changes [change_cluster, delete_resource]
        when: [{like: *dry_modes, without: [kubeconfig], removes: [run_program]}]
      field_manager: *field_manager
      force: {flag: --force, value: boolean-attached, adds: [delete_resource]}
      force_conflicts: {flag: --force-conflicts, value: boolean-attached}
      grace_period: &grace_period {flag: --grace-period, value: required}
      openapi_patch: {flag: --openapi-patch, value: boolean-attached}
      overwrite: &overwrite {flag: --overwrite, value: boolean-attached}
      prune: {flag: --prune, value: boolean-attached, adds: [delete_resource]}
      prune_allowlist: {flag: --prune-allowlist, value: required, repeated: true}
      selector: *selector
      server_side: {flag: --server-side, value: boolean-attached}
      subresource: *subresource
      timeout: *timeout
      validate: &validate {flag: --validate, value: optional}
      wait: &wait {flag: --wait, value: boolean-attached}

  create:
    usage: kubectl [global options] create [options]
    reads: [stdin]
    adds: [network, change_cluster]
    options:
      <<: [*files, *printing]
      # Both --raw and --edit ignore --dry-run.
      dry_run:
        flag: --dry-run
        value: optional
        when: [{like: *dry_modes, without: [raw, edit], removes: *changes}]
      edit: {flag: --edit, value: boolean-attached}
      field_manager: *field_manager
      # A request to any path may evict a pod, or run a command in one.
      raw: {<<: *raw, adds: [delete_resource, run_program]}
      save_config: &save_config {flag: --save-config, value: boolean-attached}
      selector: *selector
      validate: *validate
      windows_line_endings: {flag: --windows-line-endings, value: boolean-attached}

  create_namespace:
    usage: kubectl [global options] create namespace [options] <name>
    aliases: [create ns]
    adds: [network, change_cluster]
    options:
      <<: *printing
      dry_run: *dry_run
      field_manager: *field_manager
      save_config: *save_config
      validate: *validate

  create_configmap:
    usage: kubectl [global options] create configmap [options] <name>
    aliases: [create cm]
    adds: [network, change_cluster]
    options:
      <<: *printing
      append_hash: {flag: --append-hash, value: boolean-attached}
      dry_run: *dry_run
      field_manager: *field_manager
      from_env_file: {flag: --from-env-file, value: required, repeated: true}
      from_file: {flag: --from-file, value: required, repeated: true}
      from_literal: {flag: --from-literal, value: required, repeated: true}
      save_config: *save_config
      validate: *validate

  create_secret_generic:
    usage: kubectl [global options] create secret generic [options] <name>
    adds: [network, change_cluster]
    options:
      <<: *printing
      append_hash: {flag: --append-hash, value: boolean-attached}
      dry_run: *dry_run
      field_manager: *field_manager
      from_env_file: {flag: --from-env-file, value: required, repeated: true}
      from_file: {flag: --from-file, value: required, repeated: true}
      from_literal: {flag: --from-literal, value: required, repeated: true}
      save_config: *save_config
      type: &type {flag: --type, value: required}
      validate: *validate

  create_deployment:
    usage: kubectl [global options] create deployment [options] <name> [-- <command>...]
    aliases: [create deploy]
    adds: [network, change_cluster]
    options:
      <<: *printing
      dry_run: *dry_run
      field_manager: *field_manager
      image: {flag: --image, value: required, repeated: true}
      port: &port {flag: --port, value: required}
      replicas: {flag: [-r, --replicas], value: required}
      save_config: *save_config
      validate: *validate
    operands:
      command: {adds: [run_program]}

  create_job:
    usage: kubectl [global options] create job [options] <name> [-- <command>...]
    adds: [network, change_cluster]
    options:
      <<: *printing
      dry_run: *dry_run
      field_manager: *field_manager
      from: {flag: --from, value: required}
      image: {flag: --image, value: required}
      save_config: *save_config
      validate: *validate
    operands:
      command: {adds: [run_program]}

  replace:
    usage: kubectl [global options] replace [options]
    reads: [stdin]
    adds: [network, change_cluster]
    options:
      <<: [*files, *printing]
      cascade: *cascade
      dry_run: &dry_run_unless_raw
        flag: --dry-run
        value: optional
        when: [{like: *dry_modes, without: [raw], removes: *changes}]
      field_manager: *field_manager
      force: {flag: --force, value: boolean-attached, adds: [delete_resource]}
      grace_period: *grace_period
      raw: *raw
      save_config: *save_config
      subresource: *subresource
      timeout: *timeout
      validate: *validate
      wait: *wait

  patch:
    usage: kubectl [global options] patch [options] [<resources>...]
    adds: [network, change_cluster]
    options:
      <<: [*files, *printing]
      dry_run: *dry_run
      field_manager: *field_manager
      local: &local {flag: --local, value: boolean-attached, removes: [change_cluster]}
      patch: {flag: [-p, --patch], value: required}
      patch_file: {flag: --patch-file, value: required}
      subresource: *subresource
      type: *type

  edit:
    usage: kubectl [global options] edit [options] [<resources>...]
    reads: [stdin]
    adds: [network, change_cluster]
    options:
      <<: [*files, *printing]
      field_manager: *field_manager
      output_patch: {flag: --output-patch, value: boolean-attached}
      save_config: *save_config
      subresource: *subresource
      validate: *validate
      windows_line_endings: {flag: --windows-line-endings, value: boolean-attached}

  label:
    usage: kubectl [global options] label [options] [<resources_and_labels>...]
    adds: [network, change_cluster]
    options:
      <<: [*files, *printing]
      all: *all
      all_namespaces: *all_namespaces
      dry_run: *dry_run
      field_manager: *field_manager
      field_selector: *field_selector
      list: &list {flag: --list, value: boolean-attached, removes: [change_cluster]}
      local: *local
      overwrite: *overwrite
      resource_version: &resource_version {flag: --resource-version, value: required}
      selector: *selector

  annotate:
    usage: kubectl [global options] annotate [options] [<resources_and_annotations>...]
    adds: [network, change_cluster]
    options:
      <<: [*files, *printing]
      all: *all
      all_namespaces: *all_namespaces
      dry_run: *dry_run
      field_manager: *field_manager
      field_selector: *field_selector
      list: *list
      local: *local
      overwrite: *overwrite
      resource_version: *resource_version
      selector: *selector

  scale:
    usage: kubectl [global options] scale [options] [<resources>...]
    adds: [network, change_cluster]
    options:
      <<: [*files, *printing]
      all: *all
      current_replicas: {flag: --current-replicas, value: required}
      dry_run: *dry_run
      replicas: {flag: --replicas, value: required}
      resource_version: *resource_version
      selector: *selector
      timeout: *timeout

  expose:
    usage: kubectl [global options] expose [options] [<resources>...]
    adds: [network, change_cluster]
    options:
      <<: [*files, *printing]
      cluster_ip: {flag: --cluster-ip, value: required}
      dry_run: *dry_run
      external_ip: {flag: --external-ip, value: required}
      field_manager: *field_manager
      labels: {flag: [-l, --labels], value: required}
      load_balancer_ip: {flag: --load-balancer-ip, value: required}
      name: {flag: --name, value: required}
      override_type: {flag: --override-type, value: required}
      overrides: {flag: --overrides, value: required}
      port: *port
      protocol: {flag: --protocol, value: required}
      save_config: *save_config
      selector: {flag: --selector, value: required}
      session_affinity: {flag: --session-affinity, value: required}
      target_port: {flag: --target-port, value: required}
      type: *type

  set_image:
    usage: kubectl [global options] set image [options] [<resources_and_images>...]
    adds: [network, change_cluster]
    options:
      <<: [*files, *printing]
      all: *all
      dry_run: *dry_run
      field_manager: *field_manager
      local: *local
      selector: *selector

  set_env:
    usage: kubectl [global options] set env [options] [<resources_and_variables>...]
    adds: [network, change_cluster]
    options:
      <<: [*files, *printing]
      all: *all
      containers: {flag: [-c, --containers], value: required}
      dry_run: *dry_run
      env: {flag: [-e, --env], value: required, repeated: true}
      field_manager: *field_manager
      from: {flag: --from, value: required}
      keys: {flag: --keys, value: required, repeated: true}
      list: *list
      local: *local
      overwrite: *overwrite
      prefix: {flag: --prefix, value: required}
      resolve: {flag: --resolve, value: boolean-attached}
      selector: *selector

  delete:
    usage: kubectl [global options] delete [options] [<resources>...]
    adds: [network, change_cluster, delete_resource]
    options:
      <<: *files
      all: *all
      all_namespaces: *all_namespaces
      cascade: *cascade
      dry_run: *dry_run_unless_raw
      field_selector: *field_selector
      force: &force {flag: --force, value: boolean-attached}
      grace_period: *grace_period
      ignore_not_found: {flag: --ignore-not-found, value: boolean-attached}
      interactive: {flag: [-i, --interactive], value: boolean-attached}
      now: {flag: --now, value: boolean-attached}
      output: *output
      raw: *raw
      selector: *selector
      timeout: *timeout
      wait: *wait

  # ---- Rollouts and nodes

  rollout_status:
    usage: kubectl [global options] rollout status [options] [<resources>...]
    adds: [network]
    options:
      <<: *files
      revision: {flag: --revision, value: required}
      selector: *selector
      timeout: *timeout
      watch: *watch

  rollout_history:
    usage: kubectl [global options] rollout history [options] [<resources>...]
    adds: [network]
    options:
      <<: [*files, *printing]
      revision: {flag: --revision, value: required}
      selector: *selector

  rollout_restart:
    usage: kubectl [global options] rollout restart [options] [<resources>...]
    adds: [network, change_cluster]
    options:
      <<: [*files, *printing]
      field_manager: *field_manager
      selector: *selector

  rollout_undo:
    usage: kubectl [global options] rollout undo [options] [<resources>...]
    adds: [network, change_cluster]
    options:
      <<: [*files, *printing]
      dry_run: *dry_run
      selector: *selector
      to_revision: {flag: --to-revision, value: required}

  rollout_pause:
    usage: kubectl [global options] rollout pause [options] [<resources>...]
    adds: [network, change_cluster]
    options:
      <<: [*files, *printing]
      field_manager: *field_manager
      selector: *selector

  rollout_resume:
    usage: kubectl [global options] rollout resume [options] [<resources>...]
    adds: [network, change_cluster]
    options:
      <<: [*files, *printing]
      field_manager: *field_manager
      selector: *selector

  cordon:
    usage: kubectl [global options] cordon [options] [<nodes>...]
    adds: [network, change_cluster]
    options:
      dry_run: *dry_run
      selector: *selector

  uncordon:
    usage: kubectl [global options] uncordon [options] [<nodes>...]
    adds: [network, change_cluster]
    options:
      dry_run: *dry_run
      selector: *selector

  drain:
    usage: kubectl [global options] drain [options] [<nodes>...]
    adds: [network, change_cluster, delete_resource]
    options:
      chunk_size: *chunk_size
      delete_emptydir_data: {flag: --delete-emptydir-data, value: boolean-attached}
      disable_eviction: {flag: --disable-eviction, value: boolean-attached}
      dry_run: *dry_run
      force: *force
      grace_period: *grace_period
      ignore_daemonsets: {flag: --ignore-daemonsets, value: boolean-attached}
      pod_selector: {flag: --pod-selector, value: required}
      selector: *selector
      skip_wait_for_delete_timeout: {flag: --skip-wait-for-delete-timeout, value: required}
      timeout: *timeout

  taint:
    usage: kubectl [global options] taint [options] <nodes_and_taints>...
    adds: [network, change_cluster]
    options:
      <<: *printing
      all: *all
      dry_run: *dry_run
      field_manager: *field_manager
      overwrite: *overwrite
      selector: *selector
      validate: *validate

  # ---- Containers

  exec:
    usage: kubectl [global options] exec [options] [<pod>] -- <command>...
    adds: [network, run_program]
    options:
      container: *container
      filename: *filename
      pod_running_timeout: *pod_running_timeout
      quiet: *quiet
      stdin: {flag: [-i, --stdin], value: boolean-attached}
      tty: {flag: [-t, --tty], value: boolean-attached}

  run:
    usage: kubectl [global options] run [options] <name> [<arguments>...]
    adds: [network, change_cluster, run_program]
    options:
      <<: [*files, *printing]
      annotations: {flag: --annotations, value: required, repeated: true}
      attach: {flag: --attach, value: boolean-attached}
      cascade: *cascade
      command: {flag: --command, value: boolean-attached}
      dry_run: *dry_run
      env: {flag: --env, value: required, repeated: true}
      expose: {flag: --expose, value: boolean-attached}
      field_manager: *field_manager
      force: *force
      grace_period: *grace_period
      image: {flag: --image, value: required}
      image_pull_policy: {flag: --image-pull-policy, value: required}
      labels: {flag: [-l, --labels], value: required}
      leave_stdin_open: {flag: --leave-stdin-open, value: boolean-attached}
      override_type: {flag: --override-type, value: required}
      overrides: {flag: --overrides, value: required}
      pod_running_timeout: *pod_running_timeout
      port: *port
      privileged: {flag: --privileged, value: boolean-attached}
      quiet: *quiet
      restart: {flag: --restart, value: required}
      rm: {flag: --rm, value: boolean-attached, adds: [delete_resource]}
      save_config: *save_config
      stdin: {flag: [-i, --stdin], value: boolean-attached}
      timeout: *timeout
      tty: {flag: [-t, --tty], value: boolean-attached}
      wait: *wait

  cp:
    usage: kubectl [global options] cp [options] <source> <destination>
    adds: [network]
    options:
      container: *container
      no_preserve: {flag: --no-preserve, value: boolean-attached}
      retries: {flag: --retries, value: required}
    operands:
      # A colon marks the side that is in a pod.
      source:
        like: "*:*"
        adds: [write_file]
        # The path goes to tar in the container, which reads it as a flag.
        when: &tar_flag [{like: "*:-*", adds: [run_program]}]
      destination: {like: "*:*", adds: [change_cluster], when: *tar_flag}

  port_forward:
    usage: kubectl [global options] port-forward [options] <resource> <ports>...
    adds: [network]
    options:
      address: {flag: --address, value: required, repeated: true}
      pod_running_timeout: *pod_running_timeout

  # ---- The kubeconfig

  config_view:
    usage: kubectl [global options] config view [options]
    options:
      <<: *printing
      flatten: {flag: --flatten, value: boolean-attached}
      merge: {flag: --merge, value: boolean-attached}
      minify: {flag: --minify, value: boolean-attached}
      raw: {flag: --raw, value: boolean-attached}

  config_current_context:
    usage: kubectl [global options] config current-context

  config_get_contexts:
    usage: kubectl [global options] config get-contexts [options] [<names>...]
    options:
      no_headers: *no_headers
      output: *output

  config_get_clusters:
    usage: kubectl [global options] config get-clusters

  config_use_context:
    usage: kubectl [global options] config use-context <name>
    files: [kubeconfig]
    aliases: [config use]
    adds: [write_file]

  config_set_context:
    usage: kubectl [global options] config set-context [options] [<name>]
    files: [kubeconfig]
    adds: [write_file]
    options:
      current: {flag: --current, value: boolean-attached}

  config_delete_context:
    usage: kubectl [global options] config delete-context <name>
    files: [kubeconfig]
    adds: [write_file]
