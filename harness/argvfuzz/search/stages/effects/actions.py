"""Finds the plain lines with which each action works, or which it is reluctant to carry out."""

import itertools
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.search.stage import SKIPPED, Job, Stage, Steps
from argvfuzz.search.stages.effects.bases import Bases, Promise, promise
from argvfuzz.syntax.grammar.tool_values import Suspicion, Words
from argvfuzz.syntax.line import Line, Piece
from argvfuzz.syntax.tree import Slot, Subcommand
from toolgrammar import schema

_FIRST_LINES, _MORE_LINES, _MORE_IDLE_LINES = 7, 60, 20
_AT_ONCE = 3  # Actions are opened a few at a time, so that the first soon have their bases.
_MOST_CHOICES, _MOST_COMBINATIONS = 12, 5000
_MOST_LATE_BASES = 8
_LATER = 5  # The price of more operands, beside that of opening an action.


class Actions(Stage):
    name = "actions"
    needs = Observed.EFFECTS
    share = 16
    opens = True

    def start(self) -> None:
        self._bases = bases = self.search.part(Bases)
        syntax, values = bases.syntax, bases.values
        examples = [syntax.read(words) for words in syntax.guide.examples]
        for piece in (piece for line in examples for piece in line.pieces):
            values.prefer(piece.slot, tuple(word for word in piece.values if word != "--"))
        self._everyday: dict[Subcommand, list[Line]] = defaultdict(list)
        for line in *examples, *(syntax.read(shlex.split(it)) for it in values.fixture.lines):
            self._everyday[line.node].append(line)
        nodes = self.search.rng.sample(syntax.layouts, len(syntax.layouts))
        shown = {line.node for line in examples}
        nodes.sort(key=lambda it: (not self._everyday[it], it not in bases.acting))
        nodes.sort(key=lambda it: (it not in shown, it in bases.saturated))
        pressing = [it for it in nodes if it in shown or self._is_alarming(it)] or nodes
        first, rest = iter(pressing), (it for it in nodes if it not in pressing)
        for _ in range(_AT_ONCE):
            self.add(self._open_each(first), urgent=True)
            self.add(self._open_each(rest))

    def _is_alarming(self, node: Subcommand) -> bool:
        suspicions = map(self._bases.values.suspicion_by_name, node.options.values())
        is_alarming = node in self._bases.acting or Suspicion.ALARMING in suspicions
        return is_alarming and node not in self._bases.saturated

    def _open_each(self, nodes: Iterator[Subcommand]) -> Job:
        for node in nodes:
            everyday, plain = self._everyday[node], self._plain(node)
            first = [*everyday, *itertools.islice(plain, _FIRST_LINES)]
            # Among many actions, one that has an everyday line gets its other bases later.
            is_hurried = everyday and not self._bases.has_few_actions
            tried = yield from self._choose(first[: len(everyday) + 1] if is_hurried else first)
            if tried:
                self.search.set_base(*tried[0])
                self.add(self._try_more(node, first, plain), _LATER)
            else:  # An option may be what it lacks.
                self._bases.lines[node] = [Line(node)]
                self.search.set_base(Line(node), SKIPPED)

    def _choose(self, lines: list[Line]) -> Steps[list[tuple[Line, Outcome]]]:
        """Make the best of these the bases of their action."""
        if tried := (yield from self._distinct(lines)):
            node, least = lines[0].node, min(Promise.RAN, promise(tried[0][1]))
            best = [line for line, outcome in tried if promise(outcome) >= least]
            chosen = {tuple(line.words()): line for line in (*self._everyday[node], *best)}
            # In place, since jobs that have yet to begin hold this list.
            self._bases.lines.setdefault(node, [])[:] = chosen.values()
        return tried

    def _try_more(self, node: Subcommand, first: list[Line], plain: Iterator[Line]) -> Job:
        """Other operands, and then the suspicious options in each line that behaves anew."""
        bases = self._bases
        swept = {it.coverage for _, it in (yield from self._distinct(bases.lines[node]))}
        yield from self._choose(first)
        count = _MORE_LINES if node in bases.acting else _MORE_IDLE_LINES
        tried = yield from self._distinct([*first, *itertools.islice(plain, count)])
        new = [
            line for line, it in tried if it.coverage not in swept and promise(it) >= Promise.RAN
        ]
        for slot in node.slots if node in bases.acting else ():
            if slot.flags and bases.values.suspicion_by_name(slot):
                yield from bases.try_option(slot, new[:_MOST_LATE_BASES], 2)

    def _distinct(self, lines: Iterable[Line]) -> Steps[list[tuple[Line, Outcome]]]:
        """The shortest line for each way in which they behave, the most promising first."""
        found: dict[int, tuple[Line, Outcome]] = {}
        for line in lines:
            outcome = yield line
            if outcome is not SKIPPED:
                known = found.setdefault(outcome.coverage, (line, outcome))[0]
                if len(line.words()) < len(known.words()):
                    found[outcome.coverage] = line, outcome
                if promise(outcome) is Promise.ACTED:
                    self._bases.acting.add(line.node)
        return sorted(found.values(), key=lambda it: -promise(it[1]))

    def _plain(self, node: Subcommand) -> Iterator[Line]:
        """Lines without options: those with the likeliest operands first, in all numbers."""
        choices = [self._choices(slot)[:_MOST_CHOICES] for slot in node.operands]
        every = itertools.product(*(range(len(it)) for it in choices))
        ranks = list(itertools.islice(every, _MOST_COMBINATIONS))
        seen = set()
        for rank in sorted(ranks, key=lambda it: (max(it, default=0), sum(it))):
            values = [it[at] for it, at in zip(choices, rank, strict=True)]
            line = Line(node, tuple(map(Piece, node.operands, values)))
            if line.operands not in seen:
                seen.add(line.operands)
                yield line

    def _choices(self, slot: Slot) -> list[Words]:
        field, values = self._bases.syntax.fields[slot], self._bases.values.likely(slot)
        if field.kind is schema.Kind.SET and len(values) > 1:
            twos = [a + b for a, b in itertools.permutations(values[:3], 2)]
            values = [*values[:3], *twos[:1], *twos[2:3], *values[3:], *twos[3:]]
        return values if slot.required and values else [*values[:1], (), *values[1:]]
