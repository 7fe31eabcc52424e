"""Learns the keys that a program looks up in a file, and gives each of them odd values."""

import itertools
import re
from collections.abc import Generator, Iterator
from typing import Any

from argvfuzz.generate.explorer.guessing import guess, mentions, unique
from argvfuzz.generate.explorer.lines import SlotLine
from argvfuzz.generate.explorer.scheduler import Scheduler
from argvfuzz.generate.explorer.tasks.agenda import Agenda
from argvfuzz.generate.explorer.tasks.opening import offer_base
from argvfuzz.generate.explorer.tracing import NUMBER_MARKER, WORD_MARKER, Tracing
from argvfuzz.generate.explorer.trials import Result, Task, Trial
from argvfuzz.mutation.contents import documents
from argvfuzz.mutation.contents.documents import ABSENT, FORMATS, Document, KeyPath
from argvfuzz.mutation.contents.samples import suffix_of

Run = Generator[Trial, Result, Result]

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


class Keys:
    """Those of one file, or of stdin."""

    def __init__(self, agenda: Agenda, name: str, price: float) -> None:
        self._agenda = agenda
        self._name = name
        self._price = price
        self._tasks = Scheduler(1)
        self._running = False
        self._repairs = 0  # How often a key has got the program past a complaint.
        self._tried: set[tuple[KeyPath, int]] = set()
        self.format: str | None = None
        self.known: list[KeyPath] = []  # Keys that the program takes note of.
        self._tables: dict[KeyPath, Document] = {}  # Those in which it has looked keys up.

    def explore(self, line: SlotLine, data: bytes, plain: Result, any_format: bool) -> Task:
        document = documents.read(self._name, data)
        if document is not None or suffix_of(self._name) in FORMATS:
            self.format = document.format if document else suffix_of(self._name)
        elif any_format:
            yield from self._find_format(line)
        if self.format is None:
            return
        empty = Document(self.format, {})
        if document is None or (plain.status and (yield from self._run(line, empty)).status == 0):
            document = empty
        paths = document.paths()
        for path in [it for it in paths if isinstance(document.at(it), dict)][:_MOST_TABLES]:
            self.add(self._probe(line, document, path, frozenset()), 1 + len(path))
        for path in paths[1:_MOST_LEAVES]:
            self.add(self._vary(line, document, path, plain), 4)
        self.add(self._guess_flags(line, document), 2)

    def revisit(self, line: SlotLine) -> Task:
        """Another command may look up other keys."""
        for path, document in list(self._tables.items())[:_MOST_TABLES]:
            yield from self._probe(line, document, path, frozenset())

    def vary_again(self, line: SlotLine, data: bytes) -> Task:
        """An option or a variable has led to new code, which may use the values in its own way."""
        document = documents.parse(self.format or suffix_of(self._name), data)
        if document is not None:
            paths = self._agenda.some(dict.fromkeys(self.known + document.paths()[1:]), _FEW)
            for value, path in itertools.product(document.odd_values[:_FEW], paths):
                yield from self._run(line, document.setting(path, value))

    def add(self, task: Task, price: float = 1) -> None:
        self._tasks.add(task, price)
        if not self._running:
            self._running = True
            self._agenda.keys.add(self._all_tasks(), self._price)

    def _all_tasks(self) -> Task:
        yield from self._tasks.as_task()
        self._running = False

    def _run(self, line: SlotLine, document: Document, tracing: Tracing | None = None) -> Run:
        data = document.data()
        if data is None:
            return Result(failed=True)
        return (yield Trial(line.holding(self._name, data), tracing=tracing))

    def _find_format(self, line: SlotLine) -> Task:
        """It is the one in which a key of the file turns up as a key in the program."""
        garbage = yield Trial(line.holding(self._name, b"]: = [\n"))
        if not garbage.status and not garbage.failed and line.slot_of(self._name):
            return  # It takes any text.
        tried = {}
        for suffix in FORMATS:
            tried[suffix] = yield from self._run(line, _marked(Document(suffix, {}), ()))
        for suffix in sorted(tried, key=lambda it: -tried[it].depth):
            if not tried[suffix].same(garbage):
                tracing = Tracing(WORD_MARKER)
                yield from self._run(line, _marked(Document(suffix, {}), ()), tracing)
                if tracing.keyed:
                    self.format = suffix
                    return

    def _probe(
        self, line: SlotLine, document: Document, path: KeyPath, outer: frozenset[str]
    ) -> Task:
        """Put a made-up key in a table, and see what it is looked up among."""
        tracing = Tracing(WORD_MARKER)
        marked = yield from self._run(line, _marked(document, path), tracing)
        words: list[str] = [*tracing.words]
        if document.format == ".ini" and tracing.sections:
            options = tracing.sections.get(str(path[0]), {}) if path else {}
            words = [*options, *words] if path else [*tracing.sections]
        program = self._agenda.knowledge.program
        if document.format == ".toml" and path in ((), ("tool",)):
            words += [program] if path else ["tool"]
        offered = mentions(marked.text[-2000:]) if marked.status and tracing.keyed else ()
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
            task = self._try(line, document, (*path, key), marked, outer.union(keys), len(keys))
            if key in ("tool", program):
                yield from task
            else:
                # Another file of the format may have the same tables, with or without a prefix.
                first = self._agenda.is_first("table", document.format, re.split("[:.]", key)[-1])
                self.add(task, 20 if not first else 1 + keys.index(key) if len(keys) <= _FEW else 2)

    def _try(
        self,
        line: SlotLine,
        document: Document,
        path: KeyPath,
        unknown: Result,
        seen: frozenset[str],
        siblings: int,
    ) -> Task:
        """`unknown` is what a key does that the program doesn't know."""
        ini = document.format == ".ini"
        if not ini or len(path) == 2:
            # Another file of the format may take the same settings.
            first = self._agenda.is_first("key", document.format, path[-1], len(path))
            self.add(
                self._vary(line, document, path, unknown, siblings <= _FEW), 1 if first else 20
            )
        if len(path) < (2 if ini else _DEEPEST):
            if siblings <= _FEW or path[-1] in ("tool", self._agenda.knowledge.program):
                yield from self._probe(line, document, path, seen)
                return
            self.add(self._open(line, document, path, unknown), 5)

    def _open(self, line: SlotLine, document: Document, path: KeyPath, unknown: Result) -> Task:
        """Probe a key that proves to take a table."""
        nested = yield from self._run(line, _marked(document, path))
        if not (nested.same(unknown) or nested.failed) and nested.status in (0, unknown.status):
            yield from self._probe(line, document, path, frozenset())

    def _vary(
        self, line: SlotLine, document: Document, path: KeyPath, usual: Result, sure: bool = False
    ) -> Task:
        """Unless it is `sure` that the key is looked up, the first few values must show it."""
        noticed, repairs = False, self._repairs
        first = self._agenda.is_first("values", document.format, path[-1])
        for count, value in enumerate(_values(document, path)):
            if count > _TELLING_VALUES and not (noticed or (sure and first)):
                return
            changed = document.setting(path, value)
            if changed.data() is None:
                continue
            result = yield from self._run(line, changed)
            if not noticed and not result.same(usual):
                noticed = True
                self.known.append(path)
            further = result.depth > usual.depth and result.ending != usual.ending
            if further and (usual.status or usual.failed) and repairs == self._repairs:
                yield from self._build_on(line, changed, path, result)
        for marker, kind in (
            (WORD_MARKER, str),
            (NUMBER_MARKER, str if document.format == ".ini" else int),
        ):
            tracing = Tracing(marker)
            yield from self._run(line, document.setting(path, kind(marker)), tracing)
            words = unique(tracing.words, tracing.matches)
            for word in [it for it in words if kind is str or re.fullmatch("-?[0-9]+", it)][
                :_MOST_WORDS
            ]:
                yield from self._run(line, document.setting(path, kind(word)))
        if document.format != ".ini" and len(path) < _DEEPEST:
            listed = yield from self._run(line, document.setting(path, [_MARKED]))
            if not listed.same((yield from self._run(line, document.setting(path, [1])))):
                yield from self._probe(line, document, (*path, 0), frozenset())

    def _build_on(self, line: SlotLine, document: Document, path: KeyPath, result: Result) -> Task:
        """The value has got the program past a complaint, to where it may want other keys."""
        wanting = result.status == 0 or re.search(
            r"(?i)miss|requir|KeyError|must|no ", result.ending
        )
        if wanting and self._repairs < _MOST_REPAIRS:
            self._repairs += 1
            for table in dict.fromkeys((path[:-1], ())):
                self.add(self._probe(line, document, table, frozenset()))
            yield from offer_base(
                self._agenda, line.holding(self._name, document.data() or b""), result
            )

    def _guess_flags(self, line: SlotLine, document: Document) -> Task:
        """Settings are often named as flags are, in a table that is named as the program is."""
        flags = (flag for slot in line.node.choices for flag in slot.flags if flag[:2] == "--")
        names = [flag[2:] for flag in flags][:_MOST_KEYS]
        program = self._agenda.knowledge.program
        for path in ((), (program,), ("tool", program)) if names else ():
            unknown = yield from self._run(line, _marked(document, path))
            for keys in dict.fromkeys(
                tuple(it.replace("-", mark) for it in names) for mark in "-_"
            ):
                odd = "(" if document.format == ".ini" else [[]]
                result = yield from self._run(
                    line, document.setting(path, dict.fromkeys(keys, odd))
                )
                if not result.same(unknown):
                    for key in (it for it in keys if ((*path, it), -1) not in self._tried):
                        self._tried.add(((*path, key), -1))
                        self.add(self._vary(line, document, (*path, key), unknown), 6)
                    break


def _marked(document: Document, path: KeyPath) -> Document:
    sectionless = document.format == ".ini" and not path
    return document.setting((*path, WORD_MARKER), _MARKED if sectionless else "x")


def _values(document: Document, path: KeyPath) -> Iterator[Any]:
    suiting = guess(" ".join(key for key in path[-1:] if isinstance(key, str)))
    # Keys take turns, so each starts with another value, and all are soon tried on some.
    first, start = document.odd_values[: _TELLING_VALUES + 1], len(str(path)) % _TELLING_VALUES
    yield from (*first[start:], *first[:start])
    yield from (*suiting.usual[:4], ABSENT)
    yield from document.odd_values[_TELLING_VALUES + 1 :]
    yield from suiting.edge[:6]
