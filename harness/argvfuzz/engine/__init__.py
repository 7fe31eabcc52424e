"""All that knows Atheris and libFuzzer: the entry point, its flags and the native build."""
