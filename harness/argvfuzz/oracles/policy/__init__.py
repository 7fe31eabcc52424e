"""The checks on an allow/deny rule."""
