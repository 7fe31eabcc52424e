"""A sound parser, the faults that are planted in it, and the fuzzers that look for them."""
