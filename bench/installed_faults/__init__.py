"""Faults for `run --installed` to find, and its peers."""
