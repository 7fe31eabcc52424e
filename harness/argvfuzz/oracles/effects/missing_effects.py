"""An effect that took place and that the reading lacks, shrunk and traced to its cause."""

import re
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.tools.tool import InstalledTool, Observation
from argvfuzz.inputs.input import Input
from argvfuzz.inputs.reducer import chunks, reduce
from argvfuzz.model.line import Line
from argvfuzz.model.model import Model
from argvfuzz.observe.effects import CANARY
from argvfuzz.observe.failure import Failure
from argvfuzz.oracles.effects.parts import Part, parts
from toolgrammar.schema import Option

MISSING_EFFECT = "missing-effect"

_ODD = re.compile(r"[\s;{}\\|]|[^ -~]")  # A word with one of these is worth shortening.


class Cause(NamedTuple):
    effect: str
    program: str  # Of an inner command.
    action: str  # Empty for a global option.
    label: str  # Of the option or slot. Empty if the action has the effect by itself.
    key: str = ""  # Of a setting or variable: each is a cause of its own.

    def __str__(self) -> str:
        return " ".join(filter(None, (self.program, self.action, self.label, self.key)))


class MissingEffects:
    def __init__(self, model: Model, tool: InstalledTool, seconds: float, *, once: bool) -> None:
        """`seconds` is the most that one line may take. With `once`, a known cause is let pass."""
        self._model, self._tool, self._seconds, self._once = model, tool, seconds, once
        self._known: set[Cause] = set()
        starts = tool.fixture().starts
        self._movers = {start.split()[0] for start in starts}

    def __call__(self, given: Input, outcome: Outcome) -> Iterator[Failure]:
        seen = outcome.answer
        if not isinstance(seen, Observation) or not seen.effects:
            return
        line = self._model.read(given.argv)
        for effect in sorted(seen.effects.keys() - line.reading.effects):
            if self._is_known(line, effect) or not self._lacks(given.argv, effect):
                continue
            shrunk = self._model.read(self._shrunk(given.argv, effect))
            cause = self._cause(shrunk, effect)
            if self._once:
                self._known.add(cause)
            yield self._failure(shrunk, cause)
            if self._once:
                return  # The engine takes one failure of an input. Another line will show the rest.

    def _observe(self, argv: list[str]) -> Observation | None:
        """None unless the line is modeled, and may be run."""
        modeled = self._model.read(argv).cause is None
        return self._tool.observe(argv, self._seconds) if modeled else None

    def _lacks(self, argv: list[str], effect: str) -> bool:
        if effect in self._model.read(argv).reading.effects:
            return False
        return (seen := self._observe(argv)) is not None and effect in seen.effects

    def _is_known(self, line: Line, effect: str) -> bool:
        causes = [_cause_of(part, effect) for part in parts(line)]
        return not self._known.isdisjoint([*causes, _whole(line, effect)])

    def _shrunk(self, argv: list[str], effect: str) -> list[str]:
        deadline, actions = time.monotonic() + 2 * self._seconds, _whole(self._model.read(argv), "")

        def holds(words: list[str]) -> bool:
            same = time.monotonic() < deadline and _whole(self._model.read(words), "") == actions
            return same and self._lacks(words, effect)

        def without_a_part(words: list[str]) -> Iterator[list[str]]:
            line = self._model.read(words)
            yield from (part.without for part in reversed(parts(line)))
            if line.separator >= 0:
                yield words[: line.separator] + words[line.separator + 1 :]

        def with_a_shorter_word(words: list[str]) -> Iterator[list[str]]:
            for at, word in enumerate(words):
                for start, end in chunks(len(word)) if _ODD.search(word) else ():
                    yield [*words[:at], word[:start] + word[end:], *words[at + 1 :]]

        passes: list[Callable[[list[str]], Iterator[list[str]]]] = [
            without_a_part,
            with_a_shorter_word,
        ]
        return [argv, *reduce(argv, passes, holds)][-1]

    def _cause(self, line: Line, effect: str) -> Cause:
        """Every part of a shrunk line is needed. The cause is the one that is least plain."""
        ranked = [(self._plainness(part, effect), -at, part) for at, part in enumerate(parts(line))]
        plainness, _, part = min(ranked, key=lambda it: it[:2], default=(9, 0, None))
        return _whole(line, effect) if part is None or plainness == 9 else _cause_of(part, effect)

    def _plainness(self, part: Part, effect: str) -> int:
        field, without = part.field, self._observe(part.without)
        is_option = isinstance(field, Option)
        if without is not None and effect in without.effects:
            return 6  # It takes the effect out of the reading, and not out of the line.
        if (
            isinstance(field, Option)
            and not self._movers.isdisjoint(field.flags)
            and not part.action
        ):
            return 9
        if any(value.startswith("-") and value != "-" for value in part.values):
            return 0
        if not part.action or (part.wraps and without is not None):
            return 1
        if any(CANARY in value for value in part.values):
            return 2
        if is_option:
            return 3 if without and without.status == 0 else 4 + bool(part.values)
        return 9 if part.wraps else 7

    def _failure(self, line: Line, cause: Cause) -> Failure:
        seen = self._observe(line.argv)
        evidence = seen.effects.get(cause.effect, "") if seen else ""
        return Failure(
            MISSING_EFFECT,
            f"{cause.effect} by {cause}",
            f"{cause} had {cause.effect}, which the reading lacks: {evidence}",
            tuple(line.argv),
            readings={"reading": line.reading.as_dict()},
            effect=cause.effect,
            shrunk=True,
        )


def _cause_of(part: Part, effect: str) -> Cause:
    sets = not part.action or part.wraps
    keys = [value.partition("=")[0] for value in part.values if "=" in value and sets]
    return Cause(effect, part.program, part.action, part.label, keys[0] if keys else "")


def _whole(line: Line, effect: str) -> Cause:
    """The innermost action as a cause."""
    program = ""
    while line.commands:
        program, line = line.commands[-1].program, line.commands[-1].line
    return Cause(effect, program, line.layout.usage.name if line.layout else "", "")
