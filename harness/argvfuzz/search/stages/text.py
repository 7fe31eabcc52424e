"""Changes the texts that the corpus's inputs read, mostly so that they stay well formed.

Each place gets a few telling files at once, a fixed list of edits, and random ones without end.
"""

import itertools
from collections import Counter
from collections.abc import Iterable

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.contents import changes
from argvfuzz.mutation.contents.grafts import Grafter
from argvfuzz.mutation.contents.validity import is_valid_as
from argvfuzz.observe.trace import WORD_MARKER
from argvfuzz.search.corpus import Seed
from argvfuzz.search.places import Place
from argvfuzz.search.stage import Job, Stage, Traced, each
from argvfuzz.syntax.guessing import unique
from argvfuzz.syntax.line import Line

_MARKED_TEXT = f"{WORD_MARKER}\n# {WORD_MARKER} {WORD_MARKER}\n".encode()
_MOST_WORDS = 300
_MOST_INSERTED = 40
_MOST_TRACES = 12
_OTHER_LINE, _ONE_MORE_OPTION = 0.25, 0.15  # Shares of the random changes.
# Prices, beside that of the place.
_DAMAGING = 3
_LATER = 20  # For looking again with another line.


class RandomText(Stage):
    """Each text that did something new has a job, so a slow one gets no more time than others."""

    name = "random-text"
    needs = Observed.ACCESS | Observed.COVERAGE
    share = 6


class Text(Stage):
    name = "text"
    needs = Observed.ACCESS
    share = 10

    def start(self) -> None:
        self._traces: Counter[Place] = Counter()

    def on_seed(self, seed: Seed) -> None:
        for place, data in seed.reads if seed.is_promising else ():
            if len(data) < changes.LARGEST:
                self._on_read(place, seed.line, data)

    def _on_read(self, place: Place, line: Line, data: bytes) -> None:
        is_new_line = self.search.is_first("text", place, line.shape)
        if place not in self._traces:
            self._traces[place] = 0
            telling = (line.holding(place.name, it) for it in changes.telling_changes(data))
            is_new = self.search.is_first(self, line.slot_of(place.name) or place.name)
            self.add(each(telling), 1 if is_new else place.price, urgent=is_new)
            self._add_edits(place, line, changes.whole_changes(data), 2)
            self.add(self._edit_lines(place, line, data), place.price)
            self.add(self._learn_words(place, line, data), place.price)
        elif is_new_line and place.words and self._traces[place] < _MOST_TRACES:
            self._traces[place] += 1
            self.add(self._learn_words(place, line, place.contents[0]), place.price * _LATER)
        if not changes.is_text(data):
            return
        suffix = place.format_of(data)
        is_valid = is_valid_as(suffix, data)
        if is_valid and data.strip() and self.search.is_first("constructs", place, suffix):
            grafter = Grafter(suffix, data, self.search.rng, place.name)
            self._add_edits(place, line, grafter.each_construct(), 2 if place.format else 0.5)
        is_first = self.search.is_first(RandomText, place)
        if is_first or is_valid or self.search.rng.chance(changes.DAMAGED_SHARE):
            price = place.price * (2 if place.format else 1)
            self.search.add(RandomText, self._change(place, line, data), price)

    def _add_edits(self, place: Place, line: Line, edits: Iterable[bytes], price: float) -> None:
        wanted = itertools.takewhile(lambda _: not place.is_dropped, edits)
        self.add(each(line.holding(place.name, it) for it in wanted), place.price * price)

    def _edit_lines(self, place: Place, line: Line, data: bytes) -> Job:
        suffix, damaged = place.format_of(data), []
        for edited in changes.line_changes(data):
            if place.format or place.is_dropped:  # Either may come about meanwhile.
                return
            if is_valid_as(suffix, edited):
                yield line.holding(place.name, edited)
            else:
                damaged.append(edited)
        self._add_edits(place, line, damaged, _DAMAGING)

    def _learn_words(self, place: Place, line: Line, data: bytes) -> Job:
        """What a made-up word in the text is compared with or matched against."""
        if place.format or not changes.is_text(data):
            return
        trace = (yield Traced(line.holding(place.name, _MARKED_TEXT), WORD_MARKER)).trace
        found = [it for it in unique(trace.matches, trace.words) if it not in place.words]
        place.words = unique(place.words, found)[:_MOST_WORDS]
        telling = [word for word in found if sum(map(str.isalpha, word)) > 2][:_MOST_INSERTED]
        self._add_edits(place, line, (it for w in telling for it in changes.with_line(data, w)), 1)

    def _change(self, place: Place, start: Line, text: bytes) -> Job:
        rng = self.search.rng
        while not place.is_dropped:
            line, data = start, text
            other_line = rng.chance(_OTHER_LINE)
            if other_line:
                line = rng.choice(list(place.lines.values()))
            elif rng.chance(_ONE_MORE_OPTION) and line.node.choices:
                slot = rng.choice(line.node.choices)
                if slot.flags and not slot.fatal:
                    line = line.setting(slot, rng.choice(slot.usual) if slot.valued else None)
            if not other_line or rng.chance(0.5):
                data = place.mutant(data, self.search.syntax.words, rng)
            yield line.holding(place.name, data)
