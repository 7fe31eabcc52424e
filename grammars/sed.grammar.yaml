format: 2
version: 1
name: sed
program: sed
describes: GNU sed 4.9
syntax: {abbreviations: true, last_wins: true, short_equals: keep}
effects:
  write_file: Creates or changes a file
  run_program: Runs a program or script that the line chooses
shell:
  edit:
    usage: sed [options] [<script>] [<files>...]
    any_operand: true
    options:
      # Globs cannot parse a script. These look for w, W and e where a command or a flag of s can
      # stand, and leave the same letters alone inside words, as in s/new /world/ and /^e/d.
      expression:
        flag: [-e, --expression]
        value: required
        repeated: true
        when:
          - adds: [write_file]
            like: &writes [
              # Where a command starts.
              "w*", " w*", "*;w*", "*; w*", "*{w*", "*{ w*", "*}w*", "*!w*", "*! w*",
              "*\nw*", "*\tw*", "* w *", "*w\t*",
              "W*", " W*", "*;W*", "*; W*", "*{W*", "*!W*", "*\nW*", "*\tW*", "* W *",
              # After a line number, or a count among the flags of s.
              "*0w*", "*1w*", "*2w*", "*3w*", "*4w*", "*5w*", "*6w*", "*7w*", "*8w*", "*9w*", "*$w*",
              "*0W*", "*1W*", "*2W*", "*3W*", "*4W*", "*5W*", "*6W*", "*7W*", "*8W*", "*9W*", "*$W*",
              # After another flag.
              "*gw*", "*pw*", "*iw*", "*Iw*", "*mw*", "*Mw*", "*IW *", "*MW *",
              "*/ew *", "*|ew *", "*gew *", "*pew *",
              # After a delimiter, with a space before the file's name.
              "*/w *", "*|w *", "*#w *", "*,w *", "*:w *", "*@w *", "*%w *", "*~w *", "*_w *",
              "*=w *", "*+w *", "*.w *", "*^w *", "*?w *", "s-*-*-w *", "*/W *", "*|W *",
              # The same without the space, where the delimiter can be a closing one.
              "/*/w*", "/*/ w*", "/*/W*", "*,/*/w*", "*;*/*/w*", "*{*/*/w*", "*\n*/*/w*",
              "*s/*/*/w*", "*s/*/*/ w*", "*s|*|*|w*", "*s#*#*#w*", "*s,*,*,w*",
              "*s@*@*@w*", "*s:*:*:w*", "*s%*%*%w*", "*s~*~*~w*",
            ]
          - adds: [run_program]
            like: &runs [
              # Where a command starts.
              "e*", " e*", "*;e*", "*; e*", "*{e*", "*{ e*", "*}e*", "*!e*", "*! e*",
              "*\ne*", "*\te*", "*e\t*", "* e", "* e *", "* e;*", "* e}*", "* e\n*",
              # After a line number, or a count among the flags of s.
              "*0e*", "*1e*", "*2e*", "*3e*", "*4e*", "*5e*", "*6e*", "*7e*", "*8e*", "*9e*", "*$e*",
              # After an address.
              "*/e", "*/e *", "*|e *", "*#e *", "*,e *", "*%e *", "*Ie*", "*/Me *",
              "/*/e*", "/*/ e*", "*,/*/e*", "*;*/*/e*", "*{*/*/e*", "*\n*/*/e*",
              # Among the flags of s. Whatever its delimiter, a lone s ends in its flags.
              "s*e", "s*eg", "s*ep", "s*ei", "s*eI",
              "*s/*/*/e*", "*s/*/*/ge*", "*s/*/*/pe*", "*s/*/*/ie*", "*s/*/*/me*", "*s/*/*/Me*",
              "*gpe*", "*pge*", "*Ige*", "*/ige*", "*/gie*",
              "*s|*|*|e*", "*s|*|*|ge*", "*s#*#*#e*", "*s#*#*#ge*", "*s,*,*,e*", "*s,*,*,ge*",
              "*s@*@*@e*", "*s@*@*@ge*", "*s:*:*:e*", "*s:*:*:ge*", "*s%*%*%e*", "*s%*%*%ge*",
              "*s~*~*~e*", "*s~*~*~ge*", "*s/*/*/*e", "*s|*|*|*e", "*s#*#*#*e",
            ]
      # The line does not show this script, so it may do anything.
      file: {flag: [-f, --file], value: required, repeated: true, adds: [write_file, run_program]}
      sandbox: {flag: --sandbox}

      # The suffix is attached or absent: -in keeps a backup whose name ends in n.
      in_place: {flag: [-i, --in-place], value: optional, adds: [write_file]}
      follow_symlinks: {flag: --follow-symlinks}

      quiet: {flag: [-n, --quiet, --silent]}
      regexp_extended: {flag: [-E, -r, --regexp-extended]}
      separate: {flag: [-s, --separate]}
      null_data: {flag: [-z, --null-data, --zero-terminated]}
      line_length: {flag: [-l, --line-length], value: required}
      unbuffered: {flag: [-u, --unbuffered]}
      binary: {flag: [-b, --binary]}
      posix: {flag: --posix}
      debug: {flag: --debug}

      # These remove nothing: an earlier -e has already opened the file of its w command.
      help: {flag: --help}
      version: {flag: --version}
    operands:
      script:
        unless: [expression, file]
        # --sandbox binds only the scripts that are compiled after it, which this one always is.
        when:
          - {like: *writes, without: [sandbox], adds: [write_file]}
          - {like: *runs, without: [sandbox], adds: [run_program]}
