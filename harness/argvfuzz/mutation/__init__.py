"""Changes to argvs, file contents and shell strings; and plans, which say where and how."""
