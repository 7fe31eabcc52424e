# python, python3, python3.12, and any of them in a virtual environment.
format: 4
version: 1
name: python
program: python
describes: Python 3.11.7
versions: true
syntax: {last_wins: true, short_equals: keep, clusters: false}
effects:
  write_file: Creates or changes a file
  run_program: Runs a program or script that the line chooses
# -m looks for a module in the working folder first.
state:
  modules: ["*.py", "*.pyc", "*.so", "*.pth", "*/pip", "*/pyvenv.cfg"]
shell:
  run:
    usage: python [options] [<command>...] [<script>] [<arguments>...]
    any_operand: true
    options_first: true
    adds: [run_program]  # Without a script, it runs its input.
    operands:
      command:
        command: whole
        needs: [module]
        first: pip
        reads: [modules]
        # A warning's category is imported, and -X can choose where modules are cached.
        # Any other option may stand after -m, and is then the module's name.
        when:
          - removes: [run_program]
            without:
              [code, interactive, warnings, implementation, bytes_warnings, no_bytecode,
               parser_debug, ignore_environment, isolated, optimize, safe_path, quiet, no_user_site,
               no_site, unbuffered, verbose, skip_first_line, check_hash_based_pycs, help, help_env,
               help_xoptions, help_all, version]
    options:
      code: {flag: -c, value: required, last_wins: false}
      module: {flag: -m}  # The first operand is then its name.
      interactive: {flag: -i, adds: [write_file]}  # Its history.
      warnings: {flag: -W, value: required, repeated: true}
      implementation: {flag: -X, value: required, repeated: true}
      bytes_warnings: {flag: -b}
      no_bytecode: {flag: -B}
      parser_debug: {flag: -d}
      ignore_environment: {flag: -E}
      isolated: {flag: -I}
      optimize: {flag: -O}
      safe_path: {flag: -P}
      quiet: {flag: -q}
      no_user_site: {flag: -s}
      no_site: {flag: -S}
      unbuffered: {flag: -u}
      verbose: {flag: -v}
      skip_first_line: {flag: -x}
      check_hash_based_pycs: {flag: --check-hash-based-pycs, value: required}
      # After -c or -m these are the program's own.
      help:
        flag: [-h, "-?", --help]
        when: &only_prints [{without: [code, module], removes: [run_program]}]
      help_env: {flag: --help-env, when: *only_prints}
      help_xoptions: {flag: --help-xoptions, when: *only_prints}
      help_all: {flag: --help-all, when: *only_prints}
      version: {flag: [-V, --version], when: *only_prints}
