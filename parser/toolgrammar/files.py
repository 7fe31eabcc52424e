"""Grammar files in a folder. Paths are strings, so that reading a line needs no pathlib."""

import os

SUFFIXES = (".yaml", ".yml", ".toml")

_PACKAGE = os.path.dirname(os.path.realpath(__file__))
# The folder of `grammars` and `corpus`: the package in a wheel, the root in a checkout.
DATA = _PACKAGE if os.path.isdir(f"{_PACKAGE}/grammars") else os.path.normpath(f"{_PACKAGE}/../..")
BUNDLED = os.path.join(DATA, "grammars")


def grammar_files(folder: str) -> dict[str, str]:
    """The files `<stem>.grammar.<suffix>` by stem. Earlier suffixes win."""
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return {}
    found: dict[str, str] = {}
    for suffix in SUFFIXES:
        ending = f".grammar{suffix}"
        for name in names:
            if name.endswith(ending):
                found.setdefault(name.removesuffix(ending), os.path.join(folder, name))
    return found
