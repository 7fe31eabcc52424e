"""A parser of a grammar as a target: the checks, grammar coverage and the vocabulary."""
