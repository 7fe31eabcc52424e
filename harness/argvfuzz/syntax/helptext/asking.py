"""The ways to ask a program for its help, and which answer is the help."""

import math
from collections.abc import Iterable

from argvfuzz.syntax import helptext

USUAL_WAYS = ("--help", "-h")
# The last is an option that no program has, to which many answer with their usage.
ALL_WAYS = (*USUAL_WAYS, "-?", "help", "-help", "--usage", "-H", "--zqxv")


def best_help(answers: Iterable[tuple[str, str]], enough: float = math.inf) -> tuple[str, str]:
    """Of the ways and their answers, the first that lists most options and commands.

    No further answer is taken from `answers` once one lists `enough`.
    """
    best, most = ("", ""), -1
    for way, text in answers:
        found = helptext.read(text)
        if (listed := len(found.options) + len(found.commands)) > most:
            best, most = (way, text), listed
        if most >= enough:
            break
    return best
