"""Offers the project's documents wherever the program reads: files, folders and stdin.

A place first gets a few documents of each format. The formats that get about as far as the best
are then gone through, one job for each, and the scheduler favours the jobs that reach new code.
"""

import itertools
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from argvfuzz.checkout.material import (
    CONFIGURATIONS,
    MOST_CARRIED,
    Document,
    Source,
    carried,
    is_inside,
    load,
    plain_name,
)
from argvfuzz.checkout.real_code import pieces_of, standard_library
from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.inputs.input import STDIN
from argvfuzz.mutation.contents.samples import suffix_of
from argvfuzz.search.bases import accompanied, base_of, is_blocked, is_stuck, offer_base
from argvfuzz.search.corpus import Seed
from argvfuzz.search.places import is_made_up
from argvfuzz.search.progress import merit
from argvfuzz.search.stage import Job, Stage, Steps
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot

_MOST_FORMATS = 10
_FIRST_OF_FORMAT = 2
_NEARLY = 0.9  # Of the best format's merit.
_MOSTLY = 0.7  # The same, for a format that the help speaks of.
_FAR_BETTER = 1.1  # Than the poorest format, for one that the program really understands.
_PATIENCE = 12  # Documents in a row that reach nothing new, where the format is in doubt.
_PRESSING_PLACES = 3  # The first places that are met mostly hold the main input.
_MOST_SOUGHT = 60
_SECOND = 10  # The price of a format that gets less far than another of the same name.
_MOST_ROUNDS = 3  # Of adding the files that a configuration refers to.
_LARGEST_BASE = 4000  # Bytes. Every slot is tried with a base, so it has to be quick.
_SIZE_STEP = 2000  # Documents are tried from small to large in steps of this many bytes.


class _Offer(NamedTuple):
    """A line with a document in its place."""

    line: Line
    name: str  # Of the file, or `STDIN`.
    outcome: Outcome

    @property
    def is_read(self) -> bool:
        access = self.outcome.access
        return access.stdin if self.name == STDIN else self.name in access.read

    @property
    def merit(self) -> float:
        return merit(self.outcome) * self.is_read


# Gives the line that has a document in one place, and the name of that.
_Put = Callable[[Document], tuple[Line, str]]


class ProjectDocuments(Stage):
    name = "project-documents"
    needs = Observed.ACCESS
    share = 7

    def start(self) -> None:
        self._is_on = self.search.instruments.material_file is not None
        self._material = load(self.search.instruments.material_file)
        program = self.search.syntax.program.encode(errors="replace")
        self._formats: dict[str, list[Document]] = defaultdict(list)
        self._names: dict[str, list[Document]] = defaultdict(list)
        self._namesakes: dict[str, list[Document]] = defaultdict(list)
        for it in sorted(self._material.documents, key=lambda it: _rank(it, program)):
            if it.data.strip():
                self._formats[it.suffix].append(it)
                self._names[plain_name(it.name).lstrip(".")].append(it)
                for word in _subjects(it.name) if it.source == Source.EXAMPLE else ():
                    self._namesakes[word].append(it)
        self._places = self._sought = 0
        self._origins: dict[_Put, tuple[Line, int]] = {}  # Each with the era of its command.

    def on_syntax(self) -> None:
        search = self.search
        for slot in search.new_slots(self) if self._namesakes else ():
            choices = slot.usual if slot.valued and not slot.open else []
            for word, value in [*((it, None) for it in slot.flags), *((it, it) for it in choices)]:
                # `--log-short` may be a variant of `--log`, and read the same files.
                exact = self._namesakes.get(_plain(word))
                found = exact or self._namesakes.get(_plain(word).rpartition("-")[0])
                if found and search.is_first(self, slot, word):
                    job = self._offer_namesakes(found, slot, value)
                    self.add(job, slot.price, urgent=bool(exact))
        for node, (base, _) in search.corpus.bases.items():
            if (found := self._namesakes.get(_plain(node.name))) and search.is_first(self, node):
                self.add(self._offer_to_line(found, base), urgent=True)

    def on_seed(self, seed: Seed) -> None:
        if not self._is_on or not seed.is_promising or seed.outcome.hung:
            return
        search, line, access = self.search, seed.line, seed.outcome.access
        is_base = line == base_of(search, line.node)[0]
        # A base that has been opened up deserves every document again.
        era = self._era(line) if is_base else None
        for name in (it for it in (*access.read, *access.sought) if it not in access.executed):
            if slot := line.slot_of(name):
                if name in access.read and search.is_first(self, "slot", slot, era):
                    self._add_place(line, _in_slot(line, slot), slot.price * (1 if is_base else 3))
            elif name in line.setup.files or (name in access.sought and not is_made_up(name)):
                # A command that is stuck may be the only one that needs the file.
                stuck = is_stuck(search, line, seed.outcome)
                self._on_sought(line, name, line.node if stuck else None)
        for folder in access.listed[:1]:
            if search.is_first(self, "folder", line.node, self._era(line)):
                self._add_place(line, _in_folder(line, folder), 2)
        if access.stdin and search.is_first(self, "stdin", line.node, self._era(line)):
            self._add_place(line, lambda it: (line.holding(STDIN, it.data), STDIN), 2)

    def _era(self, line: Line) -> int:
        return self.search.corpus.opened[line.node]

    def _add_place(self, line: Line, put: _Put, price: float) -> None:
        self._origins[put] = line, self._era(line)
        self._places += 1
        price += self._places / 4
        self.add(self._find_formats(put, price), price, urgent=self._places <= _PRESSING_PLACES)

    def _on_sought(self, line: Line, name: str, owner: object) -> None:
        base_name = os.path.basename(name)
        if self._sought >= _MOST_SOUGHT or not self.search.is_first(self, base_name, owner):
            return
        same = self._names.get(base_name.lstrip("."), [])
        suffix = suffix_of(name)
        if suffix in CONFIGURATIONS or re.search(r"rc$|conf|^\.[\w-]+$", base_name):
            formats = [suffix] if suffix in CONFIGURATIONS else CONFIGURATIONS
            formats = [*formats, ".toml"] if suffix == ".ini" else formats  # Many a text is both.
            alike = _in_turn(self._formats.get(it, []) for it in formats)
        else:
            alike = iter(self._formats.get(suffix, []) if suffix not in ("", ".py") else [])
        first = [*same, *itertools.islice(alike, 1)]
        if first:
            self._sought += 1
            put = _as_file(line, name)
            self.add(self._offer_all(put, first[:_FIRST_OF_FORMAT], None), urgent=bool(same))
            rest = itertools.chain(first[_FIRST_OF_FORMAT:], alike)
            self.add(self._offer_all(put, rest, _PATIENCE), 1 if same else 2)
        elif files := self._material.files_for([name]):
            self.add(self._offer_folder(line, files), 2)

    def _offer_folder(self, line: Line, files: dict[str, bytes]) -> Job:
        line = _with_files(line, files)
        yield from self._consider(line, (yield line))

    def _offer_namesakes(self, documents: list[Document], slot: Slot, value: str | None) -> Job:
        line = base_of(self.search, slot.node)[0].setting(slot, value)
        if slot.takes_files and slot.flags:
            self.add(self._offer_all(_in_slot(line, slot), documents, _PATIENCE))
        else:
            yield from self._offer_to_line(documents, line)

    def _offer_to_line(self, documents: list[Document], line: Line) -> Job:
        """On stdin, or else as its operand."""
        piped = line.with_operands()
        puts: list[_Put] = [lambda it: (piped.holding(STDIN, it.data), STDIN)]
        puts += [_in_slot(line, slot) for slot in line.node.operands[:1]]
        # Some formats are what the program is expected to print, and only a run tells which.
        formats = defaultdict(list)
        for document in documents:
            formats[document.suffix].append(document)
        for put in puts:
            merits = {}
            for suffix, alike in itertools.islice(formats.items(), _MOST_FORMATS):
                offer = yield from self._offer(put, alike[0])
                if not offer.is_read:
                    break
                merits[suffix] = offer.merit
                yield from self._consider(offer.line, offer.outcome)
            for rank, suffix in enumerate(sorted(merits, key=lambda it: -merits[it])):
                self.add(self._offer_all(put, formats[suffix][1:], _PATIENCE), 1 + rank * _SECOND)
            if merits:
                return

    def _find_formats(self, put: _Put, price: float) -> Job:
        suggested = [suffix_of(it) for it in self.search.syntax.suggested[:2]]
        by_count = sorted(self._formats, key=lambda it: -len(self._formats[it]))
        suffixes = list(dict.fromkeys([*suggested, ".py", *by_count]))[:_MOST_FORMATS]
        sources = {suffix: self._documents(suffix) for suffix in suffixes}
        best: dict[str, _Offer] = {}
        for suffix in suffixes * _FIRST_OF_FORMAT:
            for document in itertools.islice(sources[suffix], 1):
                offer = yield from self._offer(put, document)
                best[suffix] = max(best.get(suffix, offer), offer, key=lambda it: it.merit)
        ranked = sorted((it for it in best if best[it].merit), key=lambda it: -best[it].merit)
        if not ranked:
            return
        top, poorest = best[ranked[0]], min(it.merit for it in best.values())
        # A wrong format often runs most code, in the program's complaints about it.
        chosen = next((best[it] for it in ranked if it in suggested), top)
        chosen = chosen if chosen.merit >= top.merit * _MOSTLY else top
        yield from self._consider(chosen.line, chosen.outcome, is_best=True)
        for rank, suffix in enumerate(ranked):
            if suffix in suggested or best[suffix].merit >= top.merit * _NEARLY:
                is_sure = best[suffix].merit > poorest * _FAR_BETTER or suffix in suggested
                patience = None if is_sure else _PATIENCE
                self.add(self._offer_all(put, sources[suffix], patience), price + rank)

    def _documents(self, suffix: str) -> Iterator[Document]:
        """Each source has its turn, as one with thousands may have only one thing to show."""
        sources = defaultdict(list)
        for it in self._formats.get(suffix, ()):
            sources[it.source, os.path.dirname(it.name) if it.is_file else ""].append(it)
        documents = _in_turn(sources.values())
        if suffix != ".py":
            return documents
        library = (Document(it, suffix, Source.CODE) for it in standard_library(self.search.rng))
        return _in_turn([_in_pieces(documents), _in_pieces(library)])

    def _offer_all(self, put: _Put, documents: Iterable[Document], patience: int | None) -> Job:
        dry = 0
        for document in documents:
            if (origin := self._origins.get(put)) and self._era(origin[0]) != origin[1]:
                return
            offer = yield from self._offer(put, document)
            yield from self._consider(offer.line, offer.outcome)
            if offer.outcome.fresh and offer.is_read:
                yield accompanied(self.search, offer.line, 1)
            dry = 0 if offer.outcome.fresh else dry + 1
            if dry == patience:
                return

    def _offer(self, put: _Put, document: Document) -> Steps[_Offer]:
        """With the files beside it that the program then looks for."""
        line, name = put(document)
        offer = _Offer(line, name, (yield line))
        for _ in range(_MOST_ROUNDS if document.is_file and offer.is_read else 0):
            folder, access = os.path.dirname(document.name), offer.outcome.access
            sought = (it for it in access.sought if it not in access.written)
            near = (it for it in sought if self._material.has(os.path.join(folder, it)))
            files = self._material.files_for(near, folder) if offer.outcome.status else {}
            if files.keys() <= line.setup.files.keys():
                break
            line = _with_files(line, files)
            offer = _Offer(line, name, (yield line))
        return offer

    def _consider(self, line: Line, outcome: Outcome, is_best: bool = False) -> Job:
        """Only a few documents may become bases, as each new base has all its slots tried again."""
        base, plain = base_of(self.search, line.node)
        is_needy = is_blocked(plain) or line.shape[1] < base.shape[1]
        opens = is_needy and not outcome.status
        size = sum(map(len, (*line.setup.files.values(), line.setup.stdin or b"")))
        if opens or (is_best and size <= _LARGEST_BASE):
            yield from offer_base(self.search, line, outcome)


def _rank(document: Document, program: bytes) -> tuple[bool, int, int]:
    """A configuration that has the program's name is likely to be for it."""
    is_foreign = document.suffix in CONFIGURATIONS and program not in document.data
    return is_foreign, document.source, len(document.data) // _SIZE_STEP


def _plain(word: str) -> str:
    return re.sub(r"[\W_]+", "-", word.lower()).strip("-")


def _subjects(path: str) -> set[str]:
    """What a file may be named for: its folder, and the first words of its name."""
    folder, name = os.path.split(path)
    words = _plain(os.path.splitext(name)[0]).removeprefix("test-").split("-")
    starts = ("-".join(words[:end]) for end in range(1, len(words) + 1))
    return {it for it in (*starts, _plain(os.path.basename(folder))) if len(it) > 1}


def _in_turn(groups: Iterable[Iterable[Document]]) -> Iterator[Document]:
    return filter(None, itertools.chain.from_iterable(itertools.zip_longest(*groups)))


def _in_pieces(documents: Iterable[Document]) -> Iterator[Document]:
    for it in documents:
        pieces = [it.data] if it.source == Source.EXAMPLE else pieces_of(it.data)
        yield from (it._replace(data=data) for data in pieces if len(data) <= MOST_CARRIED)


def _file_name(document: Document) -> str:
    """Documents of one format share a name, and so a place whose contents are changed."""
    name = os.path.basename(document.name)
    return (
        f"sample{document.suffix}" if document.suffix else name if is_inside(name) else "sample.txt"
    )


def _with_files(line: Line, files: dict[str, bytes]) -> Line:
    return line.within(line.setup.replace(files=carried({**line.setup.files, **files})))


def _as_file(line: Line, name: str) -> _Put:
    return lambda document: (line.holding(name, document.data), name)


def _in_slot(line: Line, slot: Slot) -> _Put:
    def put(document: Document) -> tuple[Line, str]:
        name = _file_name(document)
        return line.setting(slot, name).holding(name, document.data), name

    return put


def _in_folder(line: Line, folder: str) -> _Put:
    def put(document: Document) -> tuple[Line, str]:
        name = os.path.normpath(os.path.join(folder, _file_name(document)))
        return line.holding(name, document.data), name

    return put
