"""Comparison of a grammar with what the installed tool says about itself."""
