# The everyday commands of docker. Talking to the local daemon is no effect.
format: 4
version: 2
name: docker
program: docker
describes: Docker 28.2.2
syntax: {last_wins: true, short_equals: strip}
effects:
  write_file: Creates or changes a file
  delete_file: Removes a file or folder
  run_program: Runs a program or script that the line chooses
  network: Talks to another machine
  change_docker: Creates, changes or removes containers, images, volumes or networks
  delete_resource: Removes containers, images, volumes or networks
  publish_package: Publishes a package to a registry
state:
  docker_settings: ["*/config.json", "*/.docker*", "*/cli-plugins*"]
  compose_file: ["*compose*.y*ml", "*/.env"]
reads: [docker_settings]
global:
  unmodeled: [--config, --tls, --tlscacert, --tlscert, --tlskey, --tlsverify]
  options:
    host: {flag: [-H, --host], value: required, adds: [network]}
    context: {flag: [-c, --context], value: required, adds: [network]}
    debug: {flag: [-D, --debug]}
    log_level: {flag: [-l, --log-level], value: required}
shell:
  about:
    usage: docker [global options] [options]
    options:
      version: {flag: [-v, --version]}

  version:
    usage: docker [global options] version [options]
    options:
      format: {flag: [-f, --format], value: required}

  info:
    usage: docker [global options] info [options]
    aliases: [system info]
    options:
      format: {flag: [-f, --format], value: required}

  ps:
    usage: docker [global options] ps [options]
    aliases: [container ls, container ps, container list]
    options:
      all: {flag: [-a, --all]}
      filter: {flag: [-f, --filter], value: required, repeated: true}
      format: {flag: --format, value: required}
      last: {flag: [-n, --last], value: required}
      latest: {flag: [-l, --latest]}
      no_trunc: {flag: --no-trunc}
      quiet: {flag: [-q, --quiet]}
      size: {flag: [-s, --size]}

  images:
    usage: docker [global options] images [options] [<repository>]
    aliases: [image ls, image list]
    unmodeled: [--tree]
    options:
      all: {flag: [-a, --all]}
      digests: {flag: --digests}
      filter: {flag: [-f, --filter], value: required, repeated: true}
      format: {flag: --format, value: required}
      no_trunc: {flag: --no-trunc}
      quiet: {flag: [-q, --quiet]}

  inspect:
    usage: docker [global options] inspect [options] <objects>...
    aliases: [container inspect, image inspect, network inspect, volume inspect]
    options:
      format: {flag: [-f, --format], value: required}
      size: {flag: [-s, --size]}
      type: {flag: --type, value: required}

  logs:
    usage: docker [global options] logs [options] <container>
    aliases: [container logs]
    options:
      follow: {flag: [-f, --follow]}
      tail: {flag: [-n, --tail], value: required}
      since: {flag: --since, value: required}
      until: {flag: --until, value: required}
      timestamps: {flag: [-t, --timestamps]}
      details: {flag: --details}

  stats:
    usage: docker [global options] stats [options] [<containers>...]
    options:
      all: {flag: [-a, --all]}
      format: {flag: --format, value: required}
      no_stream: {flag: --no-stream}
      no_trunc: {flag: --no-trunc}

  history:
    usage: docker [global options] history [options] <image>
    unmodeled: [--platform]
    options:
      format: {flag: --format, value: required}
      human: {flag: [-H, --human]}
      no_trunc: {flag: --no-trunc}
      quiet: {flag: [-q, --quiet]}

  top:
    usage: docker [global options] top <container>

  port:
    usage: docker [global options] port <container> [<port>]

  diff:
    usage: docker [global options] diff <container>

  network_ls:
    usage: docker [global options] network ls [options]
    options:
      filter: {flag: [-f, --filter], value: required, repeated: true}
      format: {flag: --format, value: required}
      no_trunc: {flag: --no-trunc}
      quiet: {flag: [-q, --quiet]}

  volume_ls:
    usage: docker [global options] volume ls [options]
    unmodeled: [--cluster]
    options:
      filter: {flag: [-f, --filter], value: required, repeated: true}
      format: {flag: --format, value: required}
      quiet: {flag: [-q, --quiet]}

  system_df:
    usage: docker [global options] system df [options]
    options:
      format: {flag: --format, value: required}
      verbose: {flag: [-v, --verbose]}

  context_ls:
    usage: docker [global options] context ls [options]
    options:
      format: {flag: --format, value: required}
      quiet: {flag: [-q, --quiet]}

  run:
    usage: docker [global options] run [options] <image> [<command>...]
    aliases: [container run]
    adds: [network, run_program, change_docker]
    options_first: true
    unmodeled:
      [--annotation, -a, --attach, --blkio-weight, --blkio-weight-device, --cap-add, --cap-drop,
       --cgroup-parent, --cgroupns, --cidfile, --cpu-count, --cpu-percent, --cpu-period,
       --cpu-quota, --cpu-rt-period, --cpu-rt-runtime, -c, --cpu-shares, --cpuset-cpus,
       --cpuset-mems, --detach-keys, --device, --device-cgroup-rule, --device-read-bps,
       --device-read-iops, --device-write-bps, --device-write-iops, --disable-content-trust, --dns,
       --dns-option, --dns-search, --domainname, --expose, --group-add, --health-cmd,
       --health-interval, --health-retries, --health-start-interval, --health-start-period,
       --health-timeout, --io-maxbandwidth, --io-maxiops, --ip, --ip6, --ipc, --isolation,
       --kernel-memory, --label-file, --link, --link-local-ip, --log-driver, --log-opt,
       --mac-address, --memory-reservation, --memory-swap, --memory-swappiness, --network-alias,
       --no-healthcheck, --oom-kill-disable, --oom-score-adj, --pid, --pids-limit, --runtime,
       --security-opt, --sig-proxy, --stop-signal, --stop-timeout, --storage-opt, --sysctl,
       --ulimit, --use-api-socket, --userns, --uts, --volume-driver]
    options:
      # These open the host's files to the container.
      volume:
        flag: [-v, --volume]
        value: required
        repeated: true
        adds: [write_file, delete_file]
      mount: {flag: --mount, value: required, repeated: true, adds: [write_file, delete_file]}
      volumes_from:
        flag: --volumes-from
        value: required
        repeated: true
        adds: [write_file, delete_file]
      privileged: {flag: --privileged, adds: [write_file, delete_file]}
      rm: {flag: --rm, adds: [delete_resource]}
      detach: {flag: [-d, --detach]}
      interactive: {flag: [-i, --interactive]}
      tty: {flag: [-t, --tty]}
      name: {flag: --name, value: required}
      env: {flag: [-e, --env], value: required, repeated: true}
      env_file: {flag: --env-file, value: required, repeated: true}
      publish: {flag: [-p, --publish], value: required, repeated: true}
      publish_all: {flag: [-P, --publish-all]}
      workdir: {flag: [-w, --workdir], value: required}
      user: {flag: [-u, --user], value: required}
      entrypoint: {flag: --entrypoint, value: required}
      network: {flag: --network, value: required}
      add_host: {flag: --add-host, value: required, repeated: true}
      hostname: {flag: [-h, --hostname], value: required}
      label: {flag: [-l, --label], value: required, repeated: true}
      platform: {flag: --platform, value: required}
      pull: {flag: --pull, value: required}
      restart: {flag: --restart, value: required}
      init: {flag: --init}
      read_only: {flag: --read-only}
      tmpfs: {flag: --tmpfs, value: required, repeated: true}
      memory: {flag: [-m, --memory], value: required}
      cpus: {flag: --cpus, value: required}
      gpus: {flag: --gpus, value: required}
      shm_size: {flag: --shm-size, value: required}
      quiet: {flag: [-q, --quiet]}

  exec:
    usage: docker [global options] exec [options] <container> <command>...
    aliases: [container exec]
    adds: [run_program]
    options_first: true
    unmodeled: [--detach-keys]
    options:
      detach: {flag: [-d, --detach]}
      interactive: {flag: [-i, --interactive]}
      tty: {flag: [-t, --tty]}
      env: {flag: [-e, --env], value: required, repeated: true}
      env_file: {flag: --env-file, value: required, repeated: true}
      user: {flag: [-u, --user], value: required}
      workdir: {flag: [-w, --workdir], value: required}
      privileged: {flag: --privileged}

  build:
    usage: docker [global options] build [options] <build_context>
    aliases: [image build]
    adds: [network, run_program, change_docker]
    unmodeled:
      [--add-host, --cache-from, --cgroup-parent, --compress, --cpu-period, --cpu-quota, -c,
       --cpu-shares, --cpuset-cpus, --cpuset-mems, --disable-content-trust, --force-rm, --isolation,
       -m, --memory, --memory-swap, --rm, --security-opt, --shm-size, --squash, --ulimit]
    options:
      # A build that fails has removed the old file.
      iidfile: {flag: --iidfile, value: required, adds: [write_file, delete_file]}
      tag: {flag: [-t, --tag], value: required, repeated: true}
      file: {flag: [-f, --file], value: required}
      build_arg: {flag: --build-arg, value: required, repeated: true}
      target: {flag: --target, value: required}
      platform: {flag: --platform, value: required, repeated: true}
      label: {flag: --label, value: required, repeated: true}
      network: {flag: --network, value: required}
      no_cache: {flag: --no-cache}
      pull: {flag: --pull}
      quiet: {flag: [-q, --quiet]}

  pull:
    usage: docker [global options] pull [options] <image>
    aliases: [image pull]
    adds: [network, change_docker]
    unmodeled: [--disable-content-trust]
    options:
      all_tags: {flag: [-a, --all-tags]}
      platform: {flag: --platform, value: required}
      quiet: {flag: [-q, --quiet]}

  push:
    usage: docker [global options] push [options] <image>
    aliases: [image push]
    adds: [network, publish_package]
    unmodeled: [--disable-content-trust]
    options:
      all_tags: {flag: [-a, --all-tags]}
      platform: {flag: --platform, value: required}
      quiet: {flag: [-q, --quiet]}

  tag:
    usage: docker [global options] tag <source> <target>
    aliases: [image tag]
    adds: [change_docker]

  start:
    usage: docker [global options] start [options] <containers>...
    adds: [run_program, change_docker]
    unmodeled: [--checkpoint, --checkpoint-dir, --detach-keys]
    options:
      attach: {flag: [-a, --attach]}
      interactive: {flag: [-i, --interactive]}

  restart:
    usage: docker [global options] restart [options] <containers>...
    adds: [run_program, change_docker]
    options:
      signal: {flag: [-s, --signal], value: required}
      timeout: {flag: [-t, --timeout], value: required}

  stop:
    usage: docker [global options] stop [options] <containers>...
    adds: [change_docker]
    options:
      signal: {flag: [-s, --signal], value: required}
      timeout: {flag: [-t, --timeout], value: required}

  kill:
    usage: docker [global options] kill [options] <containers>...
    adds: [change_docker]
    options:
      signal: {flag: [-s, --signal], value: required}

  cp:
    usage: docker [global options] cp [options] <source> <destination>
    adds: [write_file, change_docker]
    options:
      archive: {flag: [-a, --archive]}
      follow_link: {flag: [-L, --follow-link]}
      quiet: {flag: [-q, --quiet]}

  rm:
    usage: docker [global options] rm [options] <containers>...
    aliases: [container rm]
    adds: [change_docker, delete_resource]
    options:
      force: {flag: [-f, --force]}
      link: {flag: [-l, --link]}
      volumes: {flag: [-v, --volumes]}

  rmi:
    usage: docker [global options] rmi [options] <images>...
    aliases: [image rm]
    adds: [change_docker, delete_resource]
    unmodeled: [--platform]
    options:
      force: {flag: [-f, --force]}
      no_prune: {flag: --no-prune}

  volume_create:
    usage: docker [global options] volume create [<name>]
    adds: [change_docker]
    unmodeled:
      [--availability, -d, --driver, --group, --label, --limit-bytes, -o, --opt, --required-bytes,
       --scope, --secret, --sharing, --topology-preferred, --topology-required, --type]

  network_create:
    usage: docker [global options] network create <name>
    adds: [change_docker]
    unmodeled:
      [--attachable, --aux-address, --config-from, --config-only, -d, --driver, --gateway,
       --ingress, --internal, --ip-range, --ipam-driver, --ipam-opt, --ipv4, --ipv6, --label, -o,
       --opt, --scope, --subnet]

  volume_rm:
    usage: docker [global options] volume rm [options] <volumes>...
    adds: [change_docker, delete_resource]
    options:
      force: {flag: [-f, --force]}

  network_rm:
    usage: docker [global options] network rm [options] <networks>...
    adds: [change_docker, delete_resource]
    options:
      force: {flag: [-f, --force]}

  system_prune:
    usage: docker [global options] system prune [options]
    adds: [change_docker, delete_resource]
    options:
      all: {flag: [-a, --all]}
      filter: {flag: --filter, value: required, repeated: true}
      force: {flag: [-f, --force]}
      volumes: {flag: --volumes}

  image_prune:
    usage: docker [global options] image prune [options]
    adds: [change_docker, delete_resource]
    options:
      all: {flag: [-a, --all]}
      filter: {flag: --filter, value: required, repeated: true}
      force: {flag: [-f, --force]}

  volume_prune:
    usage: docker [global options] volume prune [options]
    adds: [change_docker, delete_resource]
    options:
      all: {flag: [-a, --all]}
      filter: {flag: --filter, value: required, repeated: true}
      force: {flag: [-f, --force]}

  container_prune:
    usage: docker [global options] container prune [options]
    adds: [change_docker, delete_resource]
    options:
      filter: {flag: --filter, value: required, repeated: true}
      force: {flag: [-f, --force]}

  compose:
    usage: docker [global options] compose [options] <words>...
    adds: [network, run_program, write_file, delete_file, change_docker, delete_resource]
    # Any other command of compose, and any after its own options. Its file may ask for anything.
    options_first: true
    operands:
      words: {like: [push, publish, --push*], adds: [publish_package]}
    options:
      file: {flag: [-f, --file], value: required, repeated: true}
      project_name: {flag: [-p, --project-name], value: required}
      profile: {flag: --profile, value: required, repeated: true}
      env_file: {flag: --env-file, value: required, repeated: true}

  compose_ps:
    usage: docker [global options] compose ps [options] [<services>...]
    reads: [compose_file]
    options:
      all: {flag: [-a, --all]}
      format: {flag: --format, value: required}
      quiet: {flag: [-q, --quiet]}
      list_services: {flag: --services}
      status: {flag: --status, value: required, repeated: true}

  compose_logs:
    usage: docker [global options] compose logs [options] [<services>...]
    reads: [compose_file]
    options:
      follow: {flag: [-f, --follow]}
      tail: {flag: [-n, --tail], value: required}
      since: {flag: --since, value: required}
      until: {flag: --until, value: required}
      timestamps: {flag: [-t, --timestamps]}
      no_color: {flag: --no-color}
      no_log_prefix: {flag: --no-log-prefix}

  compose_version:
    usage: docker [global options] compose version [options]
    options:
      short: {flag: --short}
