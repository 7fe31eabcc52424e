"""Changes what a program reads from a file or from stdin."""

from argvfuzz.generate.explorer.guessing import unique
from argvfuzz.generate.explorer.lines import SlotLine
from argvfuzz.generate.explorer.scheduler import Scheduler
from argvfuzz.generate.explorer.tasks.agenda import Agenda, each
from argvfuzz.generate.explorer.tasks.keys import Keys
from argvfuzz.generate.explorer.tracing import WORD_MARKER, Tracing
from argvfuzz.generate.explorer.trials import Result, Task, Trial
from argvfuzz.mutation.contents import changes, documents
from argvfuzz.mutation.contents.samples import sample_like, suffix_of

_MARKED_TEXT = f"{WORD_MARKER}\n# {WORD_MARKER} {WORD_MARKER}\n".encode()
_MOST_KEPT = 1000
_MOST_LINES = 200
_MOST_WORDS = 300
_MOST_INSERTED = 40
_MOST_TRACES = 12
_LATEST = 4
_LATER = 20  # The price of looking again with another line.


class Reading:
    """One place from which the program reads: the lines and the contents that did something new."""

    def __init__(self, agenda: Agenda, name: str, price: float, is_subject: bool) -> None:
        self._agenda = agenda
        self._name = name
        self._price = price
        self._share = agenda.subjects if is_subject else agenda.contents
        self._tasks = Scheduler(1)
        self._keys = Keys(agenda, name, price)
        self._kept: list[tuple[SlotLine, bytes]] = []
        self._lines: dict[object, SlotLine] = {}  # By their shapes.
        self._words: tuple[str, ...] = ()
        self._traces = 0

    def keep(self, line: SlotLine, data: bytes, result: Result) -> None:
        agenda = self._agenda
        if not self._kept:
            agenda.keys.add(self._meet(line, data, result), self._price)
        if len(self._kept) >= _MOST_KEPT:
            del self._kept[agenda.rng.between(1, _MOST_KEPT - 1)]
        self._kept.append((line, data))
        known = len(self._lines)
        self.add_line(line)
        if 0 < known < len(self._lines) and result.fresh:
            self._keys.add(self._keys.vary_again(line, data), _LATER / 5)

    def add_line(self, line: SlotLine) -> None:
        """A line that reads the file, or would if it were there."""
        shape = line.shape, frozenset(line.setup.env)
        if shape in self._lines or len(self._lines) >= _MOST_LINES:
            return
        other_command = all(line.node is not it.node for it in self._lines.values())
        if self._lines and other_command:
            self._keys.add(self._keys.revisit(line), _LATER)
        elif self._lines and self._words and self._traces < _MOST_TRACES:
            self._traces += 1
            self._tasks.add(self._learn_words(line, self._kept[0][1]), _LATER)
        self._lines[shape] = line

    def _meet(self, line: SlotLine, data: bytes, result: Result) -> Task:
        name = self._name
        # A name such as sample.py says what the file is. These say nothing.
        any_format = sample_like(name) is None or suffix_of(name) == ".txt"
        yield from self._keys.explore(line, data, result, any_format and changes.is_text(data))
        self._tasks.add(each(line.holding(name, it) for it in changes.whole_changes(data)), 2)
        self._tasks.add(self._mutate(), 2)
        self._share.add(self._tasks.as_task(), self._price * (2 if self._keys.format else 1))
        if self._keys.format is None and changes.is_text(data):
            edited = (line.holding(name, it) for it in changes.line_changes(data))
            self._tasks.add(each(edited))
            self._tasks.add(self._learn_words(line, data))

    def _learn_words(self, line: SlotLine, data: bytes) -> Task:
        """What a made-up word in the text is compared with or matched against."""
        tracing = Tracing(WORD_MARKER)
        yield Trial(line.holding(self._name, _MARKED_TEXT), tracing=tracing)
        found = [it for it in unique(tracing.matches, tracing.words) if it not in self._words]
        self._words = unique(self._words, found)[:_MOST_WORDS]
        telling = [word for word in found if sum(map(str.isalpha, word)) > 2][:_MOST_INSERTED]
        edited = (it for word in telling for it in changes.with_line(data, word))
        self._tasks.add(each(line.holding(self._name, it) for it in edited))

    def _mutate(self) -> Task:
        agenda = self._agenda
        while True:
            rng = agenda.rng
            line, data = rng.choice(self._kept[-_LATEST:] if rng.chance(0.3) else self._kept)
            other_line = rng.chance(0.35)
            if other_line:
                line = rng.choice(list(self._lines.values()))
            elif rng.chance(0.15) and line.node.choices:
                slot = rng.choice(line.node.choices)
                if slot.flags and not slot.fatal:
                    line = line.setting(slot, rng.choice(slot.usual) if slot.valued else None)
            if not other_line or rng.chance(0.5):
                data = self._with_key(data) or self._changed(data)
            yield Trial(line.holding(self._name, data))

    def _with_key(self, data: bytes) -> bytes | None:
        rng, keys = self._agenda.rng, self._keys
        document = documents.parse(keys.format, data) if keys.format and rng.chance(0.6) else None
        if document is None:
            return None
        path = rng.choice(keys.known if keys.known and rng.chance(0.7) else document.paths())
        value = rng.choice(document.odd_values)
        if rng.chance(0.25):
            value = rng.choice(self._agenda.knowledge.words or [value])
        return document.setting(path, value).data()

    def _changed(self, data: bytes) -> bytes:
        rng = self._agenda.rng
        words = self._words if self._words and rng.chance(0.6) else self._agenda.knowledge.words
        name = f"file{self._keys.format}" if self._keys.format else self._name
        return changes.mutant(name, data, words, rng.choice(self._kept)[1], rng)
