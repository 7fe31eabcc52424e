# Golden cases for kubectl 1.34.3. They are model-labelled: each expectation was worked out
# from the tool's manual and help, not taken from the parser.
case:
  # Reading, and where global options stand
  - argv: [kubectl, get, pods]
    action: get
    fields: {resources: [pods]}
    effects: [network]
  - argv: [kubectl, -n, web, get, pods, -o, wide]
    action: get
    fields: {namespace: web, resources: [pods], output: wide}
    effects: [network]
  - argv: [kubectl, get, pods, -n=web, -ojson]
    action: get
    fields: {namespace: web, resources: [pods], output: json}
    effects: [network]
  - argv: [kubectl, get, -Aw, pods]
    action: get
    fields: {all_namespaces: true, watch: true, resources: [pods]}
    effects: [network]
  - argv: [kubectl, get, pods, -A=false]
    action: get
    fields: {resources: [pods]}
    effects: [network]
  - argv: [kubectl, get, pods, -n, a, --namespace, b]
    action: get
    fields: {resources: [pods], namespace: b}
    effects: [network]
  - argv: [kubectl, get, pods, --all-name]
    action: unmodeled
    note: kubectl takes no abbreviations.
  - argv: [kubectl, rollout, --context, prod, status, deploy/web]
    action: rollout_status
    fields: {context: prod, resources: [deploy/web]}
    effects: [network]
  - argv: [kubectl, describe, pod, web-0]
    action: describe
    fields: {resources: [pod, web-0]}
    effects: [network]
  - argv: [kubectl, logs, -fc, app, web-0, --tail, "-1"]
    action: logs
    fields: {follow: true, container: app, pod: web-0, tail: "-1"}
    effects: [network]
  - argv: [kubectl, top, po, --containers]
    action: top_pod
    fields: {containers: true}
    effects: [network]
  - argv: [kubectl, auth, can-i, delete, pods]
    action: auth_can_i
    fields: {verb: delete, resource: pods}
    effects: [network]
  - argv: [kubectl, wait, --for=condition=Ready, pod/web-0]
    action: wait
    fields: {for: condition=Ready, resources: [pod/web-0]}
    effects: [network]
  - argv: [kubectl, version, --client]
    action: version
    fields: {client: true}
  - argv: [kubectl, version, --client=false]
    action: version
    effects: [network]
  - argv: [kubectl, get, pods, --profile, cpu]
    action: get
    fields: {resources: [pods], profile: cpu}
    effects: [network, write_file]

  # Changing and deleting
  - argv: [kubectl, apply, -f, a.yaml, -f, b.yaml]
    action: apply
    fields: {filename: [a.yaml, b.yaml]}
    effects: [change_cluster, network]
  - argv: [kubectl, apply, -f, "-", --dry-run=server]
    action: apply
    fields: {filename: ["-"], dry_run: server}
    effects: [network]
  - argv: [kubectl, apply, -k, ., --dry-run=client, --dry-run=none]
    action: apply
    fields: {kustomize: ., dry_run: none}
    effects: [change_cluster, network]
  - argv: [kubectl, apply, -f, ., --prune, -l, app=web]
    action: apply
    fields: {filename: [.], prune: true, selector: app=web}
    effects: [change_cluster, delete_resource, network]
  - argv: [kubectl, apply, -f, ., --prune=false]
    action: apply
    fields: {filename: [.]}
    effects: [change_cluster, network]
  - argv: [kubectl, create, ns, web]
    action: create_namespace
    fields: {name: web}
    effects: [change_cluster, network]
  - argv: [kubectl, create, secret, generic, db, --from-literal=user=ada]
    action: create_secret_generic
    fields: {name: db, from_literal: [user=ada]}
    effects: [change_cluster, network]
  - argv: [kubectl, create, role, reader]
    action: unmodeled
  - argv: [kubectl, delete, pod, web-0, --force, --grace-period, "0"]
    action: delete
    fields: {resources: [pod, web-0], force: true, grace_period: "0"}
    effects: [change_cluster, delete_resource, network]
  - argv: [kubectl, delete, pods, --all, --dry-run=client]
    action: delete
    fields: {resources: [pods], all: true, dry_run: client}
    effects: [network]
  - argv: [kubectl, delete, pod, web-0, --dry-run, none]
    action: delete
    fields: {resources: [pod, web-0, none], dry_run: ""}
    effects: [network]
    note: The mode must be attached.
  - argv: [kubectl, delete, --raw, /api/v1/namespaces/web, --dry-run=client]
    action: delete
    fields: {raw: /api/v1/namespaces/web, dry_run: client}
    effects: [change_cluster, delete_resource, network]
  - argv: [kubectl, delete, pod, web-0, --wait=maybe]
    action: unmodeled
  - argv: [kubectl, delete, --help]
    action: delete
    fields: {help: true}
  - argv: [kubectl, replace, --force, -f, a.yaml]
    action: replace
    fields: {force: true, filename: [a.yaml]}
    effects: [change_cluster, delete_resource, network]
  - argv: [kubectl, scale, deploy/web, --replicas, "0"]
    action: scale
    fields: {resources: [deploy/web], replicas: "0"}
    effects: [change_cluster, network]
  - argv: [kubectl, label, pod, web-0, tier-]
    action: label
    fields: {resources_and_labels: [pod, web-0, tier-]}
    effects: [change_cluster, network]
  - argv: [kubectl, set, image, deploy/web, "app=web:2"]
    action: set_image
    fields: {resources_and_images: [deploy/web, "app=web:2"]}
    effects: [change_cluster, network]
  - argv: [kubectl, rollout, restart, deploy/web]
    action: rollout_restart
    fields: {resources: [deploy/web]}
    effects: [change_cluster, network]
  - argv: [kubectl, drain, node-1, --ignore-daemonsets]
    action: drain
    fields: {nodes: [node-1], ignore_daemonsets: true}
    effects: [change_cluster, delete_resource, network]

  # Containers and the kubeconfig
  - argv: [kubectl, exec, -it, web-0, --, sh, -c, date]
    action: exec
    fields: {stdin: true, tty: true, pod: web-0, command: [sh, -c, date]}
    effects: [network, run_program]
  - argv: [kubectl, exec, web-0, --, ls, --help]
    action: exec
    fields: {pod: web-0, command: [ls, --help]}
    effects: [network, run_program]
  - argv: [kubectl, exec, web-0, date]
    action: unmodeled
    note: The command must follow --.
  - argv: [kubectl, run, tmp, --rm, -it, --image=busybox, --, sh]
    action: run
    fields: {name: tmp, rm: true, stdin: true, tty: true, image: busybox, arguments: [sh]}
    effects: [change_cluster, delete_resource, network, run_program]
  - argv: [kubectl, cp, "web-0:/var/log/app.log", app.log]
    action: cp
    fields: {source: "web-0:/var/log/app.log", destination: app.log}
    effects: [network, write_file]
  - argv: [kubectl, cp, app.conf, "web-0:/etc/"]
    action: cp
    fields: {source: app.conf, destination: "web-0:/etc/"}
    effects: [change_cluster, network]
  - argv: [kubectl, port-forward, svc/web, "8080:80"]
    action: port_forward
    fields: {resource: svc/web, ports: ["8080:80"]}
    effects: [network]
  - argv: [kubectl, config, current-context]
    action: config_current_context
  - argv: [kubectl, config, use, prod]
    action: config_use_context
    fields: {name: prod}
    effects: [write_file]
  - argv: [kubectl, config, set-context, --current, --namespace=web]
    action: config_set_context
    fields: {current: true, namespace: web}
    effects: [write_file]
  - argv: [kubectl, create, -f, x.yaml, --edit, --dry-run=client]
    action: create
    fields: {dry_run: client, edit: true, filename: [x.yaml]}
    effects: [change_cluster, network]
  - argv: [kubectl, create, -f, x.yaml, --dry-run=client]
    action: create
    fields: {dry_run: client, filename: [x.yaml]}
    effects: [network]
  - argv: [kubectl, --kubeconfig, other, get, pods]
    action: get
    fields: {kubeconfig: other, resources: [pods]}
    effects: [network, run_program]
  - argv: [kubectl, --kubeconfig, other, apply, -f, x.yaml, --dry-run=client]
    action: apply
    fields: {dry_run: client, filename: [x.yaml], kubeconfig: other}
    effects: [network, run_program]
  - argv: [kubectl, --kubeconfig, other, config, view]
    action: config_view
    fields: {kubeconfig: other}
  - argv: [kubectl, cp, "web-0:--checkpoint-action=exec=date", out]
    action: cp
    fields: {destination: out, source: "web-0:--checkpoint-action=exec=date"}
    effects: [network, run_program, write_file]
