"""Tells the failures that one check of a file of settings would mend."""

import re

from argvfuzz.inputs.input import Input
from argvfuzz.mutation.contents import documents
from argvfuzz.observe.failure import Failure

# As Python's own messages name the type that they did not expect.
_TYPE = re.compile(r"\b(str|int|float|bool|list|dict|NoneType)(?:ing(?= indices))?\b")


def unchecked_settings(given: Input, failure: Failure) -> str | None:
    """The cause, if the input's only file of settings has a value of the wrong type or lacks a key.

    An operand or stdin is what the program works on, and each failure there has its own cause.
    """
    if failure.exception not in ("TypeError", "AttributeError", "KeyError"):
        return None
    trees = {name: documents.read(name, data) for name, data in given.files.items()}
    settings = [(place, it) for name, it in trees.items() if it and (place := _place(name, given))]
    if len(settings) != 1 or len(given.files) > 1:
        return None
    [(place, tree)] = settings
    if failure.exception == "KeyError":
        return f"missing keys and unknown names in {place} are not handled"
    held = {type(tree.at(path)).__name__ for path in tree.paths()[1:]}
    if held.isdisjoint(_TYPE.findall(failure.message)):
        return None
    return f"the types of the values in {place} are not checked"


def _place(name: str, given: Input) -> str | None:
    """Its name if the program looks for it, or else the flag that names it."""
    for before, word in zip(["", *given.argv], given.argv, strict=False):
        flag = before if word == name else word.removesuffix(name).rstrip("=")
        if word.endswith(name):
            return f"the file of {flag}" if re.fullmatch(r"--?\w[\w-]*", flag) else None
    return name
