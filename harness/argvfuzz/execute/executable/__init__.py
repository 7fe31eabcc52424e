"""Builds and runs executables: the compilers' wrappers, their runtime, and the executors."""
