format: 4
version: 2
name: rm
program: rm
describes: GNU coreutils 9.1
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  delete_file: Removes a file or folder
shell:
  remove:
    usage: rm [options] [<files>...]
    files: [files]
    any_operand: true
    adds: [delete_file]  # Without operands too, since xargs may supply them.
    unmodeled: [---presume-input-tty]
    options:
      # Of the ways to prompt, the last one given counts.
      force: {flag: [-f, --force], cancels: [prompt_always, prompt_once, interactive]}
      prompt_always: {flag: -i, cancels: [force, prompt_once, interactive]}
      prompt_once: {flag: -I, cancels: [force, prompt_always, interactive]}
      # --interactive=never leaves -f standing, so this does not cancel it.
      interactive: {flag: --interactive, value: optional, cancels: [prompt_always, prompt_once]}
      recursive: {flag: [-r, -R, --recursive]}
      dir: {flag: [-d, --dir]}
      one_file_system: {flag: --one-file-system}
      preserve_root: {flag: --preserve-root, value: optional, cancels: [no_preserve_root]}
      no_preserve_root: {flag: --no-preserve-root, cancels: [preserve_root]}
      verbose: {flag: [-v, --verbose]}
      help: {flag: --help, removes: [delete_file]}
      version: {flag: --version, removes: [delete_file]}
