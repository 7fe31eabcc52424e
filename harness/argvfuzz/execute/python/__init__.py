"""Calls a Python program as if each input had a process to itself."""
