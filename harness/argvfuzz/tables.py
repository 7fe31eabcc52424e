"""Reads the tables of words that stand in data files beside the code."""

import os
import tomllib
from typing import Any


def load_table(path: str) -> dict[str, Any]:
    """`path` starts from this package's folder, since a compiled module lies elsewhere."""
    with open(os.path.join(os.path.dirname(__file__), path), "rb") as file:
        return tomllib.load(file)
