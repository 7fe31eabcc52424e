"""Tries a failure again in a fresh process, and shrinks it."""
