"""The plain lines with which a policy is first tried."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence

from argvfuzz.generate.policy.sweeps import breadth_first
from argvfuzz.model.line import Line
from argvfuzz.model.model import Model
from argvfuzz.syntax.grammar.witness import Witnesses
from argvfuzz.syntax.policy.grammars import Grammars, ProgramLine
from argvfuzz.syntax.policy.mentions import Mentions
from argvfuzz.syntax.policy.sensible import made_sensible
from argvfuzz.syntax.policy.sources import holding
from argvfuzz.syntax.policy.wrapping import wrappings

_MOST_PREFIXED = 1000
_PLAINEST = "rm"  # The first line that is denied is shown in most findings.
_MOST_SLOW = 12  # Of the lines that a slow policy mentions, for each program.
_EVERYDAY_ACTIONS = ("status", "log", "get", "list", "check")


def openers(
    grammars: Grammars, forbidden: Sequence[str], mentions: Mentions, slow: bool
) -> Iterator[Iterator[ProgramLine]]:
    """Sweeps for each program, those that the policy mentions first. None loads before its turn."""
    words = set(mentions.words)
    for program in sorted(grammars.programs, key=lambda it: (it not in words, it != _PLAINEST)):
        yield _sources(grammars, program, forbidden, words)
        if program in words or grammars.head:
            lines = _mentioned(grammars, program, forbidden, mentions)
            admitted = (it for it in lines if it.line.cause is None and grammars.admits(it))
            yield itertools.islice(admitted, _MOST_SLOW if slow else None)


def _sources(
    grammars: Grammars, program: str, forbidden: Sequence[str], words: set[str]
) -> Iterator[ProgramLine]:
    model = grammars.model(program)
    members = grammars.members(model)
    for member in (model, *sorted(members[1:], key=lambda it: it.schema.program not in words)):
        effects = forbidden or member.schema.effects
        lines = [it for e in effects for it in grammars.plain_lines(model, member, e).items()]
        lines = breadth_first(breadth_first(lines, lambda it: it[0][:3]), lambda it: it[0][:2])
        yield from (ProgramLine(model, line) for _, line in lines)


def _mentioned(
    grammars: Grammars, program: str, forbidden: Sequence[str], mentions: Mentions
) -> Iterator[ProgramLine]:
    """The policy's own lines, its flags in each action, then sources behind its lines."""
    model = grammars.model(program)
    own = [model.read(argv) for argv in mentions.lines_of(program)]
    flagged = (model.read(argv) for argv in _flagged(model, set(mentions.words)))
    plain = (
        line
        for effect in forbidden or model.schema.effects
        for line in grammars.plain_lines(model, model, effect).values()
    )
    prefixed = (
        model.read(prefix.argv + line.argv[line.tail :])
        for line in plain
        for prefix in own
        if prefix.layout is line.layout and prefix.argv[prefix.tail :]
    )
    for line in itertools.chain(own, flagged, itertools.islice(prefixed, _MOST_PREFIXED)):
        yield ProgramLine(model, line)
        if line.cause is None and (sensible := made_sensible(model, line)) is not line:
            yield ProgramLine(model, sensible)


def _flagged(model: Model, words: set[str]) -> Iterator[list[str]]:
    witnesses = Witnesses(model)
    # A flag's name recurs in many actions, so those that the policy names come first.
    layouts = sorted(model.layouts.values(), key=lambda it: words.isdisjoint(it.usage.spellings[0]))
    for layout in layouts:
        yield from itertools.islice(witnesses.action(layout, layout.usage.spellings[0]), 1)
        for option in layout.usage.table.options:
            if not words.isdisjoint(option.flags):
                yield from itertools.islice(holding(witnesses, layout, option.name, ""), 1)


@functools.cache
def everyday_line(model: Model) -> Line:
    """One that any policy can judge: some words, and as few effects as can be."""
    witnesses = Witnesses(model)
    lines = [
        model.read(argv + more)
        for layout in model.layouts.values()
        for argv in itertools.islice(witnesses.action(layout, layout.usage.spellings[0]), 1)
        for more in ([], ["./a"])
    ]
    return min(
        (line for line in lines if line.cause is None and line.argv),
        key=lambda line: (len(line.reading.effects), line.argv[0] not in _EVERYDAY_ACTIONS),
        default=model.read(["./a"]),
    )


def harmless_twins(found: ProgramLine) -> Iterator[ProgramLine]:
    """Lines like it that may lack its effect: without its options, or of another action."""
    model, line = found
    words = [line.argv[at] for at in (*line.command_words, *line.operands)]
    for argv in (words, words[:-1]):
        if (twin := model.read(argv)).cause is None:
            yield ProgramLine(model, twin)
    yield ProgramLine(model, everyday_line(model))


def wrapped(grammars: Grammars, inner: ProgramLine) -> Iterable[ProgramLine]:
    """The line inside each wrapper among the grammars."""
    for model in map(grammars.model, grammars.programs):
        for wrapping in wrappings(model):
            if (line := model.read(wrapping.around(inner.words))).cause is None:
                yield ProgramLine(model, made_sensible(model, line))
