"""Puts a line to an allow/deny rule."""
