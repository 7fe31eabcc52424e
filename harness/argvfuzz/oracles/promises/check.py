"""What the checks of a program's promises have in common."""

import os
import re
from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import ClassVar

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.observe.access import HOME
from argvfuzz.observe.changes import IN_HOME, IN_TMP, FileChange
from argvfuzz.observe.failure import Failure
from argvfuzz.oracles.comparing import Comparer
from argvfuzz.oracles.oracle import RunInput
from argvfuzz.syntax.manual import Manual, ManualLine, Use

_HOUSEKEEPING = re.compile(r"(?i)cache|history|\.(lock|log|pid|tmp|bak|orig)$|~$")
OUTPUT = re.compile(
    r"(?i)(?<![a-z])(out(put|file|dir)?s?|dest\w*|dst|target|writ\w+|sav\w+|stor\w+|log\w*|report|tee"
    r"|dump|export|append\w*|creat\w+|generat\w+|baseline|cache|backup)(?![a-z])"
)


class Check:
    """An oracle in two steps, so that a run can choose the inputs that get further runs."""

    name: ClassVar[str]

    def __init__(self, manual: Manual, comparer: Comparer) -> None:
        self.manual, self.comparer = manual, comparer

    def traits(self, given: Input, outcome: Outcome) -> Collection[Hashable]:
        """Empty if the input can't break the promise. One with new traits is judged first."""
        raise NotImplementedError

    def read(self, given: Input) -> ManualLine | None:
        return self.manual.read(given.argv)

    def judge(
        self, given: Input, outcome: Outcome, line: ManualLine, run: RunInput
    ) -> Iterable[Failure]:
        raise NotImplementedError

    def failure(self, given: Input, place: str, broken: str, promise: str) -> Failure:
        return Failure(self.name, place, f"{broken}\nThe promise: {promise}", tuple(given.argv))


def is_orderly(outcome: Outcome) -> bool:
    """Whether the program came to its own end, with no part in that for the sandbox."""
    return not (outcome.broke or outcome.hung or outcome.refusals)


def succeeded(outcome: Outcome) -> bool:
    return outcome.status == 0 and is_orderly(outcome)


def flags_in(given: Input) -> set[str]:
    return {word.partition("=")[0] for word in given.argv if word.startswith("-")}


def name_in_input(path: str) -> str:
    return HOME + path.removeprefix(IN_HOME) if path.startswith(IN_HOME) else path


def names(word: str, path: str) -> bool:
    return os.path.normpath(word) == path


def names_output(use: Use) -> bool:
    """Whether the help says that the option's value is a place to write to."""
    return use.flag == "-o" or bool(OUTPUT.search(use.said))


def altered_files(given: Input, outcome: Outcome) -> Iterator[tuple[str, FileChange]]:
    """The user's files that are gone, or have other contents or another mode."""
    for path, change in outcome.changes.items():
        old, new = change
        if not (old and old.is_file) or path.startswith(IN_TMP):
            continue
        if _HOUSEKEEPING.search(path) and not any(names(word, path) for word in given.argv):
            continue
        if new is None or new.mode != old.mode or change.before != change.after:
            yield path, change


def untidy(text: bytes) -> bytes:
    """With what nearly every formatter mends."""
    return text.replace(b"\n", b"  \n") + b"\n\n"
