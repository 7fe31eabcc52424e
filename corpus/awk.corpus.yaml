# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [awk, "{print $1}", f]
    action: run
    fields: {arguments: [f], script: "{print $1}"}
  - argv: [awk, "-F:", -v, n=2, "NR>1 && $3>=n {s+=$2/4} END {print s}", f, g]
    action: run
    fields: {arguments: [f, g], assign: [n=2], field_separator: ":", script: "NR>1 && $3>=n {s+=$2/4} END {print s}"}
  - argv: [awk, "/a|b/ {print \"x>y\"}"]
    action: run
    fields: {script: "/a|b/ {print \"x>y\"}"}
  - argv: [awk, -F, "\\t", "{print > \"/dev/stderr\"}", n=1, "-"]
    action: run
    fields: {arguments: ["-", n=1], field_separator: "\\t", script: "{print > \"/dev/stderr\"}"}
  - argv: [awk, "1", -f, x]
    action: run
    fields: {arguments: [-f, x], script: "1"}
  - argv: [awk, "{print $1 > \"out\"}", f]
    action: run
    fields: {arguments: [f], script: "{print $1 > \"out\"}"}
    effects: [write_file]
  - argv: [awk, "{print > $1}", f]
    action: run
    fields: {arguments: [f], script: "{print > $1}"}
    effects: [network, write_file]
  - argv: [awk, "BEGIN {system(\"date\")}"]
    action: run
    fields: {script: "BEGIN {system(\"date\")}"}
    effects: [run_program]
  - argv: [awk, "{print | \"sort\"}", f]
    action: run
    fields: {arguments: [f], script: "{print | \"sort\"}"}
    effects: [run_program]
  - argv: [awk, "BEGIN {\"date\" | getline d}"]
    action: run
    fields: {script: "BEGIN {\"date\" | getline d}"}
    effects: [run_program]
  - argv: [awk, -f, prog.awk, f]
    action: run
    fields: {arguments: [f], file: [prog.awk]}
    effects: [network, run_program, write_file]
  - argv: [awk, "1", /inet/tcp/0/localhost/1]
    action: run
    fields: {arguments: [/inet/tcp/0/localhost/1], script: "1"}
    effects: [network]
  - argv: [awk, -W, exec, f]
    action: unmodeled
  - argv: [awk, "@load \"x\""]
    action: unmodeled
  - argv: [awk, "{if (a) /x/}"]
    action: unmodeled
  - argv: [awk, "BEGIN{print \"a\" > \"/dev/null\" >= \"x\"}"]
    action: run
    fields: {script: "BEGIN{print \"a\" > \"/dev/null\" >= \"x\"}"}
    effects: [network, write_file]
    note: To mawk the comparison is the file's name.
  - argv: [awk, "BEGIN { y = 1 /=\"/; system(\"canary\") } #\""]
    action: unmodeled
    note: To gawk a regular expression begins at the slash.
  - argv: [awk, "{s += $1} END {s /= NR; print s}"]
    action: run
    fields: {script: "{s += $1} END {s /= NR; print s}"}
  - argv: [awk, "BEGIN {while (getline < \"a\" > 0) n++}"]
    action: run
    fields: {script: "BEGIN {while (getline < \"a\" > 0) n++}"}
