"""Words and lines from a grammar, and the goals of grammar coverage."""
