"""Runs the commands that leave files before those that may need them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from argvfuzz.generate.explorer.lines import SlotLine
from argvfuzz.generate.explorer.slots import Node
from argvfuzz.generate.explorer.tasks.agenda import Agenda, each
from argvfuzz.generate.explorer.tasks.opening import offer_base
from argvfuzz.generate.explorer.tasks.pairing import each_pair, pack_pairs
from argvfuzz.generate.explorer.trials import Result, Task, Trial
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.contents.changes import LARGEST

_LONGEST = 3  # Earlier commands.
_MOST_WRITERS = 300
_THOROUGH_WRITERS = 5  # Of each command.
_MOST_READERS = 2000
_FEW = 3
_LOOKS = 8


class _Writer(NamedTuple):
    line: SlotLine
    setup: Input  # In which the line has run.
    written: tuple[str, ...]


class Sequences:
    def __init__(self, agenda: Agenda) -> None:
        self._agenda = agenda
        self._writers: list[_Writer] = []
        self._counts: Counter[Node] = Counter()
        self._tries: Counter[object] = Counter()
        self._readers: list[tuple[SlotLine, frozenset[str]]] = []
        self._left: dict[object, Mapping[str, bytes]] = {}  # By the commands that leave them.

    def notice_reader(self, line: SlotLine, result: Result) -> None:
        access = result.access
        wanted = frozenset((*access.read, *access.sought))
        if result.fresh and len(self._readers) < _MOST_READERS and (wanted or access.listed):
            self._readers.append((line, wanted))
            for writer in self._writers:
                self._match(writer, line, wanted)

    def _match(self, writer: _Writer, line: SlotLine, wanted: frozenset[str]) -> None:
        """A line that asks for a file which it doesn't name may expect another to have made it."""
        shared = frozenset(it for it in writer.written if it in wanted and not line.slot_of(it))
        if shared and not line.setup.before and line.shape != writer.line.shape:
            self._tries[line.shape, shared] += 1
            if self._tries[line.shape, shared] <= _FEW:
                self._agenda.sequences.add(each([_after(writer, line)]))

    def notice_writer(self, line: SlotLine, result: Result) -> None:
        access, agenda = result.access, self._agenda
        if (
            result.status
            or result.failed
            or not access.written
            or len(line.setup.before) >= _LONGEST
        ):
            return
        # Output under a name that the line gives is mostly the same thing again.
        own = frozenset(name for name in access.written if line.slot_of(name) is None)
        thorough = self._counts[line.node] < _THOROUGH_WRITERS and agenda.is_first(
            "writer", line.node, own, len(line.setup.before)
        )
        if len(self._writers) >= _MOST_WRITERS or not (thorough or result.fresh):
            return
        given = line.input()
        setup = given.replace(argv=[], stdin=None, before=[*given.before, given.argv])
        writer = _Writer(line, setup, tuple(access.written))
        if not self._writers:
            agenda.sequences.add(self._wander())
        self._writers.append(writer)
        for reader, wanted in self._readers:
            self._match(writer, reader, wanted)
        left = {**self._left.get(_key(given), {}), **access.written}
        if sum(map(len, left.values())) < LARGEST:
            self._left[_key(setup)] = left
        self._counts[line.node] += thorough
        in_place = not given.before and not access.written.keys().isdisjoint(access.read)
        if in_place and agenda.is_first("in place", line.node):
            agenda.greetings.add(self._rework(writer))
        stuck = (it for _, it in agenda.bases.values() if it.status)
        if (
            thorough
            and not given.before
            and any(own.intersection(it.access.sought) for it in stuck)
        ):
            agenda.greetings.add(self._follow(writer), self._counts[line.node])
        elif thorough:
            agenda.meetings.add(
                self._follow(writer), len(setup.before) + self._counts[line.node] ** 2
            )
        else:
            agenda.sequences.add(self._repeat(writer))

    def flattened(self, line: SlotLine, name: str) -> SlotLine | None:
        """The line with what its earlier commands leave, in their place, so that it can change."""
        left = self._left.get(_key(line.setup))
        # A file that names the scratch folder would not work in another.
        if left is None or name not in left or any(b"/world/" in data for data in left.values()):
            return None
        return line.within(line.setup.replace(before=(), files={**line.setup.files, **left}))

    def _rework(self, writer: _Writer) -> Task:
        """A command that rewrites a file is given its own output, with each pair of options."""
        agenda, node = self._agenda, writer.line.node
        again = writer.line.within(writer.setup)
        yield Trial(again)
        for slot in (slot for slot in node.slots if slot.flags and not slot.valued):
            yield Trial(again.setting(slot))
        agenda.pairs.add(each_pair(agenda, node, again))
        yield from pack_pairs(agenda, node, again)

    def _repeat(self, writer: _Writer) -> Task:
        for line in (writer.line, *list(_with_output(writer.line, writer))[:_FEW]):
            yield Trial(line.within(writer.setup))

    def _follow(self, writer: _Writer) -> Task:
        """First the commands that have asked for what it writes, then those that get nowhere."""
        agenda, written = self._agenda, set(writer.written)
        bases = [it for it in agenda.bases.values() if not it[0].node.dispatches]
        asking = [a for a, it in bases if written & {*it.access.sought, *it.access.read}]
        for line in asking:
            base = agenda.bases[line.node][1].access
            shared = frozenset(written & {*base.sought, *base.read})
            self._tries[line.node, shared] += 1
            if self._tries[line.node, shared] > _FEW:
                agenda.sequences.add(self._try(line.within(writer.setup)))
                continue
            yield from self._try(line.within(writer.setup))
        others = [a for a, it in bases if a not in asking and (it.status or it.access.listed)]
        agenda.sequences.add(self._repeat(writer))
        agenda.sequences.add(self._follow_others(writer, others, [line for line, _ in bases]))

    def _follow_others(self, writer: _Writer, stuck: list[SlotLine], every: list[SlotLine]) -> Task:
        for line in stuck:
            yield from self._try(line.within(writer.setup))
        for line in (it for base in every for it in list(_with_output(base, writer))[:_FEW]):
            yield from self._try(line.within(writer.setup))

    def _try(self, line: SlotLine) -> Task:
        yield from offer_base(self._agenda, line, (yield Trial(line)))

    def _wander(self) -> Task:
        while True:
            rng = self._agenda.rng
            writer = rng.choice(self._writers)
            line = writer.line
            for _ in range(_LOOKS if self._readers else 0):
                line, wanted = rng.choice(self._readers)
                if not wanted.isdisjoint(writer.written):
                    break
            if rng.chance(0.25):
                line = rng.choice([line, *_with_output(line, writer)])
            yield Trial(_after(writer, line))


def _after(writer: _Writer, line: SlotLine) -> SlotLine:
    files = {**line.setup.files, **writer.setup.files}
    return line.within(writer.setup.replace(files=files, stdin=line.setup.stdin))


def _with_output(line: SlotLine, writer: _Writer) -> Iterator[SlotLine]:
    """The line, naming something that the writer has written."""
    names = dict.fromkeys(it for name in writer.written for it in (name, name.partition("/")[0]))
    for name in (name for name in list(names)[:_LOOKS] if not name.startswith("~")):
        for slot, values in line.pieces:
            if slot.takes_files and name not in values:
                yield line.setting(slot, name)


def _key(setup: Input) -> object:
    return tuple(map(tuple, setup.before)), frozenset(setup.files.items())
