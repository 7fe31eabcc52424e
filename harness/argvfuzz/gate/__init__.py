"""A deterministic regression gate for any parser's test suite."""
