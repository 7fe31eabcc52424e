"""Gives a program the files, folders and stdin that it asks for and lacks."""

import os
import re

from argvfuzz.execute.executor import Observed
from argvfuzz.execute.samples import FILES
from argvfuzz.inputs.input import STDIN
from argvfuzz.mutation.contents import repository
from argvfuzz.mutation.contents.changes import LARGEST
from argvfuzz.mutation.contents.documents import FORMATS, DataTree
from argvfuzz.mutation.contents.samples import SAMPLES, contents_of, sample_like, suffix_of
from argvfuzz.mutation.values import FILE
from argvfuzz.observe.access import HOME
from argvfuzz.search.bases import base_of, offer_base, try_as_base
from argvfuzz.search.corpus import Seed
from argvfuzz.search.places import is_made_up
from argvfuzz.search.progress import merit
from argvfuzz.search.stage import Job, Stage
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot

_MOST_SOUGHT = 200
_MOST_SUFFIXES = 12
# A path into one workspace would lead nowhere in the next.
_WORK, _HOME = (re.compile(rb"/[\w./-]*/world/(?:_/)*%b/" % it) for it in (b"work", b"home"))
_NO_DOCUMENT = b"]\0<\n"
_ANSWERS = (b"y\n" * 20, b"\n" * 20, b"1\n" * 20, b"a\n" * 20)
_PIPED = ("sample.txt", "sample.json", "sample.csv", "sample.py", "sample.yaml", "sample.xml")


class Files(Stage):
    name = "files"
    needs = Observed.ACCESS
    share = 2

    def start(self) -> None:
        self._sought: set[str] = set()
        self._piped = 0

    def on_seed(self, seed: Seed) -> None:
        search, line, access = self.search, seed.line, seed.outcome.access
        if not seed.is_promising:
            return
        paths = (*access.sought, *access.written)
        for name in (name for name in access.sought if name not in access.written):
            if slot := line.slot_of(name):
                self._on_named(line, slot)
            elif not any(it.startswith(f"{name}/") for it in paths):  # Else it is a folder.
                self._on_sought(line, name)
        own = {it: data for it, data in access.written.items() if it in access.sought}
        is_setup = own and seed.given.stdin and not (seed.outcome.failed or line.slot_of(min(own)))
        if is_setup and search.is_first("set up", line.node):
            self.add(self._set_up(line, own), urgent=True)
        for piece in line.pieces if not seed.outcome.status and not line.ends_run else ():
            for name in piece.values if piece.slot.takes_files else ():
                is_file = name in seed.given.files or name in search.syntax.files
                is_idle = is_file and name not in (*access.read, *access.written)
                if is_idle and search.is_first("unwatched", piece.slot):
                    self.add(self._see_if_read(line, piece.slot, name), urgent=not piece.slot.flags)
        if access.listed and search.is_first("listed", line.node):
            self.add(self._fill_folder(line, access.listed[0]))
        if access.stdin and line.setup.stdin is None and search.is_first("stdin", line.node):
            self.add(self._pipe(line), 1 + self._piped, urgent=True)

    def _on_named(self, line: Line, slot: Slot) -> None:
        """The slot's value has proved to be a path."""
        syntax = self.search.syntax
        if slot.open and not slot.takes_files:
            slot.takes_files = True
            files = [*syntax.files_for(slot), *FILE.usual, *FILE.edge[:8]]
            syntax.learn_values(slot, edge=files)
            self.add(self._name_files(line, slot, files), slot.price)

    def _on_sought(self, line: Line, name: str) -> None:
        search = self.search
        # A name that is made of the line's words is one name, whatever they are.
        values = [*line.words(), *line.setup.env.values()]
        stems = {os.path.splitext(value)[0] for value in values}
        parts = re.split(r"([.])", os.path.basename(name))
        pattern = "".join("*" if it in stems else it for it in parts)
        on_the_way = any(f"{value}/".startswith(f"{name}/") for value in values)
        inside = {it for it in values if name.startswith(f"{it}/")} - {*search.syntax.folders}
        if (
            on_the_way
            or (inside and not line.setup.before)
            or is_made_up(name)
            or os.path.dirname(name) in FILES
            or repository.is_inside(name)
        ):
            return
        base, plain = base_of(search, line.node)
        known = pattern in self._sought
        stuck = line == base and plain.status and search.is_first("sought", line.node, pattern)
        if (stuck or not known) and len(self._sought) < _MOST_SOUGHT:
            self._sought.add(pattern)
            self.add(self._create(line, name), 1 if line == base and not known else 4, urgent=True)

    def _see_if_read(self, line: Line, slot: Slot, name: str) -> Job:
        """A compiled library or a child may read the file, and then its contents matter."""
        search, plain = self.search, (yield line)
        if not (yield line.holding(name, _NO_DOCUMENT)).is_like(plain):
            search.corpus.places.unwatched.add(slot)
            search.keep(line, search.corpus.places.with_unwatched(line, plain))

    def _name_files(self, line: Line, slot: Slot, files: list[str]) -> Job:
        for name in files:
            yield from try_as_base(self.search, line.setting(slot, name))

    def _create(self, line: Line, name: str) -> Job:
        suffix = suffix_of(name)
        empty = DataTree(suffix, {}).data() if suffix in FORMATS else None
        sample = sample_like(name)
        contents = [it for it in (empty, sample) if it is not None] or [b"a\n"]
        lines = [line.holding(name, data) for data in contents]
        if not suffix:
            inside = (f"{name}/sample.md", f"{name}/folder/sample.md")
            lines += [line.holding(it, FILES["sample.md"]) for it in inside]
        for changed in lines:
            outcome = yield changed
            if not outcome.status:
                yield from offer_base(self.search, changed, outcome)
            if not suffix and name in outcome.access.read:
                return  # It is a file, and a folder in its place would only be a nuisance.

    def _set_up(self, line: Line, written: dict[str, bytes]) -> Job:
        """A first run has asked questions and saved the answers. Users make all the later runs."""
        search, base = self.search, base_of(self.search, line.node)[0]
        ready = base
        for name, data in written.items():
            ready = ready.holding(name, _WORK.sub(b"", _HOME.sub(HOME.encode(), data)))
        outcome = yield ready
        if not outcome.failed and not written.keys().isdisjoint(outcome.access.read):
            for name in written:
                search.corpus.places.forget(name)
            search.set_base(ready, outcome)

    def _fill_folder(self, line: Line, folder: str) -> Job:
        """A program that lists a folder picks files by the suffixes that its code has."""
        syntax = self.search.syntax
        suffixes = [it.lstrip("*") for it in syntax.words if re.fullmatch(r"\*?\.[a-z]\w{0,7}", it)]
        suffixes += map(suffix_of, syntax.suggested)
        for suffix in list(dict.fromkeys(suffixes))[:_MOST_SUFFIXES]:
            name = os.path.normpath(f"{folder}/sample{suffix}")
            if name not in syntax.files:
                yield line.holding(name, sample_like(name) or FILES["sample.txt"])

    def _pipe(self, line: Line) -> Job:
        """Find what gets furthest on stdin, and change that from then on."""
        syntax = self.search.syntax
        self._piped += 1
        names = [*syntax.own_files[:4], *syntax.suggested[:3], *_PIPED]
        piped = [contents_of(it) if it in SAMPLES else syntax.files.get(it, b"") for it in names]
        tried = {}
        for data in (it for it in (*piped, *_ANSWERS) if len(it) < LARGEST):
            tried[data] = yield line.holding(STDIN, data)
        ranked = sorted(tried, key=lambda data: -merit(tried[data]))
        self.search.corpus.places.open_stdin(line, ranked[0])
        for data in (it for it in ranked if it is ranked[0] or tried[it].fresh):
            self.search.keep(line.holding(STDIN, data), tried[data])
        yield from offer_base(self.search, line.holding(STDIN, ranked[0]), tried[ranked[0]])
