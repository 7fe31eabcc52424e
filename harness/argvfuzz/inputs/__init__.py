"""What is tried: a value with one codec and one order for simpler. Nothing here does I/O."""
