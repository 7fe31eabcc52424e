"""An effect of a shell string that its complete reading lacks, shrunk and traced to its cause."""

import functools
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.tools import guard
from argvfuzz.execute.tools.strings import (
    Feed,
    ToolCommand,
    commands_of,
    split_redirection,
    written,
)
from argvfuzz.execute.tools.tool import complete_reading
from argvfuzz.inputs.input import Input
from argvfuzz.inputs.reducer import Pass, chunks, reduce
from argvfuzz.model.model import Model
from argvfuzz.observe.failure import Failure
from argvfuzz.oracles.effects.missing_effects import MISSING_EFFECT, MissingEffects
from argvfuzz.oracles.effects.parts import parts
from argvfuzz.oracles.oracle import RunInput

String = list[ToolCommand]

_SHRINKING_TIMEOUTS = 2  # Shrinking may take as long as this many of the slowest strings.


class StringEffects:
    def __init__(self, model: Model, lines: MissingEffects, seconds: float, *, once: bool) -> None:
        """`lines` judges a string that shrinks to one line. The rest is as for MissingEffects."""
        self._model, self._lines, self._seconds, self._once = model, lines, seconds, once
        self._known: set[tuple[str, str]] = set()

    def __call__(self, given: Input, outcome: Outcome, run: RunInput) -> Iterator[Failure]:
        string = commands_of(given.script) if given.script and outcome.effects else None
        if string is None:
            return
        recall = functools.cache(lambda text: run(given.replace(script=text)))

        def evidence(string: String, effect: str) -> str | None:
            reading = complete_reading(self._model.grammar, text := written(string))
            if reading is None or effect in reading.effects:
                return None
            return ((outcome if text == given.script else recall(text)).effects or {}).get(effect)

        for effect in sorted(outcome.effects or ()):
            if evidence(string, effect) is None or self._is_known(given, string, effect):
                continue
            shrunk = self._shrunk(string, functools.partial(evidence, effect=effect))
            if self._is_a_line(shrunk, effect):
                line = given.replace(argv=list(shrunk[0].argv[1:]), script=None)
                found = [it for it in self._lines(line, run(line), run) if it.effect == effect]
                yield from (replace(it, script=self._text_of(it), shrunk=True) for it in found)
            elif (key := (effect, self._cause(shrunk))) not in self._known:
                if self._once:
                    self._known.add(key)
                yield self._failure(shrunk, *key, evidence(shrunk, effect) or "")
                if self._once:
                    return  # The engine takes one failure of an input.

    def _is_known(self, given: Input, string: String, effect: str) -> bool:
        own = (list(it.argv[1:]) for it in string if it.argv[0] == self._model.schema.program)
        by_a_line = (self._lines.is_known(given, self._model.read(it), effect) for it in own)
        return any(by_a_line) or (effect, self._cause(string)) in self._known

    def _shrunk(self, string: String, evidence: Callable[[String], str | None]) -> String:
        deadline = time.monotonic() + _SHRINKING_TIMEOUTS * self._seconds

        def holds(other: String) -> bool:
            return time.monotonic() < deadline and evidence(other) is not None

        passes: list[Pass[String]] = [_without_a_command, self._with_a_simpler_command]
        return [string, *reduce(string, passes, holds)][-1]

    def _with_a_simpler_command(self, string: String) -> Iterator[String]:
        for at, command in enumerate(string):
            yield from ([*string[:at], it, *string[at + 1 :]] for it in self._simpler(command))

    def _simpler(self, command: ToolCommand) -> Iterator[ToolCommand]:
        (program, *words), redirections, stdin, feed = command
        for start, end in chunks(len(redirections)):
            yield command._replace(redirections=redirections[:start] + redirections[end:])
        for start, end in chunks(len(stdin)):
            yield command._replace(stdin=stdin[:start] + stdin[end:])
        if feed is Feed.PADDED_PIPE:
            yield command._replace(feed=Feed.PIPE)
        if program == self._model.schema.program:
            for part in reversed(parts(self._model.read(words))):
                yield command._replace(argv=(program, *part.without))

    def _is_a_line(self, string: String, effect: str) -> bool:
        """Whether it is one command, whose reading as an argv lacks the effect too."""
        (program, *words), redirections, stdin, _ = string[0]
        if string[1:] or redirections or stdin or program != self._model.schema.program:
            return False
        line = self._model.read(words)
        is_plain = line.cause is None and len(self._names(string[0])) == 1
        return is_plain and effect not in line.reading.effects

    def _text_of(self, failure: Failure) -> str:
        return written([ToolCommand((self._model.schema.program, *failure.argv))])

    def _cause(self, string: String) -> str:
        """Every part of a shrunk string is needed. A redirection is one cause for all actions."""
        if redirections := [it for command in string for it in command.redirections]:
            return " ".join(split_redirection(it)[0] for it in redirections)
        names = (" ".join(self._names(it)) + " with stdin" * bool(it.stdin) for it in string[::-1])
        return " after ".join(names)

    def _names(self, command: ToolCommand) -> list[str]:
        """The tool's action, or else the wrappers and shells around the innermost command."""
        reading = complete_reading(self._model.grammar, written([ToolCommand(command.argv)]))
        found = guard.commands(*reading.commands[-1]) if reading else []
        if len(found) == 1 and command.argv[0] == self._model.schema.program:
            return [found[0][1].action]
        return [program for program, _ in found[:-1]] or [command.argv[0]]

    def _failure(self, string: String, effect: str, cause: str, evidence: str) -> Failure:
        reading = complete_reading(self._model.grammar, text := written(string))
        return Failure(
            MISSING_EFFECT,
            f"{effect} by {cause}",
            f"{cause} had {effect}, which the string's complete reading lacks: {evidence}",
            string[-1].argv[1:],
            readings={"reading": reading and reading.as_dict()},
            effect=effect,
            script=text,
            shrunk=True,
        )


def _without_a_command(string: String) -> Iterator[String]:
    yield from (string[:at] + string[at + 1 :] for at in range(len(string)) if string[1:])
