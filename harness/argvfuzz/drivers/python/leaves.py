"""Runs in the sandbox: the data inside an argument, for the probe to compare between inputs."""

import io
import os
import sys
from typing import Any


def leaves(value: Any, depth: int) -> list[Any]:
    """The plain values inside an argument, with the content of a file in place of the file."""
    if isinstance(value, str | os.PathLike) and os.path.isfile(value):
        with open(value, "rb") as file:
            return [file.read(8192)]
    if isinstance(value, str | bytes | int | float):
        return [repr(value)]
    if isinstance(value, bytearray | memoryview):
        return [bytes(value)]
    if isinstance(value, io.StringIO | io.BytesIO):
        return [value.getvalue()]
    if isinstance(getattr(value, "__self__", None), io.IOBase):
        return leaves(value.__self__, depth)
    if isinstance(value, io.IOBase):
        return leaves(getattr(value, "buffer", None) or getattr(value, "name", None), depth)
    if isinstance(value, dict):
        parts = [*value, *value.values()]
    elif isinstance(value, list | tuple | set | frozenset):
        parts = list(value)
    elif type(value).__name__.endswith("_iterator"):
        parts = list(value.__reduce__()[1])
    elif value is None or callable(value) or isinstance(value, type(sys)):
        parts = []
    elif hasattr(value, "gi_frame"):
        parts = list(getattr(value.gi_frame, "f_locals", {}).values())
    else:
        names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
        parts = [getattr(value, name, None) for name in names] or [repr(value)]
    return [leaf for part in parts[:64] for leaf in leaves(part, depth - 1)] if depth else []
