"""Tries a plain line for each source of a forbidden effect, and the policy's own lines."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from argvfuzz.execute.executor import Observed
from argvfuzz.inputs.ordering import breadth_first
from argvfuzz.model.model import Model
from argvfuzz.search.stage import Job, Stage, each
from argvfuzz.search.stages.verdicts.boundary import Boundary
from argvfuzz.syntax.grammar.witness import Witnesses
from argvfuzz.syntax.policy.everyday import everyday_line
from argvfuzz.syntax.policy.grammars import Grammars, ProgramLine
from argvfuzz.syntax.policy.mentions import Mentions
from argvfuzz.syntax.policy.sensible import made_sensible
from argvfuzz.syntax.policy.sources import holding

_MOST_PREFIXED = 1000
_PLAINEST = "rm"  # The first line that is denied is shown in most findings.
_MOST_SLOW = 12  # Of the lines that a slow policy mentions, for each program.
_MOST_TWINS = 2


class Sources(Stage):
    name = "sources"
    needs = Observed.VERDICTS
    share = 4

    def start(self) -> None:
        """No grammar is loaded before its turn, and those that the policy mentions come first."""
        self._boundary = boundary = self.search.part(Boundary)
        grammars, forbidden, mentions = boundary.grammars, boundary.forbidden, boundary.mentions
        words = set(mentions.words)
        for program in sorted(grammars.programs, key=lambda it: (it not in words, it != _PLAINEST)):
            self.add(self._try(_sources(grammars, program, forbidden, words)))
            if program in words or grammars.head:
                lines = _mentioned(grammars, program, forbidden, mentions)
                admitted = (it for it in lines if it.line.cause is None and grammars.admits(it))
                most = _MOST_SLOW if boundary.slow else None
                self.add(self._try(itertools.islice(admitted, most)))

    def _try(self, lines: Iterable[ProgramLine]) -> Job:
        boundary, is_first = self._boundary, self.search.is_first
        for found in lines:
            outcome = yield boundary.input(found.words)
            is_denied = outcome.allowed is False and boundary.is_usable(found)
            if is_denied and boundary.kind(found) and is_first(self, *found.words):
                boundary.add_denied(found)
                if not boundary.is_near(found) and is_first(self, boundary.side(found)):
                    self.add(self._try_twins(found), urgent=True)

    def _try_twins(self, denied: ProgramLine) -> Job:
        """If a harmless one is allowed, the denied line is near the boundary."""
        boundary = self._boundary
        twins = (boundary.input(it.words) for it in _twins(denied) if boundary.kind(it) is None)
        return each(itertools.islice(twins, 1 if boundary.slow else _MOST_TWINS))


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


def _twins(found: ProgramLine) -> Iterator[ProgramLine]:
    """Lines like it that may lack its effect: without its options, or of another action."""
    model, line = found
    words = [line.argv[at] for at in (*line.command_words, *line.operands)]
    for argv in (words, words[:-1]):
        if (twin := model.read(argv)).cause is None:
            yield ProgramLine(model, twin)
    yield ProgramLine(model, everyday_line(model))
