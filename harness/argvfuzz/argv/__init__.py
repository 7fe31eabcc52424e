"""An input: its bytes, vocabulary, mutation and shrinking. Nothing here does I/O."""
