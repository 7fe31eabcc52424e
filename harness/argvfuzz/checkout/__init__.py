"""Reads what works from a project: command lines, configurations and documents."""
