"""libFuzzer drivers for C functions."""
