"""Judges an input by its outcome."""
