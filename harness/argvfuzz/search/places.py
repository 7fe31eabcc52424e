"""The places from which a program reads: a file that a slot names, one that it finds, or stdin."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import STDIN, Input
from argvfuzz.mutation.contents import changes, documents, repository
from argvfuzz.mutation.contents.documents import FORMATS, KeyPath
from argvfuzz.mutation.contents.havoc import LARGEST
from argvfuzz.mutation.contents.samples import suffix_of
from argvfuzz.mutation.contents.validity import format_of
from argvfuzz.rng import Rng
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.syntax import Syntax
from argvfuzz.syntax.tree import Slot

_MOST_PLACES = 300
_MOST_READ = 6  # Files of one input.
_MOST_LINES = 200
_MOST_CONTENTS = 1000
_FAR_DEEPER = 1.4
_SECOND_BEST = 6  # The price of a file that a slot is given after the one that suits it.
_TYPED = (".toml", ".yaml", ".json")  # Here a value can have the wrong type.
_FIXED_NAME = re.compile(r"(?!.*\d{4})[\w~./+@ -]{1,120}")


def is_made_up(name: str) -> bool:
    """Whether a program has made the path up as it ran, as for a cache. No user writes there."""
    return not _FIXED_NAME.fullmatch(name)


@dataclass(eq=False)
class Place:
    name: str  # Of the file, or `STDIN`.
    price: float  # Of the jobs that change its contents.
    format: str | None  # If its contents have keys.
    suffix: str = ""  # Of the sample that it first held, if any.
    contents: list[bytes] = field(default_factory=list)  # Those that did something new.
    lines: dict[object, Line] = field(default_factory=dict)  # That read it or seek it, by shape.
    keys: list[KeyPath] = field(default_factory=list)  # Those that the program takes note of.
    words: tuple[str, ...] = ()  # What its text is compared with.
    depth: int = 0  # Of the deepest input that has read it.
    has_worked: bool = False  # Whether some input has read it and succeeded.
    is_dropped: bool = False  # Its jobs have no more to gain.

    def add(self, line: Line, data: bytes | None = None) -> None:
        if len(self.lines) < _MOST_LINES:
            self.lines.setdefault((line.shape, frozenset(line.setup.env)), line)
        if data is not None and data not in self.contents[-_MOST_READ:]:
            self.contents.append(data)
            del self.contents[1:-_MOST_CONTENTS]

    def format_of(self, data: bytes) -> str:
        """Contents of any format may come on stdin, or under a name that says nothing."""
        return format_of(self.name, data) or self.format or self.suffix

    def mutant(self, data: bytes, constants: Sequence[str], rng: Rng) -> bytes:
        """A text after a few random changes, which mostly keep it well formed."""
        words = self.words if self.words and rng.chance(0.6) else constants
        material = changes.Ingredients(
            self.name, rng.choice(self.contents or [data]), words, self.keys
        )
        changed = None
        if not rng.chance(changes.DAMAGED_SHARE):
            changed = changes.well_formed_mutant(self.format_of(data), data, material, rng)
        return changed or changes.damaged(data, material, rng)


class Places:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        # By the slot that names the file or the command that reads stdin, if any; and the name.
        self._places: dict[tuple[object, str], Place] = {}
        self._names: dict[object, dict[str, None]] = defaultdict(dict)  # Of each owner's places.
        self._uses: Counter[object] = Counter()
        self._executed: set[tuple[object, str]] = set()
        self.unwatched: set[Slot] = set()  # Their files are read where the executor can't see it.

    def found(self, name: str) -> Place | None:
        """The place of a file that the program reads without being told to."""
        return self._places.get((None, name))

    def forget(self, name: str) -> None:
        """Let such a file start anew, with the next contents that are read from it."""
        if place := self._places.pop((None, name), None):
            place.is_dropped = True
        del self._uses["file", os.path.basename(name)]

    def open_stdin(self, line: Line, data: bytes) -> None:
        """From now on the command's stdin is a place. `data` is what suits it best."""
        self._place(line.node, STDIN, data, pressing=True)

    def with_unwatched(self, line: Line, outcome: Outcome) -> Outcome:
        """With the files of such slots among those that it has read."""
        names = [word for it in line.pieces if it.slot in self.unwatched for word in it.values]
        read = tuple(dict.fromkeys((*outcome.access.read, *names)))
        return outcome.but(access=replace(outcome.access, read=read)) if names else outcome

    def reads(
        self, given: Input, line: Line, outcome: Outcome, base: Line
    ) -> Iterator[tuple[Place, bytes]]:
        """What an input has read, of those contents that are known and may be changed."""
        access = outcome.access
        self._executed.update((line.slot_of(name), name) for name in access.executed)
        stdin = self._places.get((line.node, STDIN))
        if stdin and access.stdin and given.stdin is not None:
            yield stdin, given.stdin
        read = (it for it in access.read if not repository.is_inside(it))
        for name in sorted(read, key=lambda it: it not in given.files)[:_MOST_READ]:
            slot, data = line.slot_of(name), given.files.get(name, self._syntax.files.get(name))
            if data is not None and (slot, name) not in self._executed:
                # A file that an option names is worth as much once the program has accepted it.
                pressing = not outcome.status or slot is None or base.slot_of(name) is slot
                self._drop_outdone(slot, name, outcome)
                if self._is_outdone(slot, name, outcome):
                    continue
                if place := self._place(slot, name, data, pressing):
                    place.depth = max(place.depth, outcome.depth)
                    place.has_worked |= not outcome.status
                    yield place, data[:LARGEST]

    def _drop_outdone(self, owner: object, name: str, outcome: Outcome) -> None:
        """Changes to refused contents, or under a refused line, only get further refusals."""
        for key in self._names[owner] if owner else [name]:
            place = self._places.get((owner, key))
            if place and not place.has_worked and outcome.depth > place.depth * _FAR_DEEPER:
                place.is_dropped = True
                del self._places[owner, key], self._uses[owner]
                del self._uses["file", os.path.basename(key)]

    def _is_outdone(self, owner: object, name: str, outcome: Outcome) -> bool:
        """Whether the slot has refused a new file that is of no use beside another."""
        if not outcome.status or not owner or (owner, name) in self._places:
            return False
        others = filter(None, (self._places.get((owner, it)) for it in self._names[owner]))
        return any(it.depth > outcome.depth * _FAR_DEEPER for it in others)

    def _place(self, owner: object, name: str, data: bytes, pressing: bool) -> Place | None:
        if (owner, name) not in self._places and len(self._places) < _MOST_PLACES:
            document, suffix = documents.read(name, data[:LARGEST]), suffix_of(name)
            form = document.format if document else suffix if suffix in FORMATS else None
            sample = next((it for it, known in self._syntax.files.items() if known == data), "")
            price = self._price(owner, name, pressing)
            self._names[owner][name] = None
            self._places[owner, name] = Place(name, price, form, format_of(sample, data))
        return self._places.get((owner, name))

    def _price(self, owner: object, name: str, pressing: bool) -> float:
        """Each sort has its ranks. The first few of it keep their share however many follow."""
        syntax, file = self._syntax, ("file", os.path.basename(name))
        is_suited = name in syntax.own_files or name in syntax.suggested[:2]
        is_first = owner is None or not self._uses[owner]
        if self._uses[file] or not pressing or not (is_first or is_suited):
            self._uses.update((owner, "other"))
            return _SECOND_BEST + 2 * (self._uses["other"] - 1)
        sort = "named" if owner else "typed" if suffix_of(name) in _TYPED else "found"
        self._uses.update((owner, sort, file))
        return self._uses[sort] + (sort == "found")
