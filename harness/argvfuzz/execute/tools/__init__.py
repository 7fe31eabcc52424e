"""Runs lines with the installed tool, each in a fresh fixture."""
