"""Runs the commands that leave files before those that may need them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.contents.changes import LARGEST
from argvfuzz.search.bases import try_as_base
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Job, Stage, each
from argvfuzz.search.stages.pairs import add_pairs
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Subcommand

_LONGEST = 3  # Earlier commands.
_MOST_WRITERS = 300
_THOROUGH_WRITERS = 5  # Of each command.
_PLAIN_PIECES = 6
_MOST_READERS = 2000
_FEW = 3
_LOOKS = 8


class _Writer(NamedTuple):
    line: Line
    setup: Input  # In which the line has run.
    written: tuple[str, ...]


class Sequences(Stage):
    name = "sequences"
    needs = Observed.COVERAGE | Observed.ACCESS
    share = 5

    def start(self) -> None:
        self._writers: list[_Writer] = []
        self._counts: Counter[Subcommand] = Counter()
        self._tries: Counter[object] = Counter()
        self._readers: list[tuple[Line, frozenset[str]]] = []
        self._left: dict[object, Mapping[str, bytes]] = {}  # By the commands that leave them.

    def on_seed(self, seed: Seed) -> None:
        search, line = self.search, seed.line
        if not seed.is_promising:
            return
        self._notice_reader(line, seed.outcome)
        self._notice_writer(line, seed.outcome)
        for name in seed.outcome.access.read[:_LOOKS] if line.setup.before else ():
            is_known = name in seed.given.files or name in search.syntax.files
            if not is_known and search.is_first("flattened", line.node, name):
                self.add(self._flatten(line, name), urgent=True)

    def _notice_reader(self, line: Line, outcome: Outcome) -> None:
        access = outcome.access
        wanted = frozenset((*access.read, *access.sought))
        if outcome.fresh and len(self._readers) < _MOST_READERS and (wanted or access.listed):
            self._readers.append((line, wanted))
            for writer in self._writers:
                self._match(writer, line, wanted)

    def _match(self, writer: _Writer, line: Line, wanted: frozenset[str]) -> None:
        """A line that asks for a file which it doesn't name may expect another to have made it."""
        shared = frozenset(it for it in writer.written if it in wanted and not line.slot_of(it))
        if shared and not line.setup.before and line.shape != writer.line.shape:
            self._tries[line.shape, shared] += 1
            if self._tries[line.shape, shared] <= _FEW:
                self.add(each([_after(writer, line)]))

    def _notice_writer(self, line: Line, outcome: Outcome) -> None:
        access, search = outcome.access, self.search
        if (
            outcome.status
            or outcome.failed
            or not access.written
            or len(line.setup.before) >= _LONGEST
        ):
            return
        # Output under a name that the line gives is mostly the same thing again.
        own = frozenset(name for name in access.written if line.slot_of(name) is None)
        has_room = self._counts[line.node] < _THOROUGH_WRITERS
        is_plain = len(line.pieces) <= _PLAIN_PIECES  # It may come to stand before every line.
        key = "writer", line.node, own, len(line.setup.before)
        thorough = has_room and is_plain and search.is_first(*key)
        if len(self._writers) >= _MOST_WRITERS or not (thorough or outcome.fresh):
            return
        given = line.input()
        setup = given.replace(argv=[], stdin=None, before=[*given.before, given.argv])
        writer = _Writer(line, setup, tuple(access.written))
        if not self._writers:
            self.add(self._wander())
        self._writers.append(writer)
        for reader, wanted in self._readers:
            self._match(writer, reader, wanted)
        left = {**self._left.get(_key(given), {}), **access.written}
        if sum(map(len, left.values())) < LARGEST:
            self._left[_key(setup)] = left
        self._counts[line.node] += thorough
        in_place = not given.before and not access.written.keys().isdisjoint(access.read)
        if in_place and search.is_first("in place", line.node):
            self.add(self._rework(writer), urgent=True)
        if thorough:
            stuck = (it for _, it in search.corpus.bases.values() if it.status)
            is_needed = not given.before and any(own.intersection(it.access.sought) for it in stuck)
            count = self._counts[line.node]
            price = count if is_needed else _FEW * (len(setup.before) + count**2)
            self.add(self._follow(writer), price, urgent=True)
        else:
            self.add(self._repeat(writer))

    def _flatten(self, line: Line, name: str) -> Job:
        """Put what the earlier commands leave in their place, so that it can be changed."""
        left = self._left.get(_key(line.setup))
        # A file that names the workspace would not work in another.
        if left is None or name not in left or any(b"/world/" in data for data in left.values()):
            return
        flat = line.within(line.setup.replace(before=(), files={**line.setup.files, **left}))
        outcome = yield flat
        # What the program writes for itself is a better start than what was made up for it.
        if self.search.is_first("its own", name):
            self.search.corpus.places.forget(name)
        self.search.keep(flat, outcome)

    def _rework(self, writer: _Writer) -> Job:
        """A command that rewrites a file is given its own output, with each pair of options."""
        search, node = self.search, writer.line.node
        again = writer.line.within(writer.setup)
        yield again
        for slot in (slot for slot in node.slots if slot.flags and not slot.valued):
            yield again.setting(slot)
        add_pairs(search, node, again)

    def _repeat(self, writer: _Writer) -> Job:
        for line in (writer.line, *list(_with_output(writer.line, writer))[:_FEW]):
            yield line.within(writer.setup)

    def _follow(self, writer: _Writer) -> Job:
        """First the commands that have asked for what it writes, then those that get nowhere."""
        search, written = self.search, set(writer.written)
        bases = [it for it in search.corpus.bases.values() if not it[0].node.dispatches]
        asking = [a for a, it in bases if written & {*it.access.sought, *it.access.read}]
        for line in asking:
            base = search.corpus.bases[line.node][1].access
            shared = frozenset(written & {*base.sought, *base.read})
            self._tries[line.node, shared] += 1
            if self._tries[line.node, shared] > _FEW:
                self.add(try_as_base(self.search, line.within(writer.setup)))
                continue
            yield from try_as_base(self.search, line.within(writer.setup))
        others = [a for a, it in bases if a not in asking and (it.status or it.access.listed)]
        self.add(self._repeat(writer))
        self.add(self._follow_others(writer, others, [line for line, _ in bases]))

    def _follow_others(self, writer: _Writer, stuck: list[Line], every: list[Line]) -> Job:
        for line in stuck:
            yield from try_as_base(self.search, line.within(writer.setup))
        for line in (it for base in every for it in list(_with_output(base, writer))[:_FEW]):
            yield from try_as_base(self.search, line.within(writer.setup))

    def _wander(self) -> Job:
        while True:
            rng = self.search.rng
            writer = rng.choice(self._writers)
            line = writer.line
            for _ in range(_LOOKS if self._readers else 0):
                line, wanted = rng.choice(self._readers)
                if not wanted.isdisjoint(writer.written):
                    break
            if rng.chance(0.25):
                line = rng.choice([line, *_with_output(line, writer)])
            yield _after(writer, line)


def _after(writer: _Writer, line: Line) -> Line:
    files = {**line.setup.files, **writer.setup.files}
    return line.within(writer.setup.replace(files=files, stdin=line.setup.stdin))


def _with_output(line: Line, writer: _Writer) -> Iterator[Line]:
    """The line, naming something that the writer has written."""
    names = dict.fromkeys(it for name in writer.written for it in (name, name.partition("/")[0]))
    for name in (name for name in list(names)[:_LOOKS] if not name.startswith("~")):
        for piece in line.pieces:
            if piece.slot.takes_files and name not in piece.values:
                yield line.setting(piece.slot, name)


def _key(setup: Input) -> object:
    return tuple(map(tuple, setup.before)), frozenset(setup.files.items())
