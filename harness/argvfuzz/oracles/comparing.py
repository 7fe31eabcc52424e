"""How two runs differ in success, output and files, once the noise is left out."""

import difflib
import enum
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.results import REMOVED, Result
from argvfuzz.oracles.noise import Noise, words_of

# What is one of two things by chance passes for steady, on both sides, once in 4 ** _REPEATS.
_REPEATS = 6
_MOST_DIFF_LINES = 10
_LONGEST_DIFF_LINE = 160
_COMPARED_LINES = 200  # From the first that differs.
_KEPT_TEXT = 4000
_MOST_KEPT_FILES = 20


class Aspect(enum.StrEnum):
    STATUS = "status"  # One succeeds, and the other fails.
    FILES = "files"
    OUTPUT = "output"


class Difference(NamedTuple):
    aspect: Aspect
    first: str | None  # With the noise masked. None where there is no such file.
    second: str | None
    path: str = ""

    @property
    def is_of_order(self) -> bool:
        """Whether both have the same words, each as often."""
        if self.aspect is Aspect.STATUS or not (self.first and self.second):
            return False
        one, other = words_of(self.first), words_of(self.second)
        return one != other and sorted(one) == sorted(other)


def result_of(outcome: Outcome) -> Result:
    """Call it before the next run, which may write over the files."""
    status = outcome.status or int(outcome.broke)
    return Result.of(status, outcome.out, outcome.changes)


class Comparer:
    """Keep one for a whole run: it learns which lines of the program vary by themselves."""

    def __init__(self, noise: Noise | None = None) -> None:
        self._noise = noise or Noise()

    def differences(self, given: Input, first: Result, second: Result) -> list[Difference]:
        """At first sight, and the gravest first. Nothing is run."""
        if first == second:
            return []
        return [it for it in self._compare(given, first, second) if it.first != it.second]

    def steady_differences(
        self,
        given: Input,
        results: tuple[Result, Result],
        again: tuple[Callable[[], Result], Callable[[], Result]],
        repeats: int = _REPEATS,
    ) -> list[Difference]:
        """Those that remain when both sides run again, less what differs from itself.

        The sides take turns, so a clock that ticks between them also ticks between two runs of one.
        """
        found = self.differences(given, *results)
        unsteady: set[tuple[Aspect, str]] = set()
        try:
            for _ in range(repeats):
                for result, run in zip(results, again, strict=True):
                    if not found:
                        return []
                    if (repeated := run()) != result:
                        unsteady |= self._learn(given, result, repeated)
                        found = self.differences(given, *results)
                        found = [it for it in found if (it.aspect, it.path) not in unsteady]
                        found = [] if (Aspect.STATUS, "") in unsteady else found
            return found
        finally:
            self._noise.end_input()

    def _learn(self, given: Input, result: Result, repeated: Result) -> set[tuple[Aspect, str]]:
        """Returns the parts that vary in more than single words."""
        for it in self.differences(given, result, repeated):
            if it.aspect is not Aspect.STATUS and it.first and it.second and not it.is_of_order:
                self._noise.learn(it.first, it.second, given)
        if result.files.keys() != repeated.files.keys():
            names = ("\n".join(sorted(it.files)) for it in (result, repeated))
            self._noise.learn(next(names), next(names), given)
        return {(it.aspect, it.path) for it in self.differences(given, result, repeated)}

    def _compare(self, given: Input, first: Result, second: Result) -> Iterator[Difference]:
        def masked(text: str | None) -> str | None:
            return text and self._noise.masked(text, given)

        if bool(first.status) != bool(second.status):
            yield Difference(Aspect.STATUS, f"status {first.status}", f"status {second.status}")
        sides: dict[str, tuple[list[str], list[str]]] = {}
        for path in sorted({*first.files, *second.files}):
            held = first.holds(path, second), second.holds(path, first)
            if held[0] != held[1]:  # Files whose names differ only in noise are one file.
                texts = sides.setdefault(self._noise.masked(path, given), ([], []))
                for side, text in zip(texts, held, strict=True):
                    side.extend([] if text is None else [self._noise.masked(text, given)])
        for path, texts in sides.items():
            one, other = ("".join(sorted(side)) if side else None for side in texts)
            yield Difference(Aspect.FILES, one, other, path)
        if first.output != second.output:
            yield Difference(Aspect.OUTPUT, masked(first.output), masked(second.output))


def with_outcomes(
    failure: Failure,
    results: tuple[Result, Result],
    differences: Sequence[Difference],
    names: tuple[str, str],
    second: Input | None = None,
) -> Failure:
    """The failure with both outcomes and their diff, and the `second` input if there is one.

    `names` say which run is which. In the diff, `-` marks the second and `+` the first.
    """
    lines = [f"--- {names[1]}", f"+++ {names[0]}"]
    for difference in differences[:3]:
        lines += _diff(difference)
    return replace(
        failure,
        outcomes=[_as_json(result) for result in results],
        diff="\n".join(lines),
        other=failure.other if second is None else tuple(second.argv),
        other_parts=(second and second.parts()) or None,
    )


def shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    """How many items both begin with."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _as_json(result: Result) -> dict[str, Any]:
    files = islice(result.files.items(), _MOST_KEPT_FILES)
    return {
        "status": result.status,
        "output": result.output[:_KEPT_TEXT],
        "files": {path: None if held == REMOVED else held[:_KEPT_TEXT] for path, held in files},
    }


def _diff(difference: Difference) -> list[str]:
    if difference.aspect is Aspect.STATUS:
        return [f"-{difference.second}", f"+{difference.first}"]
    old, new = _lines(difference.second), _lines(difference.first)
    start = max(0, shared_start(old, new) - 1)
    old, new = (it[start : start + _COMPARED_LINES] for it in (old, new))
    lines = [it for it in [*difflib.unified_diff(old, new, n=1)][2:] if not it.startswith("@@")]
    # A long line is shown from where it begins to differ.
    changed = [next((it[1:] for it in lines if it[0] == sign), "") for sign in "-+"]
    skipped = max(0, shared_start(*changed) - _LONGEST_DIFF_LINE // 2)
    for sign in "-+":  # Each side gets its half of the room.
        over = [at for at, it in enumerate(lines) if it[0] == sign][_MOST_DIFF_LINES // 2 :]
        if len(over) > 1 and len(lines) > _MOST_DIFF_LINES:
            lines[over[0]] = f"{sign}(and more)"
            lines = [it for at, it in enumerate(lines) if at not in over[1:]]
    heading = f"@@ {difference.path or 'output'} @@"
    return [heading, *(_cut(line, skipped) for line in lines[: _MOST_DIFF_LINES + 4])]


def _lines(text: str | None) -> list[str]:
    if not text:
        return ["(no such file)" if text is None else "(empty)"]
    lines = text.split("\n")
    return [*lines[:-1], f"{lines[-1]} (no newline)"] if lines[-1] else lines[:-1]


def _cut(line: str, skipped: int) -> str:
    if len(line) <= _LONGEST_DIFF_LINE:
        return line
    rest = line[1 + skipped :]
    more = "..." * (len(rest) > _LONGEST_DIFF_LINE)
    return f"{line[0]}{'...' * bool(skipped)}{rest[:_LONGEST_DIFF_LINE]}{more}"
