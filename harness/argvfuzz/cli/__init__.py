"""The command line: one file a verb, and the reporters that render events."""
