"""Reading a shell string. docs/shell.md says which part of bash is read."""
