# One argv can't show what a script does. toolgrammar.read reads the body of bash -c.
format: 4
version: 2
name: bash
program: bash
describes: bash 5.2.15
syntax: {attached: none}
effects:
  write_file: Creates or changes a file
  run_program: Runs a program or script that the line chooses
state:
  profile: ["*profile", "*/profile.d/*", "*/.bash_login", "*/.bash_logout", "*bashrc"]
shell:
  run:
    usage: bash [options] [<script>] [<arguments>...]
    any_operand: true
    options_first: true
    adds: [run_program]
    operands:
      script:
        unless: [stdin]
        # These are options too, so the script is a later word.
        when: [{like: ["+*", "-"], unmodeled: true}]
    unmodeled:
      [-b, -h, -k, -m, -p, -t, -B, -D, -H, -P, -T, --debug, --debugger, --dump-po-strings,
       --dump-strings, --pretty-print, --rcfile, --init-file]
    options:
      # The first operand is then the script itself.
      command: {flag: -c}
      stdin: {flag: -s}
      interactive: {flag: -i, adds: [write_file]}  # Its history.
      login: {flag: [-l, --login], reads: [profile]}
      restricted: {flag: [-r, --restricted]}
      option: {flag: -o, value: required, repeated: true}
      shell_option: {flag: -O, value: required, repeated: true}
      allexport: {flag: -a}
      errexit: {flag: -e}
      errtrace: {flag: -E}
      noclobber: {flag: -C}
      noexec: {flag: -n}
      noglob: {flag: -f}
      nounset: {flag: -u}
      verbose: {flag: [-v, --verbose]}
      xtrace: {flag: -x}
      noprofile: {flag: --noprofile}
      norc: {flag: --norc}
      noediting: {flag: --noediting}
      posix: {flag: --posix}
      help: {flag: --help, removes: [run_program]}
      version: {flag: --version, removes: [run_program]}
