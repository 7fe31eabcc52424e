# Shell syntax is not read. Whether its script is a word, a file or its input, sh is run_program.
format: 4
version: 3
name: sh
program: sh
describes: dash 0.5.12
syntax: {attached: none}  # -o takes the next word, and the letters after it are more flags.
effects:
  run_program: Runs a program or script that the line chooses
state:
  profile: ["*profile", "*/profile.d/*", "*/.bash_login", "*/.bash_logout", "*bashrc"]
shell:
  run:
    usage: sh [options] [<script>] [<arguments>...]
    any_operand: true
    options_first: true
    adds: [run_program]
    operands:
      script:
        unless: [stdin]
        when:
          # These are options too, so the script is a later word.
          - {like: ["+*", "-"], unmodeled: true}
    unmodeled: [-b, -m, -p, -E, -I, -V]  # For use at a terminal.
    options:
      command: {flag: -c}  # The first operand is the script itself.
      stdin: {flag: -s}
      interactive: {flag: -i}
      login: {flag: -l, reads: [profile]}
      option: {flag: -o, value: required, repeated: true}
      allexport: {flag: -a}
      errexit: {flag: -e}
      noclobber: {flag: -C}
      noexec: {flag: -n}
      noglob: {flag: -f}
      nounset: {flag: -u}
      verbose: {flag: -v}
      xtrace: {flag: -x}
