"""The reference reader and its rewrites. It shares no reading code with the parser."""
