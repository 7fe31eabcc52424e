"""Learns the keys that a program looks up in a file, and gives each of them odd values."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.mutation.contents import changes, documents
from argvfuzz.mutation.contents.documents import ABSENT, FORMATS, DataTree, KeyPath
from argvfuzz.mutation.contents.samples import sample_like, suffix_of
from argvfuzz.observe.trace import NUMBER_MARKER, WORD_MARKER
from argvfuzz.search.bases import offer_base
from argvfuzz.search.corpus import Seed
from argvfuzz.search.places import Place
from argvfuzz.search.search import Search
from argvfuzz.search.stage import SKIPPED, Job, Stage, Steps, Traced
from argvfuzz.search.stages.text import Text
from argvfuzz.syntax.guessing import guess, mentions, unique
from argvfuzz.syntax.line import Line

_KEY = re.compile(r"[$@]?[A-Za-z_][\w.:-]*")
_MARKED = {WORD_MARKER: "x"}
_FEW = 10
_TELLING_VALUES = 3
_MOST_KEYS = 150
_MOST_TABLES = 16
_MOST_LEAVES = 80
_MOST_WORDS = 24
_MOST_REPAIRS = 10
_DEEPEST = 6
_SLOW_SECONDS, _FAR_QUICKER = 0.1, 5
_LATER = 20  # The price of what has been tried with another line or file.


class KeySweep(Stage):
    name = "keys"
    needs = Observed.ACCESS | Observed.TRACE
    share = 24

    def start(self) -> None:
        self._files: dict[Place, _KeyedFile] = {}
        self._seconds: dict[Place, float] = {}  # Of the line with which each is explored.

    def on_seed(self, seed: Seed) -> None:
        search, line = self.search, seed.line
        if not seed.is_promising:
            return
        for place, data in seed.reads:
            is_new_line = search.is_first("keys", place, line.shape, *line.setup.env)
            if self._is_best_way(place, seed) and len(data) < changes.LARGEST:
                self._seconds[place] = seed.outcome.seconds
                search.is_first("keys", place, line.node)
                self._files[place] = file = _KeyedFile(search, place)
                file.add(file.explore(line, data, seed.outcome), descends=True)
            elif place in self._files and is_new_line and seed.outcome.fresh:
                self._files[place].add(self._files[place].vary_again(line, data), _LATER / 5)
        sought = map(search.corpus.places.found, seed.outcome.access.sought)
        for other in (*(place for place, _ in seed.reads), *sought):
            if other in self._files and search.is_first("keys", other, line.node):
                self._files[other].add(self._files[other].revisit(line), _LATER)

    def _is_best_way(self, place: Place, seed: Seed) -> bool:
        """The first line to read a file, or one that takes a fraction of a slow one's time."""
        if (known := self._seconds.get(place)) is None:
            return True
        is_quicker = known > max(_SLOW_SECONDS, seed.outcome.seconds * _FAR_QUICKER)
        return is_quicker and not (seed.outcome.status or seed.line.ends_run)


class _KeyedFile:
    """The keys of one file, or of stdin."""

    def __init__(self, search: Search, place: Place) -> None:
        self.search = search
        self._place = place
        self._name = place.name
        self._is_data = False  # It was given to the program, which looks up no key in it.
        self._repairs = 0  # How often a key has got the program past a complaint.
        self._tried: set[tuple[KeyPath, int]] = set()
        self._tables: dict[KeyPath, DataTree] = {}  # Those in which it has looked keys up.

    def explore(self, line: Line, data: bytes, plain: Outcome) -> Job:
        document = documents.read(self._name, data)
        # A name such as sample.py says what the file is. These say nothing.
        is_unnamed = sample_like(self._name) is None or suffix_of(self._name) == ".txt"
        if self._place.format is None and is_unnamed and changes.is_text(data):
            yield from self._find_format(line)
        if self._place.format is None:
            return
        empty = DataTree(self._place.format, {})
        if document is None or (plain.status and (yield from self._run(line, empty)).status == 0):
            document = empty
        paths = document.paths()
        if line.slot_of(self._name) or not self._name:
            marked = yield from self._run(line, _marked(document, ()), WORD_MARKER)
            self._is_data = not marked.trace.keyed
        if document is not empty:  # A key that is there keeps the program from asking for others.
            self.add(self._probe(line, empty, (), frozenset()), 2, descends=True)
        for path in [it for it in paths if isinstance(document.at(it), dict)][:_MOST_TABLES]:
            self.add(self._probe(line, document, path, frozenset()), 1 + len(path), descends=True)
        for path in paths[1:_MOST_LEAVES]:
            self.add(self._vary(line, document, path, plain), 4)
        self.add(self._guess_flags(line, document), 2)

    def revisit(self, line: Line) -> Job:
        """Another command may look up other keys."""
        for path, document in list(self._tables.items())[:_MOST_TABLES]:
            yield from self._probe(line, document, path, frozenset())

    def vary_again(self, line: Line, data: bytes) -> Job:
        """An option or a variable has led to new code, which may use the values in its own way."""
        document = documents.parse(self._place.format or suffix_of(self._name), data)
        if document is not None:
            paths = self.search.rng.sample(
                dict.fromkeys(self._place.keys + document.paths()[1:]), _FEW
            )
            for value, path in itertools.product(document.odd_values[:_FEW], paths):
                yield from self._run(line, document.setting(path, value))

    def add(self, job: Job, price: float = 1, *, descends: bool = False) -> None:
        """A job that `descends` finds keys. In a file that the program seeks, it goes first."""
        is_sought = self.search.corpus.places.found(self._name) is self._place
        price *= self._place.price
        stage = Text if self._is_data else KeySweep  # Then these are only more edits of a text.
        self.search.add(stage, job, price, urgent=descends and is_sought and price < _LATER)

    def _run(self, line: Line, document: DataTree, marker: str | None = None) -> Steps[Outcome]:
        if self._place.is_dropped or (data := document.data()) is None:
            return SKIPPED
        line = line.holding(self._name, data)
        return (yield Traced(line, marker) if marker else line)

    def _find_format(self, line: Line) -> Job:
        """It is the one in which a key of the file turns up as a key in the program."""
        garbage = yield line.holding(self._name, b"]: = [\n")
        if not garbage.status and not garbage.failed and line.slot_of(self._name):
            return  # It takes any text.
        tried = {}
        for suffix in FORMATS:
            tried[suffix] = yield from self._run(line, _marked(DataTree(suffix, {}), ()))
        for suffix in sorted(tried, key=lambda it: -tried[it].depth):
            if not tried[suffix].is_like(garbage):
                marked = yield from self._run(line, _marked(DataTree(suffix, {}), ()), WORD_MARKER)
                if marked.trace.keyed:
                    self._place.format = suffix
                    return

    def _probe(self, line: Line, document: DataTree, path: KeyPath, outer: frozenset[str]) -> Job:
        """Put a made-up key in a table, and see what it is looked up among."""
        marked = yield from self._run(line, _marked(document, path), WORD_MARKER)
        trace = marked.trace
        words: list[str] = [*trace.words]
        if document.format == ".ini" and trace.sections:
            options = trace.sections.get(str(path[0]), {}) if path else {}
            words = [*options, *words] if path else [*trace.sections]
        program = self.search.syntax.program
        if document.format == ".toml" and path in ((), ("tool",)):
            words += [program] if path else ["tool"]
        offered = mentions(marked.text[-2000:]) if marked.status and trace.keyed else ()
        usable = (it for it in unique(words, offered) if _KEY.fullmatch(it))
        keys = [it for it in usable if WORD_MARKER not in it and it not in path][:_MOST_KEYS]
        if outer.issuperset(keys) and len(path) > 2:
            return  # This is what the program asks of any table.
        if keys:
            self._tables.setdefault(path, document)
        # While the program complains, what is tried says little, so it is tried again later.
        round_ = self._repairs if marked.status else -1
        for key in (it for it in keys if ((*path, it), round_) not in self._tried):
            self._tried.add(((*path, key), round_))
            job = self._try(line, document, (*path, key), marked, outer.union(keys), len(keys))
            if key in ("tool", program):
                yield from job
            else:
                # Another file of the format may have the same tables, with or without a prefix.
                first = self.search.is_first("table", document.format, re.split("[:.]", key)[-1])
                rank = 1 + keys.index(key) if len(keys) <= _FEW else 2
                self.add(job, rank if first else _LATER, descends=True)

    def _try(
        self,
        line: Line,
        document: DataTree,
        path: KeyPath,
        unknown: Outcome,
        seen: frozenset[str],
        siblings: int,
    ) -> Job:
        """`unknown` is what a key does that the program doesn't know."""
        ini = document.format == ".ini"
        if not ini or len(path) == 2:
            # Another file of the format may take the same settings.
            first = self.search.is_first("key", document.format, path[-1], len(path))
            job = self._vary(line, document, path, unknown, siblings <= _FEW)
            if first and not self._is_data:  # Its first values are of the wrong types.
                turns = _TELLING_VALUES + 1
                self.search.add(KeySweep, job, self._place.price, urgent=True, urgent_turns=turns)
            else:
                self.add(job, 1 if first else _LATER)
        if len(path) < (2 if ini else _DEEPEST):
            if siblings <= _FEW or path[-1] in ("tool", self.search.syntax.program):
                yield from self._probe(line, document, path, seen)
                return
            self.add(self._open(line, document, path, unknown), 5)

    def _open(self, line: Line, document: DataTree, path: KeyPath, unknown: Outcome) -> Job:
        """Probe a key that proves to take a table."""
        nested = yield from self._run(line, _marked(document, path))
        if not (nested.is_like(unknown) or nested.failed) and nested.status in (0, unknown.status):
            yield from self._probe(line, document, path, frozenset())

    def _vary(
        self, line: Line, document: DataTree, path: KeyPath, usual: Outcome, sure: bool = False
    ) -> Job:
        """Unless it is `sure` that the key is looked up, the first few values must show it."""
        noticed, repairs = False, self._repairs
        first = self.search.is_first("values", document.format, path[-1])
        for count, value in enumerate(_values(document, path)):
            if count > _TELLING_VALUES and not (noticed or (sure and first)):
                return
            changed = document.setting(path, value)
            if changed.data() is None:
                continue
            outcome = yield from self._run(line, changed)
            if not noticed and not outcome.is_like(usual):
                noticed = True
                self._place.keys.append(path)
            further = outcome.depth > usual.depth and outcome.complaint != usual.complaint
            if further and (usual.status or usual.failed) and repairs == self._repairs:
                yield from self._build_on(line, changed, path, outcome)
        for marker, kind in (
            (WORD_MARKER, str),
            (NUMBER_MARKER, str if document.format == ".ini" else int),
        ):
            trace = (yield from self._run(line, document.setting(path, kind(marker)), marker)).trace
            words = unique(trace.words, trace.matches)
            for word in [it for it in words if kind is str or re.fullmatch("-?[0-9]+", it)][
                :_MOST_WORDS
            ]:
                yield from self._run(line, document.setting(path, kind(word)))
        if document.format != ".ini" and len(path) < _DEEPEST:
            listed = yield from self._run(line, document.setting(path, [_MARKED]))
            if not listed.is_like((yield from self._run(line, document.setting(path, [1])))):
                yield from self._probe(line, document, (*path, 0), frozenset())

    def _build_on(self, line: Line, document: DataTree, path: KeyPath, outcome: Outcome) -> Job:
        """The value has got the program past a complaint, to where it may want other keys."""
        wanting = outcome.status == 0 or re.search(
            r"(?i)miss|requir|KeyError|must|no ", outcome.complaint
        )
        if wanting and self._repairs < _MOST_REPAIRS:
            self._repairs += 1
            for table in dict.fromkeys((path[:-1], ())):
                self.add(self._probe(line, document, table, frozenset()))
            yield from offer_base(
                self.search, line.holding(self._name, document.data() or b""), outcome
            )

    def _guess_flags(self, line: Line, document: DataTree) -> Job:
        """Settings are often named as flags are, in a table that is named as the program is."""
        flags = (flag for slot in line.node.choices for flag in slot.flags if flag[:2] == "--")
        names = [flag[2:] for flag in flags][:_MOST_KEYS]
        program = self.search.syntax.program
        for path in ((), (program,), ("tool", program)) if names else ():
            unknown = yield from self._run(line, _marked(document, path))
            for keys in dict.fromkeys(
                tuple(it.replace("-", mark) for it in names) for mark in "-_"
            ):
                odd = "(" if document.format == ".ini" else [[]]
                outcome = yield from self._run(
                    line, document.setting(path, dict.fromkeys(keys, odd))
                )
                if not outcome.is_like(unknown):
                    for key in (it for it in keys if ((*path, it), -1) not in self._tried):
                        self._tried.add(((*path, key), -1))
                        self.add(self._vary(line, document, (*path, key), unknown), 6)
                    break


def _marked(document: DataTree, path: KeyPath) -> DataTree:
    sectionless = document.format == ".ini" and not path
    return document.setting((*path, WORD_MARKER), _MARKED if sectionless else "x")


def _values(document: DataTree, path: KeyPath) -> Iterator[Any]:
    suiting = guess(" ".join(key for key in path[-1:] if isinstance(key, str)))
    # Keys take turns, so each starts with another value, and all are soon tried on some.
    first, start = document.odd_values[: _TELLING_VALUES + 1], len(str(path)) % _TELLING_VALUES
    yield from (*first[start:], *first[:start])
    yield from (*suiting.usual[:4], ABSENT)
    yield from document.odd_values[_TELLING_VALUES + 1 :]
    yield from suiting.edge[:6]
