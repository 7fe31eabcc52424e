"""A deterministic regression gate for any parser's test suite."""

from argvfuzz.gate.gate import Gate

__all__ = ["Gate"]
