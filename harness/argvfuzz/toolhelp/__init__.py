"""Comparison of a grammar with what the installed tool says about itself."""

from argvfuzz.toolhelp.comparison import Comparison, compare

__all__ = ["Comparison", "compare"]
