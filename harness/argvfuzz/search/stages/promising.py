"""Tries an option that makes a promise beside each other one, and in each line that it bears on."""

from collections.abc import Iterator

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.contents.samples import suffix_of
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Job, Stage, each
from argvfuzz.syntax.line import Line, Piece
from argvfuzz.syntax.manual import Page
from argvfuzz.syntax.promised import json_values, promises_no_change
from argvfuzz.syntax.tree import Subcommand

_MOST_COMPANIONS = 60
_MOST_AWKWARD = 6
_OTHER_FILES = ("empty.txt", ".")
# What breaks JSON that is put together by hand.
_AWKWARD = ('a"b', "a\\z", "nan", "a\tb")


class PromisingOptions(Stage):
    name = "promising-options"
    needs = Observed.ACCESS
    share = 1

    def start(self) -> None:
        self._pages: dict[Subcommand, Page] = {}

    def on_seed(self, seed: Seed) -> None:
        line, outcome = seed.line, seed.outcome
        if not seed.is_promising or line.ends_run:
            return
        alters = any(it.old and it.old.is_file for it in outcome.changes.values())
        for piece, is_dry in self._promising(line.node):
            if not (alters if is_dry else outcome.status == 0 and not outcome.failed):
                continue
            promised = line.without(piece.slot).plus(piece)
            self.add(each([promised]), urgent=is_dry)
            base = self.search.corpus.bases.get(line.node, (None,))[0]
            if line is base or self.search.is_first("beside", line.node, piece):
                self.add(self._beside_each(promised, piece))
                if not is_dry:
                    self.add(each(self._awkward(promised, piece, seed)))

    def _promising(self, node: Subcommand) -> Iterator[tuple[Piece, bool]]:
        """Each such option of the command, and whether it promises to change nothing."""
        for outer in (it for it in node.chain if it.help_text):
            page = self._pages.setdefault(outer, Page(outer.path, outer.help_text))
            for option in page.help.options:
                if slot := outer.options.get(option.flags[0]):
                    yield from [(Piece(slot, ()), True)] * promises_no_change(option)
                    yield from ((Piece(slot, it), False) for it in json_values(option))

    def _beside_each(self, line: Line, piece: Piece) -> Job:
        slots = [it for it in line.node.choices if it.flags and it is not piece.slot]
        for slot in sorted(slots, key=lambda it: it.valued)[:_MOST_COMPANIONS]:
            yield line.setting(slot)
        # A switch may only bear on some files.
        for slot in [it for it in slots if not it.valued][:_MOST_COMPANIONS]:
            for operand in (it for it in line.node.operands[:1] if it.takes_files):
                yield from each(line.setting(slot).setting(operand, it) for it in _OTHER_FILES)

    def _awkward(self, line: Line, piece: Piece, seed: Seed) -> Iterator[Line]:
        """With an awkward word as a value, as a file's name, and in what a file holds."""
        slots = [it for it in line.node.choices if it.valued and it.open and it is not piece.slot]
        for word in _AWKWARD:
            for place, data in seed.reads[:2]:
                for old in b"a", b"e", b"2":
                    yield line.holding(place.name, data.replace(old, word.encode()))
                if slot := line.slot_of(place.name):
                    name = word + suffix_of(place.name)
                    yield line.setting(slot, name).holding(name, data)
            yield from (line.setting(slot, word) for slot in slots[:_MOST_AWKWARD])
