"""Starts tasks for what a program asks for beyond its line: files, stdin and variables."""

import os
import re
from collections import Counter

from argvfuzz.execute.samples import FILES
from argvfuzz.generate.explorer.lines import STDIN, SlotLine
from argvfuzz.generate.explorer.slots import Slot
from argvfuzz.generate.explorer.tasks.agenda import Agenda
from argvfuzz.generate.explorer.tasks.contents import Reading
from argvfuzz.generate.explorer.tasks.opening import offer_base
from argvfuzz.generate.explorer.tasks.sequences import Sequences
from argvfuzz.generate.explorer.tasks.variables import can_be_set, likely_names, set_variable
from argvfuzz.generate.explorer.trials import Result, Task, Trial
from argvfuzz.mutation.contents.changes import LARGEST
from argvfuzz.mutation.contents.documents import FORMATS, Document
from argvfuzz.mutation.contents.samples import SAMPLES, contents_of, sample_like, suffix_of
from argvfuzz.mutation.values import FILE
from argvfuzz.observe.access import EVERY_VARIABLE

_MOST_SOUGHT = 200
_MOST_READINGS = 300
_MOST_VARIABLES = 200
_MOST_READ = 6  # Files of one input.
_MOST_SUFFIXES = 12
_FIXED_NAME = re.compile(r"(?!.*\d{4})[\w~./+@ -]{1,120}")  # Others are made up as it runs.
_SECOND_BEST = 6  # The price of a file that a slot is given after the one that suits it.
_TYPED = (".toml", ".yaml", ".json")  # Here a value can have the wrong type.
_ANSWERS = (b"y\n" * 20, b"\n" * 20, b"1\n" * 20, b"a\n" * 20)
_PIPED = ("sample.txt", "sample.json", "sample.csv", "sample.py", "sample.yaml", "sample.xml")


class Surroundings:
    def __init__(self, agenda: Agenda) -> None:
        self._agenda = agenda
        self._sequences = Sequences(agenda)
        self._readings: dict[tuple[object, str], Reading] = {}
        self._uses: Counter[object] = Counter()
        self._executed: set[tuple[object, str]] = set()
        self._sought: set[str] = set()
        self._variables: Counter[str] = Counter()

    def notice(self, line: SlotLine, result: Result) -> None:
        """Take note of a line that is a base, or that did or asked for something new."""
        access = result.access
        self._executed.update((line.slot_of(name), name) for name in access.executed)
        for name in (name for name in access.sought if name not in access.written):
            self._on_sought(line, name)
        for name in access.variables:
            names = likely_names(self._agenda.knowledge, line) if name == EVERY_VARIABLE else [name]
            for each_name in filter(can_be_set, names):
                self._on_variable(line, result, each_name, guessed=name == EVERY_VARIABLE)
        if access.listed and self._agenda.is_first("listed", line.node):
            self._agenda.sequences.add(self._fill_folder(line, access.listed[0]))
        if access.stdin and line.setup.stdin is None and self._agenda.is_first(STDIN, line.node):
            self._agenda.meetings.add(self._pipe(line), price=1 + self._uses[STDIN])
        self._sequences.notice_reader(line, result)
        self._sequences.notice_writer(line, result)
        # A failure is built on only where there is nothing better, or the program has set it up.
        base = self._agenda.bases[line.node][0]
        if result.hung or (result.failed and line != base and not line.setup.before):
            return
        if access.stdin and (line.node, STDIN) in self._readings and line.setup.stdin is not None:
            self._readings[line.node, STDIN].keep(line, line.setup.stdin, result)
        self._on_reads(line, result)

    def _on_reads(self, line: SlotLine, result: Result) -> None:
        given = line.input().files
        for name in sorted(result.access.read, key=lambda it: it not in given)[:_MOST_READ]:
            self._on_read(
                line, result, name, given.get(name, self._agenda.knowledge.files.get(name))
            )

    def _on_read(self, line: SlotLine, result: Result, name: str, data: bytes | None) -> None:
        slot = line.slot_of(name)
        if (slot, name) in self._executed:
            return
        if data is None:
            if line.setup.before and self._agenda.is_first("flattened", line.node, name):
                self._agenda.meetings.add(self._flatten(line, name))
            return
        # A file that an option names is worth as much once the program has accepted it.
        base = self._agenda.bases[line.node]
        pressing = not result.status or slot is None or base[0].slot_of(name) is slot
        if len(data) < LARGEST and (reading := self._reading(slot, name, pressing)):
            reading.keep(line, data, result)

    def _flatten(self, line: SlotLine, name: str) -> Task:
        if (flat := self._sequences.flattened(line, name)) is not None:
            result = yield Trial(flat)
            # What the program writes for itself is a better start than what was made up for it.
            if self._agenda.is_first("its own", name):
                self._readings.pop((None, name), None)
                del self._uses["file", os.path.basename(name)]
            self._on_reads(flat, result)

    def _reading(self, place: object, name: str, pressing: bool) -> Reading | None:
        """`place` is the slot that names the file, or the command that reads stdin."""
        if (place, name) not in self._readings and len(self._readings) < _MOST_READINGS:
            knowledge, bare = self._agenda.knowledge, os.path.basename(name)
            known = name in knowledge.own_files or name in knowledge.suggested[:2]
            own = known and pressing and not self._uses["file", bare]
            first = (place is None or not self._uses[place]) and not self._uses["file", bare]
            # Each sort has its ranks. The first few of it keep their share however many follow.
            sort = (
                "other" if not ((first and pressing) or own) else "found" if not place else "named"
            )
            if sort == "found" and suffix_of(name) in _TYPED:
                sort = "typed"
            rank = self._uses[sort]
            price = _SECOND_BEST + rank * 2 if sort == "other" else 1 + rank + (sort != "typed")
            self._uses.update((place, sort, *[("file", bare)] * (sort != "other")))
            self._readings[place, name] = Reading(self._agenda, name, price, sort == "named")
        return self._readings.get((place, name))

    def _on_sought(self, line: SlotLine, name: str) -> None:
        agenda, slot = self._agenda, line.slot_of(name)
        if slot is not None:
            if slot.open and not slot.takes_files:
                slot.takes_files = True
                files = [*agenda.knowledge.files_for(slot), *FILE.usual, *FILE.edge[:8]]
                agenda.knowledge.learn_values(slot, edge=files)
                agenda.sweeps.add(self._name_files(line, slot, files), slot.price)
            return
        if (None, name) in self._readings:
            self._readings[None, name].add_line(line)
        # A name that is made of the line's words is one name, whatever they are.
        values = [*line.words(), *line.setup.env.values()]
        stems = {os.path.splitext(value)[0] for value in values}
        parts = re.split(r"([.])", os.path.basename(name))
        pattern = "".join("*" if it in stems else it for it in parts)
        on_the_way = any(f"{value}/".startswith(f"{name}/") for value in values)
        inside = {it for it in values if name.startswith(f"{it}/")} - {*agenda.knowledge.folders}
        if (
            on_the_way
            or (inside and not line.setup.before)
            or not _FIXED_NAME.fullmatch(name)
            or os.path.dirname(name) in FILES
        ):
            return
        base, plain = agenda.bases[line.node]
        known = pattern in self._sought
        stuck = line == base and plain.status and agenda.is_first("sought", line.node, pattern)
        if (stuck or not known) and len(self._sought) < _MOST_SOUGHT:
            self._sought.add(pattern)
            agenda.meetings.add(self._create(line, name), 1 if line == base and not known else 4)

    def _name_files(self, line: SlotLine, slot: Slot, files: list[str]) -> Task:
        for name in files:
            changed = line.setting(slot, name)
            yield from offer_base(self._agenda, changed, (yield Trial(changed)))

    def _create(self, line: SlotLine, name: str) -> Task:
        suffix = suffix_of(name)
        empty = Document(suffix, {}).data() if suffix in FORMATS else None
        sample = sample_like(name)
        contents = [it for it in (empty, sample) if it is not None] or [b"a\n"]
        lines = [line.holding(name, data) for data in contents]
        if not suffix:
            lines.append(line.holding(f"{name}/sample.md", FILES["sample.md"]))
        for changed in lines:
            result = yield Trial(changed)
            if not result.status:
                yield from offer_base(self._agenda, changed, result)

    def _fill_folder(self, line: SlotLine, folder: str) -> Task:
        """A program that lists a folder picks files by the suffixes that its code has."""
        knowledge = self._agenda.knowledge
        suffixes = [
            it.lstrip("*") for it in knowledge.words if re.fullmatch(r"\*?\.[a-z]\w{0,7}", it)
        ]
        suffixes += map(suffix_of, knowledge.suggested)
        for suffix in list(dict.fromkeys(suffixes))[:_MOST_SUFFIXES]:
            name = os.path.normpath(f"{folder}/sample{suffix}")
            if name not in knowledge.files:
                yield Trial(line.holding(name, sample_like(name) or FILES["sample.txt"]))

    def _pipe(self, line: SlotLine) -> Task:
        """Find what gets furthest on stdin, and change that from then on."""
        knowledge = self._agenda.knowledge
        self._uses[STDIN] += 1
        names = [*knowledge.own_files[:4], *knowledge.suggested[:3], *_PIPED]
        piped = [contents_of(it) if it in SAMPLES else knowledge.files.get(it, b"") for it in names]
        tried = {}
        for data in (it for it in (*piped, *_ANSWERS) if len(it) < LARGEST):
            tried[data] = yield Trial(line.holding(STDIN, data))
        ranked = sorted(tried, key=lambda data: -tried[data].merit)
        reading = self._reading(line.node, STDIN, True)
        for data in ranked if reading else ():
            if reading and (data is ranked[0] or tried[data].fresh):
                reading.keep(line.holding(STDIN, data), data, tried[data])
        yield from offer_base(self._agenda, line.holding(STDIN, ranked[0]), tried[ranked[0]])

    def _on_variable(self, line: SlotLine, result: Result, name: str, guessed: bool) -> None:
        known = name in self._variables
        if (known and guessed) or (not known and len(self._variables) >= _MOST_VARIABLES):
            return
        if self._agenda.is_first("reads", line.node, name, result.status == 0):
            self._variables[name] += 1
            price = self._variables[name] + len(self._variables) / 4
            scheduler = self._agenda.sequences if known or guessed else self._agenda.meetings
            scheduler.add(set_variable(self._agenda, name, line, result), price)
