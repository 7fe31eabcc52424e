"""Lines to run with the installed tool, aimed at effects that their readings lack."""
