"""An effect that took place and that the reading lacks, shrunk and traced to its cause."""

import functools
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.tools.fixture import Fixture
from argvfuzz.execute.tools.strings import ToolCommand, written
from argvfuzz.execute.tools.tool import complete_reading
from argvfuzz.inputs.input import Input
from argvfuzz.inputs.reducer import chunks, reduce
from argvfuzz.model.line import ModelLine
from argvfuzz.model.model import Model
from argvfuzz.observe.effects import CANARY, FILE_EFFECTS
from argvfuzz.observe.failure import Failure
from argvfuzz.oracles.effects.parts import Part, parts
from argvfuzz.oracles.oracle import RunInput
from toolgrammar.schema import Option

MISSING_EFFECT = "missing-effect"

_ODD = re.compile(r"[\s;{}\\|]|[^ -~]")  # A word with one of these is worth shortening.


class EffectCause(NamedTuple):
    effect: str
    program: str  # Of an inner command.
    action: str  # Empty for a global option.
    label: str  # Of the option or slot. Empty if the action has the effect by itself.
    key: str = ""  # Of a setting or variable: each is a cause of its own.

    def __str__(self) -> str:
        return " ".join(filter(None, (self.program, self.action, self.label, self.key)))


class MissingEffects:
    def __init__(self, model: Model, fixture: Fixture, seconds: float, *, once: bool) -> None:
        """`seconds` is the most that one line may take. With `once`, a known cause is let pass."""
        self._model, self._seconds, self._once = model, seconds, once
        self._known: set[EffectCause] = set()
        self._movers = {start.split()[0] for start in fixture.starts}

    def __call__(self, given: Input, outcome: Outcome, run: RunInput) -> Iterator[Failure]:
        if not outcome.effects or given.script is not None:
            return
        line = self._model.read(given.argv)
        recall = functools.cache(lambda other: outcome if other == given else run(other))
        tracer = _Tracer(self._model, recall, self._seconds, self._movers)
        for effect in sorted(outcome.effects.keys() - line.reading.effects):
            if self.is_known(given, line, effect) or not tracer.lacks(given, effect):
                continue
            shrunk = given.replace(argv=tracer.shrunk(given, effect))
            cause = tracer.cause(shrunk, effect)
            if cause is None or cause in self._known:
                continue
            if self._once:
                self._known.add(cause)
            yield tracer.failure(shrunk, cause)
            if self._once:
                return  # The engine takes one failure of an input. Another line will show the rest.

    def is_known(self, given: Input, line: ModelLine, effect: str) -> bool:
        """Whether the line has a part that has already been blamed for this effect."""
        causes = [_cause_of(part, effect) for part in parts(line)]
        causes += [_variable(name, effect) for name in given.env]
        return not self._known.isdisjoint([*causes, _whole(line, effect)])


@dataclass(frozen=True)
class _Tracer:
    """Runs variants of one input, to find what its effect comes from."""

    model: Model
    run: RunInput
    seconds: float
    movers: set[str]  # The flags that only lead to another state of the fixture.

    def lacks(self, given: Input, effect: str) -> bool:
        line = self.model.read(given.argv)
        if line.cause is not None or effect in line.reading.effects:
            return False
        return effect in (self.run(given).effects or ()) and not self._is_foreseen(given)

    def _is_foreseen(self, given: Input) -> bool:
        """Whether the grammar says that the line reads its stdin, or what an earlier one stores."""
        if not given.before and not given.stdin:
            return False
        grammar = self.model.grammar
        *earlier, last = (ToolCommand((grammar.program, *it)) for it in (*given.before, given.argv))
        whole = [*earlier, last._replace(redirections=("<a",) if given.stdin else ())]
        alone, together = (complete_reading(grammar, written(it)) for it in ([last], whole))
        return alone is not None and together is None

    def shrunk(self, given: Input, effect: str) -> list[str]:
        """The words alone. The input's other parts are shrunk like those of any finding."""
        argv = given.argv
        deadline, actions = time.monotonic() + 2 * self.seconds, _whole(self.model.read(argv), "")

        def holds(words: list[str]) -> bool:
            same = time.monotonic() < deadline and _whole(self.model.read(words), "") == actions
            return same and self.lacks(given.replace(argv=words), effect)

        def without_a_part(words: list[str]) -> Iterator[list[str]]:
            line = self.model.read(words)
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

    def cause(self, given: Input, effect: str) -> EffectCause | None:
        """Every part of a shrunk line is needed. The cause is the one that is least plain."""
        if self._is_inherited(given, effect):
            return None
        for name in sorted(given.env):
            others = {key: value for key, value in given.env.items() if key != name}
            if not self.lacks(given.replace(env=others), effect):
                return _variable(name, effect)
            given = given.replace(env=others)
        line = self.model.read(given.argv)
        ranked = [
            (self._plainness(given, part, effect), -at, part) for at, part in enumerate(parts(line))
        ]
        plainness, _, part = min(ranked, key=lambda it: it[:2], default=(9, 0, None))
        return _whole(line, effect) if part is None or plainness == 9 else _cause_of(part, effect)

    def _is_inherited(self, given: Input, effect: str) -> bool:
        """Whether an earlier command has arranged for the effect, and its reading says so.

        One that stores a hook has `run_program`, and the line that sets the hook off need not. To
        leave a file behind, though, is no excuse for a later line that writes or deletes one.
        """
        if effect in FILE_EFFECTS:
            return False
        others = [it for it in given.before if effect not in self.model.read(it).reading.effects]
        fewer = len(others) < len(given.before)
        return fewer and not self.lacks(given.replace(before=others), effect)

    def _plainness(self, given: Input, part: Part, effect: str) -> int:
        field, outcome = part.field, self.run(given.replace(argv=part.without))
        without = None if outcome.effects is None else outcome
        is_option = isinstance(field, Option)
        if without is not None and effect in (without.effects or ()):
            return 6  # It takes the effect out of the reading, and not out of the line.
        if (
            isinstance(field, Option)
            and not self.movers.isdisjoint(field.flags)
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

    def failure(self, given: Input, cause: EffectCause) -> Failure:
        line = self.model.read(given.argv)
        evidence = (self.run(given).effects or {}).get(cause.effect, "")
        return Failure(
            MISSING_EFFECT,
            f"{cause.effect} by {cause}",
            f"{cause} had {cause.effect}, which the reading lacks: {evidence}",
            tuple(line.argv),
            readings={"reading": line.reading.as_dict()},
            effect=cause.effect,
            shrunk=given.plain,
        )


def _cause_of(part: Part, effect: str) -> EffectCause:
    sets = not part.action or part.wraps
    keys = [value.partition("=")[0] for value in part.values if "=" in value and sets]
    return EffectCause(effect, part.program, part.action, part.label, keys[0] if keys else "")


def _variable(name: str, effect: str) -> EffectCause:
    return EffectCause(effect, "", "", f"${name}")


def _whole(line: ModelLine, effect: str) -> EffectCause:
    """The innermost action as a cause."""
    program = ""
    while line.commands:
        program, line = line.commands[-1].program, line.commands[-1].line
    return EffectCause(effect, program, line.layout.usage.name if line.layout else "", "")
