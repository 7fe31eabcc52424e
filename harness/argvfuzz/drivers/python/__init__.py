"""Atheris drivers for Python functions."""
