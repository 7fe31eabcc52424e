"""The checks on a parser of a grammar."""
