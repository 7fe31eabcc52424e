"""Faults for the shell reader, each a small change to its source."""
