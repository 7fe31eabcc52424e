# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [nohup, git, fetch]
    action: run
    fields: {command: [git, fetch]}
    effects: [network, write_file]
