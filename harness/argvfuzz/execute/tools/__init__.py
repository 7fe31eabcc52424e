"""Runs inputs with a real tool, each in a fresh fixture."""
