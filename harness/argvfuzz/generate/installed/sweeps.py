"""Orderly searches. Each yields lines, and is sent what each line did, or None if it wasn't run."""

import itertools
import math
import random
import shlex
from collections import Counter
from collections.abc import Generator, Iterator

from argvfuzz.execute.executor import Outcome
from argvfuzz.generate.installed.drafts import Draft, Words, draft_of, occurrence
from argvfuzz.generate.installed.experience import Experience
from argvfuzz.generate.installed.words import Lexicon, adds_effects, removes_effects
from argvfuzz.model.model import Model
from argvfuzz.model.scope import Layout
from toolgrammar.schema import SWITCHES, Inner, Option, Separator, Slot, Usage

Search = Generator[list[str], Outcome | None, None]

_FIRST_OPERANDS, _MORE_OPERANDS = 7, 60
_IDLE_COST = 3  # A line that changes nothing counts as this many times slower.
_FEW_ACTIONS = 3  # With so few there is time for every value, in more lines.


class Sweeps:
    """Finds lines with which each action works, and tries its options in them."""

    def __init__(
        self, model: Model, lexicon: Lexicon, experience: Experience, rng: random.Random
    ) -> None:
        self.model, self.lexicon, self.experience, self.rng = model, lexicon, experience, rng
        self.layouts = list(model.layouts.values())
        rng.shuffle(self.layouts)
        self.layouts.sort(key=lambda layout: not _has_effects(layout))
        self._opened: dict[str, list[Draft]] = {}
        self._everyday: dict[str, list[Draft]] = {name: [] for name in model.layouts}
        for text in lexicon.fixture.lines:
            line = model.read(shlex.split(text))
            if line.cause is None and (draft := draft_of(line, model.schema.single_dash)):
                self._everyday[draft.layout.usage.name].append(draft)

    def bare(self, layout: Layout) -> Draft:
        return Draft(layout, operands_first=self.model.schema.single_dash)

    def opening(self, layout: Layout) -> Generator[list[str], Outcome | None, list[Draft]]:
        """A few plain lines of an action that behave in different ways, the best first."""
        action = layout.usage.name
        if action not in self._opened:
            lines = [
                *self._everyday[action],
                *itertools.islice(self._plain(layout), _FIRST_OPERANDS),
            ]
            for draft in lines:
                yield draft.argv
            found = self.experience.contexts(action)
            best = [
                it.draft
                for it in found
                if it.draft in lines and it.promise >= min(2, found[0].promise)
            ]
            fallback = [it for it in lines if self.model.read(it.argv).cause is None][:2]
            everyday = self._everyday[action]
            self._opened[action] = list(dict.fromkeys([*everyday, *best])) or fallback
        return self._opened[action]

    def acts(self, layout: Layout) -> bool:
        return _has_effects(layout) or bool(self.experience.contexts(layout.usage.name, 3))

    def alarming_options(self) -> Search:
        """Most missing effects are those of one option in an everyday line."""
        for declared in False, True:
            for layout in self.layouts:
                for option in layout.tail.options:
                    alarming = self.lexicon.suspicion(option, layout.usage.name) == 2
                    adds = {effect for entry in option.rules.entries for effect in entry.adds}
                    # One that has an effect goes early only to show that the effect can be seen.
                    unseen = adds - self.experience.effects
                    if (alarming or adds) if declared else (alarming and not adds) or unseen:
                        yield from self._thoroughly(option, layout)

    def suspicious_options(self) -> Search:
        for layout in self.layouts:
            for option in self._options(layout, suspicious=True):
                yield from self._thoroughly(option, layout)

    def _thoroughly(self, option: Option, layout: Layout) -> Search:
        drafts = yield from self.opening(layout)
        most = 6 if len(self.layouts) > _FEW_ACTIONS else 10
        drafts = drafts[: most if self.acts(layout) else 1]
        # An operand's effect would hide the same effect of the option.
        if any(map(adds_effects, layout.usage.slots)):
            drafts.append(self.bare(layout))
        yield from self._option(option, drafts, 3)

    def other_options(self) -> Search:
        tried: Counter[Option] = Counter()
        for layout in self.layouts:
            for option in self._options(layout, suspicious=False):
                if self.lexicon.suspicion_by_help(option, layout.usage.name) and tried[option] < 2:
                    tried[option] += 1
                    yield from self._option(option, (yield from self.opening(layout))[:3], 2)
        tried.clear()
        for rounds in 1, 2:  # An option that many actions share waits for the second.
            for layout in self.layouts:
                drafts = yield from self.opening(layout)
                for option in self._options(layout, suspicious=False):
                    tried[option] += 1
                    if tried[option] <= 2 or rounds == 2:
                        yield from self._option(
                            option, drafts[: rounds + self.acts(layout)], 1 + rounds
                        )
        for layout in filter(self.acts, self.layouts):
            for option in self._options(layout, suspicious=False):
                yield from self._thoroughly(option, layout)

    def operands(self) -> Search:
        """Other operands, and then the suspicious options in each line that behaves anew."""
        for layout in self.layouts:
            known = yield from self.opening(layout)
            more = list(
                itertools.islice(self._plain(layout), _MORE_OPERANDS if self.acts(layout) else 20)
            )
            for draft in more:
                yield draft.argv
            fresh = [it.draft for it in self.experience.contexts(layout.usage.name, 2)]
            fresh = [draft for draft in fresh if draft in more and draft not in known]
            for option in self._options(layout, suspicious=True) if self.acts(layout) else ():
                yield from self._option(option, fresh[:6], 2)

    def pairs(self) -> Search:
        """An option that takes an effect away, or may have one, beside each that may alter that."""
        shared = Counter(it for layout in self.layouts for it in layout.usage.table.options)
        for masked, suspicious in (True, True), (False, True), (True, False):
            for layout in filter(_has_effects, self.layouts):
                seconds = self._options(layout, suspicious=suspicious)
                masks = [
                    it for it in layout.tail.options if removes_effects(it) and shared[it] < 10
                ]
                for at, first in enumerate(masks if masked else seconds):
                    drafts = (yield from self.opening(layout))[: 2 + masked]
                    value = next(iter(self.lexicon.likely(first, layout.usage.name)), ())
                    drafts = [it.with_option(occurrence(first, value)) for it in drafts]
                    for second in seconds if masked else seconds[at + 1 :]:
                        yield from self._option(second, drafts, 1)

    def global_options(self, *, valued: bool) -> Search:
        """The global options that take a value, or the others, before the lines that have acted."""
        options = [
            it for it in self.model.schema.globals.options if (it.mode not in SWITCHES) == valued
        ]
        lines = []
        for layout in self.layouts if options else ():
            if layout.usage.takes_globals and not layout.usage.bare:
                if self.lexicon.fixture.lines:
                    lines += self._everyday[layout.usage.name][:1]
                else:
                    lines += (yield from self.opening(layout))[:2]
        costs = {}
        for draft in lines:
            seen = yield draft.argv
            costs[draft] = seen.seconds * (1 if seen.changes else _IDLE_COST) if seen else math.inf
        # The quick lines come first, and each meets every option.
        for at, draft in enumerate(sorted(costs, key=costs.__getitem__)):
            for option in options:
                for value in self.lexicon.likely(option, draft.layout.usage.name)[:3]:
                    if not at:
                        yield draft.with_global(occurrence(option, value, attached=True)).argv
                    yield draft.with_global(occurrence(option, value)).argv

    def _options(self, layout: Layout, *, suspicious: bool) -> list[Option]:
        action = layout.usage.name
        options = layout.tail.options
        return [it for it in options if bool(self.lexicon.suspicion(it, action)) == suspicious]

    def _option(self, option: Option, drafts: list[Draft], most_values: int) -> Search:
        if not drafts:
            return
        layout, worked = drafts[0].layout, False
        values = self.lexicon.likely(option, layout.usage.name)
        few = option.command is Inner.NONE and len(self.layouts) > _FEW_ACTIONS
        for rank, value in enumerate(values[: most_values if few else None]):
            for draft in drafts[: max(1, len(drafts) - 2 * rank) if few else None]:
                words = occurrence(option, value)
                seen = yield draft.with_option(words).argv
                if seen is None:  # It may take the place of an operand, or need one.
                    seen = yield draft.with_option(words).with_operands(draft.operands[1:]).argv
                if seen and value and self.lexicon.learns_number(option, seen.err):
                    yield from self._option(option, drafts, most_values)
                    return
                worked |= seen is not None and (seen.status == 0 or bool(seen.changes))
        if not worked and most_values > 2 and values:
            # It may need its value attached, a line of its own, or another state of the fixture.
            words = occurrence(option, values[0], attached=True)
            yield drafts[0].with_option(words).argv
            starts = self.lexicon.fixture.starts if option.mode in SWITCHES else ()
            for start in "", *starts:
                yield (
                    self.bare(layout).with_option(words).with_global(tuple(shlex.split(start))).argv
                )

    def _plain(self, layout: Layout) -> Iterator[Draft]:
        """Lines without options: those with the likeliest operands first, in all numbers."""
        usage = layout.usage
        choices = [self._choices(slot, usage.name)[:12] for slot in usage.slots]
        ranks = list(itertools.islice(itertools.product(*map(range, map(len, choices))), 5000))
        ranks.sort(key=lambda rank: (max(rank, default=0), sum(rank)))
        lines = (
            _operands(usage, [it[at] for it, at in zip(choices, rank, strict=True)])
            for rank in ranks
        )
        return (
            self.bare(layout).with_operands(it) for it in dict.fromkeys(lines) if it is not None
        )

    def _choices(self, slot: Slot, action: str) -> list[Words]:
        values = self.lexicon.likely(slot, action)
        if slot.variadic and slot.command is Inner.NONE and len(values) > 1:
            twos = [a + b for a, b in itertools.permutations(values[:3], 2)]
            values = [*values[:3], *twos[:1], *twos[2:3], *values[3:], *twos[3:]]
        return values if slot.required and values else [*values[:1], (), *values[1:]]


def _operands(usage: Usage, values: list[Words]) -> Words | None:
    """The words for a value in each slot. None if an optional slot is filled after an empty one."""
    left: Words = ()
    right: Words = ()
    gap = False
    for slot, value in zip(usage.slots, values, strict=True):
        if gap and value and not slot.right and not slot.required:
            return None
        gap = not value and not slot.takes_while
        left, right = (left, right + value) if slot.right else (left + value, right)
    return (
        (*left, "--", *right) if right and usage.separator is not Separator.NONE else left + right
    )


def _has_effects(layout: Layout) -> bool:
    usage = layout.usage
    fields: list[Option | Slot] = [*usage.table.options, *usage.slots]
    return bool(usage.adds) or any(map(adds_effects, fields))
