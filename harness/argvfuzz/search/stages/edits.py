"""Gives each place a fixed list of edits: odd files, odd lines, and the words that it looks for."""

from collections import Counter

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.contents import changes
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
_LATER = 20  # The price of looking again with another line.


class Edits(Stage):
    name = "edits"
    needs = Observed.ACCESS
    share = 7

    def start(self) -> None:
        self._traces: Counter[Place] = Counter()

    def on_seed(self, seed: Seed) -> None:
        line = seed.line
        for place, data in seed.reads if seed.is_promising else ():
            is_new_line = self.search.is_first("edits", place, line.shape)
            if place not in self._traces and len(data) < changes.LARGEST:
                self._traces[place] = 0
                odd_files = (line.holding(place.name, it) for it in changes.whole_changes(data))
                self.add(each(odd_files), place.price * 2)
                self.add(self._edit_lines(place, line, data), place.price)
                self.add(self._learn_words(place, line, data), place.price)
            elif is_new_line and place.words and self._traces[place] < _MOST_TRACES:
                self._traces[place] += 1
                self.add(self._learn_words(place, line, place.contents[0]), place.price * _LATER)

    def _edit_lines(self, place: Place, line: Line, data: bytes) -> Job:
        for edited in changes.line_changes(data):
            if place.format:  # It may be found out meanwhile.
                return
            yield line.holding(place.name, edited)

    def _learn_words(self, place: Place, line: Line, data: bytes) -> Job:
        """What a made-up word in the text is compared with or matched against."""
        if place.format or not changes.is_text(data):
            return
        trace = (yield Traced(line.holding(place.name, _MARKED_TEXT), WORD_MARKER)).trace
        found = [it for it in unique(trace.matches, trace.words) if it not in place.words]
        place.words = unique(place.words, found)[:_MOST_WORDS]
        telling = [word for word in found if sum(map(str.isalpha, word)) > 2][:_MOST_INSERTED]
        edited = (it for word in telling for it in changes.with_line(data, word))
        self.add(each(line.holding(place.name, it) for it in edited), place.price)
