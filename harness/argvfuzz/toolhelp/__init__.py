"""Comparison of a grammar with what the installed tool says about itself."""

from argvfuzz.toolhelp.comparison import HelpComparison, compare

__all__ = ["HelpComparison", "compare"]
