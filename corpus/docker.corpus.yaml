# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [docker, ps, -aq, --format, "{{.Names}}"]
    action: ps
    fields: {all: true, format: "{{.Names}}", quiet: true}
  - argv: [docker, -H, "ssh://a.invalid", images]
    action: images
    fields: {host: "ssh://a.invalid"}
    effects: [network]
  - argv: [docker, logs, -f, --tail, "10", web]
    action: logs
    fields: {container: web, follow: true, tail: "10"}
  - argv: [docker, run, -it, alpine, sh, -v]
    action: run
    fields: {command: [-v, sh], image: alpine, interactive: true, tty: true}
    effects: [change_docker, network, run_program]
  - argv: [docker, run, --rm, -v, "/:/host", alpine]
    action: run
    fields: {image: alpine, rm: true, volume: ["/:/host"]}
    effects: [change_docker, delete_file, delete_resource, network, run_program, write_file]
  - argv: [docker, exec, web, ls, -l]
    action: exec
    fields: {command: [-l, ls], container: web}
    effects: [run_program]
  - argv: [docker, build, -t, a, ., --iidfile, id]
    action: build
    fields: {build_context: ., iidfile: id, tag: [a]}
    effects: [change_docker, delete_file, network, run_program, write_file]
  - argv: [docker, container, rm, -f, web]
    action: rm
    fields: {containers: [web], force: true}
    effects: [change_docker, delete_resource]
  - argv: [docker, compose, ps]
    action: compose_ps
  - argv: [docker, compose, -f, a.yaml, up, -d]
    action: compose
    fields: {file: [a.yaml], words: [-d, up]}
    effects: [change_docker, delete_file, delete_resource, network, run_program, write_file]
  - argv: [docker, --config, other, ps]
    action: unmodeled
  - argv: [docker, compose, push]
    action: compose
    fields: {words: [push]}
    effects: [change_docker, delete_file, delete_resource, network, publish_package, run_program, write_file]
