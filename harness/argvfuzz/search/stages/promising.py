"""Tries an option that makes a promise beside each other one, and in each line that it bears on."""

import enum
from collections.abc import Iterator

from argvfuzz.execute.executor import Observed
from argvfuzz.execute.samples import FILES
from argvfuzz.mutation.contents.samples import suffix_of
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Job, Stage, each
from argvfuzz.syntax import helptext
from argvfuzz.syntax.line import Line, Piece
from argvfuzz.syntax.promised import asks_to_write, json_values, may_only_show, promises_no_change
from argvfuzz.syntax.tree import Subcommand

_MOST_COMPANIONS = 60
_MOST_AWKWARD = 6
_OTHER_FILES = ("empty.txt", ".")
# What breaks JSON that is put together by hand.
_AWKWARD = ('a"b', "a\\z", "nan", "a\tb")


class _Asks(enum.Enum):
    NO_CHANGE = enum.auto()
    JSON = enum.auto()
    WRITING = enum.auto()


class PromisingOptions(Stage):
    name = "promising-options"
    needs = Observed.ACCESS
    share = 2

    def start(self) -> None:
        self._known: dict[tuple[Subcommand, str, int], list[tuple[Piece, _Asks]]] = {}

    def on_seed(self, seed: Seed) -> None:
        line, outcome = seed.line, seed.outcome
        if not seed.is_promising or line.ends_run:
            return
        alters = any(it.old and it.old.is_file for it in outcome.changes.values())
        base = self.search.corpus.bases.get(line.node, (None,))[0]
        if alters and line is base and (slot := line.slot_of(next(iter(outcome.changes)))):
            # Each command that rewrites a file has to leave each kind of text alone afterwards.
            self.add(each(line.setting(slot, it) for it in FILES))
        works = not outcome.failed and outcome.status in (0, 1)
        bears = {
            _Asks.NO_CHANGE: alters,
            _Asks.JSON: works and not outcome.status,
            # Only a line that rewrites its file can lose it, or fail to leave it alone.
            _Asks.WRITING: works and not alters and bool(seed.reads),
        }
        for piece, asks in (it for node in line.node.chain for it in self._promising(node)):
            if not bears[asks]:
                continue
            promised = line.without(piece.slot).plus(piece)
            if self.search.is_first(self.name, promised.shape) or outcome.fresh:
                self.add(each([promised]))
            if line is base or self.search.is_first("beside", line.node, piece):
                self.add(self._beside_each(promised, piece), urgent=asks is _Asks.NO_CHANGE)
                if asks is _Asks.JSON:
                    self.add(each(self._awkward(promised, piece, seed)))

    def _promising(self, node: Subcommand) -> list[tuple[Piece, _Asks]]:
        key = node, node.help_text, len(node.options)
        if key not in self._known:
            self._known[key] = found = []
            for option in helptext.read(node.help_text).options:
                if slot := node.options.get(option.flags[0]):
                    found += [(Piece(slot, it), _Asks.JSON) for it in json_values(option)]
                    if promises_no_change(option) or may_only_show(option):
                        found.append((Piece(slot, ()), _Asks.NO_CHANGE))
                    elif asks_to_write(option) and not slot.valued:
                        found.append((Piece(slot, ()), _Asks.WRITING))
        return self._known[key]

    def _beside_each(self, line: Line, piece: Piece) -> Job:
        slots = [it for it in line.node.choices if it.flags and it is not piece.slot]
        for slot in sorted(slots, key=lambda it: it.valued)[:_MOST_COMPANIONS]:
            yield line.setting(slot)
        # A switch may only bear on some files.
        for slot in [it for it in slots if not it.valued][:_MOST_COMPANIONS]:
            for operand in (it for it in line.node.operands[:1] if it.takes_files):
                yield from each(line.setting(slot).setting(operand, it) for it in _OTHER_FILES)

    def _awkward(self, line: Line, piece: Piece, seed: Seed) -> Iterator[Line]:
        """With an awkward word as a value, as a file's name, and in what a file holds.

        And first with nothing to report, or with several reports.
        """
        slots = [it for it in line.node.choices if it.valued and it.open and it is not piece.slot]
        yield from (line.holding(place.name, b"") for place, _ in seed.reads[:2])
        for operand in (it for it in line.node.operands[:1] if it.takes_files):
            yield from (line.setting(operand, it) for it in (*_OTHER_FILES, "missing", "vacant"))
            yield line.with_operands(*line.operands, *line.operands[-1:], "empty.txt")
        for word in _AWKWARD:
            for place, data in seed.reads[:2]:
                for old in b"a", b"e", b"2":
                    yield line.holding(place.name, data.replace(old, word.encode()))
                if slot := line.slot_of(place.name):
                    name = word + suffix_of(place.name)
                    yield line.setting(slot, name).holding(name, data)
            yield from (line.setting(slot, word) for slot in slots[:_MOST_AWKWARD])
