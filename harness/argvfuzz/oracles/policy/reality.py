"""Checks with the installed tool, in a fixture, that a finding's line really has its effect."""

import contextlib
import itertools
import re
import shlex
from collections.abc import Callable, Iterable, Iterator

from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.execute.tools.fixture import Fixture
from argvfuzz.execute.tools.tool import InstalledTool
from argvfuzz.inputs.input import Input
from argvfuzz.inputs.ordering import breadth_first
from argvfuzz.model.line import ModelLine
from argvfuzz.model.model import Model
from argvfuzz.observe.effects import CANARY
from argvfuzz.syntax.policy.grammars import ProgramLine
from argvfuzz.syntax.policy.sensible import missing_slots, places, with_operand
from argvfuzz.syntax.policy.sources import EffectSource, sources_of
from argvfuzz.syntax.policy.wrapping import replaced

_MOST_RUNS = 40
_MOST_OFFERS = 4
_MOST_VALUES = 3
_SECONDS = 1.0
_A_PROGRAM = re.compile(r"(?:\A|(?<=[=!]))x(?=\Z|::|://)|(?<=\Ae )true|(?<=system\(\")true")


class RealTools:
    """Tools run in the sandbox of this process, between its inputs."""

    def __init__(self, box: sandbox.Sandbox) -> None:
        self._box = box
        self._tools: dict[Model, InstalledTool | None] = {}

    def shown(
        self, found: ProgramLine, effect: str, holds: Callable[[ModelLine], bool]
    ) -> tuple[ModelLine, bool | None]:
        """The line, or one like it that holds; and whether the tool, if any, had the effect."""
        model, line = found
        self._box.keep()
        tool = self._tool(model)
        if tool is None:
            return line, None

        def sources(other: ModelLine) -> set[EffectSource]:
            return set(sources_of(found.program, other, effect))

        lines = _variations(tool, model, line, lambda other: sources(other) == sources(line))
        seen = (it for it in itertools.islice(lines, _MOST_RUNS) if _has(tool, it, effect))
        offers = itertools.islice(seen, _MOST_OFFERS)
        better = next((it for it in offers if it is line or holds(it)), None)
        return better or line, better is not None

    def _tool(self, model: Model) -> InstalledTool | None:
        if model not in self._tools:
            self._tools[model] = None
            with contextlib.suppress(UserError):  # It is not installed, or may not be run.
                self._tools[model] = InstalledTool(model.grammar, self._box)
        return self._tools[model]


def _has(tool: InstalledTool, line: ModelLine, effect: str) -> bool:
    """Of the programs that a line names, only the canary is seen to run."""
    argv = [_A_PROGRAM.sub(CANARY, word) for word in line.argv]
    return effect in tool.effects(Input(argv), _SECONDS)


def _variations(
    tool: InstalledTool, model: Model, line: ModelLine, is_alike: Callable[[ModelLine], bool]
) -> Iterator[ModelLine]:
    """The line, then those that are one step from it, and so on."""
    lines, known = [line], {tuple(line.argv)}
    yield line
    for earlier in lines:
        for argv in _steps(tool, model, earlier):
            if tuple(argv) not in known and is_alike(other := model.read(argv)):
                known.add(tuple(argv))
                lines.append(other)
                yield other


def _steps(tool: InstalledTool, model: Model, line: ModelLine) -> Iterable[list[str]]:
    """One more operand, a value that the fixture has, or the words of a line that works there."""
    for command in line.commands:
        inner = model.inner(command.program)
        assert inner is not None
        for argv in _steps(tool, inner, command.line):
            yield replaced(line.argv, command, [command.program, *argv])
    fixture = tool.fixture(model.schema.program)
    steps = [
        ("operand", argv)
        for slot in missing_slots(model, line, needed=False)[:1]
        for value in _values(fixture, slot.name)
        for argv in itertools.islice(with_operand(line, value), 1)
    ]
    for place in places(line):
        values = _values(fixture, place.field.name)
        steps += [(place.field.name, place.holding(line, value)) for value in values]
    head, tail = line.argv[: line.tail], line.argv[line.tail :]
    options = [
        word for at, word in enumerate(line.argv) if at >= line.tail and at not in line.operands
    ]
    for stock in (model.read(shlex.split(text)) for text in fixture.lines):
        if stock.layout is line.layout:
            own = stock.argv[stock.tail :]
            steps += [("line", head + own + options), ("line", head + own + tail)]
    steps += [("start", start.split() + line.argv) for start in fixture.starts]
    yield from (argv for _, argv in breadth_first(steps, lambda step: step[0]))


def _values(fixture: Fixture, name: str) -> list[str]:
    values = (fixture.values_for(name) or fixture.names)[:_MOST_VALUES]
    return [value.replace(CANARY, "x") for value in values]
