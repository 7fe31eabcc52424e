"""An allow/deny rule for command lines as a target."""
