"""Comparison of a grammar with what the installed tool says about itself."""

from argvfuzz.installed.comparison import Comparison, compare

__all__ = ["Comparison", "compare"]
