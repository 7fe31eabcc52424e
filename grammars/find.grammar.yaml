# The expression is read as a bag of options. Its logic is not evaluated, so an action has its
# effect even where no file could reach it.
format: 2
version: 1
name: find
program: find
describes: GNU findutils 4.9.0
syntax: {single_dash: true, last_wins: true}
effects:
  write_file: Creates or changes a file
  delete_file: Removes a file or folder
  run_program: Runs a program or script that the line chooses
shell:
  search:
    usage: find [options] [<paths>...]
    any_operand: true
    # Optimizer levels, and the birth times that find cannot read on Linux.
    unmodeled: [-O0, -O1, -O2, -O3,
                -neweraB, -newercB, -newermB, -newerBa, -newerBB, -newerBc, -newerBm, -newerBt]
    operands:
      paths:
        when:
          # find reads an expression after -- as well: find -- . -delete deletes.
          - {like: ["-*", "(", ")", "!", ","], not_like: "-", unmodeled: true}
    options:
      # Actions that change something.
      delete: {flag: -delete, adds: [delete_file]}
      fprint: {flag: -fprint, value: required, repeated: true, adds: [write_file]}
      fprint0: {flag: -fprint0, value: required, repeated: true, adds: [write_file]}
      fprintf: {flag: -fprintf, value: required, arity: 2, repeated: true, adds: [write_file]}
      fls: {flag: -fls, value: required, repeated: true, adds: [write_file]}

      # The files' names replace {} later, so the line shows only part of each command.
      exec: &command
        flag: -exec
        value: until
        until: [";", "{} +"]
        repeated: true
        command: partial
        adds: [run_program]
      execdir: {<<: *command, flag: -execdir}
      ok: {<<: *command, flag: -ok, until: ";"}
      okdir: {<<: *command, flag: -okdir, until: ";"}

      # Other actions.
      print: {flag: -print}
      print0: {flag: -print0}
      printf: {flag: -printf, value: required, repeated: true}
      ls: {flag: -ls}
      prune: {flag: -prune}
      quit: {flag: -quit}

      # Operators.
      open: {flag: "("}
      close: {flag: ")"}
      not: {flag: ["!", -not]}
      and: {flag: [-a, -and]}
      or: {flag: [-o, -or]}
      comma: {flag: ","}

      # The walk.
      physical: {flag: -P, cancels: [logical, follow_operands]}
      logical: {flag: -L, cancels: [physical, follow_operands]}
      follow_operands: {flag: -H, cancels: [physical, logical]}
      follow: {flag: -follow}
      depth: {flag: [-depth, -d]}
      maxdepth: {flag: -maxdepth, value: required}
      mindepth: {flag: -mindepth, value: required}
      xdev: {flag: [-xdev, -mount]}
      noleaf: {flag: -noleaf}
      ignore_readdir_race: {flag: -ignore_readdir_race, negation: -noignore_readdir_race}
      files0_from: {flag: -files0-from, value: required}

      # Tests of the name.
      name: {flag: -name, value: required, repeated: true}
      iname: {flag: -iname, value: required, repeated: true}
      path: {flag: [-path, -wholename], value: required, repeated: true}
      ipath: {flag: [-ipath, -iwholename], value: required, repeated: true}
      lname: {flag: -lname, value: required, repeated: true}
      ilname: {flag: -ilname, value: required, repeated: true}
      regex: {flag: -regex, value: required, repeated: true}
      iregex: {flag: -iregex, value: required, repeated: true}
      regextype: {flag: -regextype, value: required, repeated: true}

      # Tests of the file.
      type: {flag: -type, value: required, repeated: true}
      xtype: {flag: -xtype, value: required, repeated: true}
      fstype: {flag: -fstype, value: required, repeated: true}
      size: {flag: -size, value: required, repeated: true}
      empty: {flag: -empty}
      inum: {flag: -inum, value: required, repeated: true}
      links: {flag: -links, value: required, repeated: true}
      samefile: {flag: -samefile, value: required, repeated: true}
      always: {flag: -true}
      never: {flag: -false}

      # Tests of owner and access.
      user: {flag: -user, value: required, repeated: true}
      uid: {flag: -uid, value: required, repeated: true}
      nouser: {flag: -nouser}
      group: {flag: -group, value: required, repeated: true}
      gid: {flag: -gid, value: required, repeated: true}
      nogroup: {flag: -nogroup}
      perm: {flag: -perm, value: required, repeated: true}
      readable: {flag: -readable}
      writable: {flag: -writable}
      executable: {flag: -executable}
      context: {flag: -context, value: required, repeated: true}

      # Tests of time.
      daystart: {flag: -daystart}
      amin: {flag: -amin, value: required, repeated: true}
      atime: {flag: -atime, value: required, repeated: true}
      cmin: {flag: -cmin, value: required, repeated: true}
      ctime: {flag: -ctime, value: required, repeated: true}
      mmin: {flag: -mmin, value: required, repeated: true}
      mtime: {flag: -mtime, value: required, repeated: true}
      used: {flag: -used, value: required, repeated: true}
      # -newerXY compares the file's time X with another file's time Y, or with a date if Y is t.
      newer: {flag: [-newer, -newermm], value: required, repeated: true}
      anewer: {flag: [-anewer, -neweram], value: required, repeated: true}
      cnewer: {flag: [-cnewer, -newercm], value: required, repeated: true}
      neweraa: {flag: -neweraa, value: required, repeated: true}
      newerac: {flag: -newerac, value: required, repeated: true}
      newerat: {flag: -newerat, value: required, repeated: true}
      newerca: {flag: -newerca, value: required, repeated: true}
      newercc: {flag: -newercc, value: required, repeated: true}
      newerct: {flag: -newerct, value: required, repeated: true}
      newerma: {flag: -newerma, value: required, repeated: true}
      newermc: {flag: -newermc, value: required, repeated: true}
      newermt: {flag: -newermt, value: required, repeated: true}

      warn: {flag: -warn, cancels: [nowarn]}
      nowarn: {flag: -nowarn, cancels: [warn]}
      debug: {flag: -D, value: required, repeated: true}
      # These remove nothing: an earlier -fprint has already emptied its file.
      help: {flag: [--help, -help]}
      version: {flag: [--version, -version]}
