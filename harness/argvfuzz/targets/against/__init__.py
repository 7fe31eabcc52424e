"""Wires `--against` up: which the other program is, and how it is run."""
