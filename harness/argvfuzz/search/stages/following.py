"""Cuts a line that did something new down to what made it new, and tries each slot beside that."""

import functools
from collections.abc import Iterator

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.inputs.reducer import Reducer
from argvfuzz.search.bases import accompanied, base_of
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Job, Stage, Traced, each
from argvfuzz.search.stages.probing import probe_beside
from argvfuzz.syntax.declared import REVEALING_WEIGHT
from argvfuzz.syntax.line import NO_SETUP, Line
from argvfuzz.syntax.tree import Slot

_MOST_PIECES = 8
_MOST_ADDED = 24  # Lines, each with one more option or a pack of them.
_LATER = 4  # The price of changing and probing its values.
_FEW = 3


class Following(Stage):
    name = "following"
    needs = Observed.COVERAGE
    share = 1.5

    def start(self) -> None:
        self._by_shape: dict[object, list[Line]] = {}

    def on_seed(self, seed: Seed) -> None:
        line, outcome = seed.line, seed.outcome
        is_news = (outcome.fresh or seed.has_new_complaint) and not outcome.failed
        is_hopeless = outcome.status and len(line.pieces) > _MOST_PIECES // 2
        if is_news and not is_hopeless and not line.ends_run:
            self.add(self._cut_down(line, outcome), urgent=True)

    def _cut_down(self, line: Line, outcome: Outcome) -> Job:
        if outcome.status:  # A flag such as --verbose may show what a catch-all has hidden.
            slots = [it for it in line.node.choices if _is_revealing(it)]
            yield from each(line.setting(slot) for slot in slots[:_FEW])
        reducer = Reducer(line)
        for shorter in reducer.candidates(_drop_slots) if len(line.shape[1]) > 1 else ():
            other = yield shorter
            alike = other.complaint == outcome.complaint and not other.failed
            if alike and (other.coverage & outcome.fresh or not outcome.fresh):
                reducer.best = shorter
        line = reducer.best
        is_ordinary = line.setup in (NO_SETUP, base_of(self.search, line.node)[0].setup)
        kin = self._by_shape.setdefault((line.shape, is_ordinary), [])
        if not outcome.fresh or line in kin or len(line.pieces) > _MOST_PIECES:
            return
        kin.append(line)
        # The hundredth language or format promises less than a new mix of options.
        gain = outcome.fresh.bit_count()
        price = len(kin) * (1 if is_ordinary or gain > _MOST_PIECES else _FEW)
        self.add(self._follow(line), price, urgent=is_ordinary and len(kin) == 1)
        # New code is likely to heed the options, so it gets many of them at once.
        for _ in range(0 if is_ordinary or outcome.status else min(gain // 2, _MOST_PIECES)):
            yield accompanied(self.search, line, _FEW, _MOST_PIECES)

    def _follow(self, line: Line) -> Job:
        if any(not it.slot.flags and word.isalpha() for it in line.pieces for word in it.values):
            yield Traced(line)  # The word may lead to another parser.
        used = list(dict.fromkeys(piece.slot for piece in line.pieces))
        unused = [slot for slot in line.node.choices if slot not in used]
        yield from self._add_options(line, unused)
        self.add(self._vary(line, used, unused), _LATER)

    def _add_options(self, line: Line, unused: list[Slot]) -> Job:
        """Those that stop nothing come several at once. One that matters is found by cutting."""
        left = self.search.rng.sample(unused, len(unused))
        for _ in range(_MOST_ADDED):
            if not (pack := [it for it in left if it.harmless][:_MOST_PIECES] or left[:1]):
                return
            left = [it for it in left if it not in pack]
            yield functools.reduce(Line.setting, pack, line)

    def _vary(self, line: Line, used: list[Slot], unused: list[Slot]) -> Job:
        for slot in used:
            yield line.setting(slot)
            yield line.without(slot)
        yield from probe_beside(self.search, line, used, unused)


def _is_revealing(slot: Slot) -> bool:
    return getattr(slot.form, "weight", 1) == REVEALING_WEIGHT


def _drop_slots(line: Line) -> Iterator[Line]:
    return map(line.without, dict.fromkeys(it.slot for it in line.pieces if not it.slot.required))
