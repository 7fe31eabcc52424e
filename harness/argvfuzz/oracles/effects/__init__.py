"""Holds readings against what the installed tool does."""
