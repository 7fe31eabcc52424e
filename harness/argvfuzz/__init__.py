"""A coverage-guided fuzzer for command-line parsers."""

import importlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argvfuzz.gate.gate import Gate
    from argvfuzz.mutation.plan import Plan

__all__ = ["Gate", "Plan"]

# Workers import this package before their target, which must find nothing loaded that it needs.
_HOMES = {"Gate": "argvfuzz.gate.gate", "Plan": "argvfuzz.mutation.plan"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
