"""The formats that a plan can preserve. Each is imported when a plan first uses it."""

import importlib
from functools import cache

from argvfuzz.mutation.formats.layout import Format

NAMES = ("json", "yaml", "csv", "xml", "url", "base64")


@cache
def load(name: str) -> Format:
    found: Format = importlib.import_module(f"{__name__}.{name}").FORMAT
    return found
