"""Gives a command many files at once, whose order may then show in its output or its status."""

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.argv.vocabulary import Takes
from argvfuzz.mutation.contents.samples import suffix_of
from argvfuzz.search.bases import base_of
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Job, Stage
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot

_STEMS = ("one", "two", "three", "four", "five")  # They keep their order once in 120 times.
_FOLDER = "crowd"
_MOST_SWITCHES = 30
_SECOND_BEST = 20  # The price of a file that suits the command less than its base's does.


class Crowds(Stage):
    name = "crowds"
    needs = Observed.ACCESS
    share = 2

    def on_seed(self, seed: Seed) -> None:
        line, search = seed.line, self.search
        # Its reads can't tell which files it takes: workers may have opened them.
        for name in line.operands if seed.is_promising and not seed.outcome.failed else ():
            if data := seed.given.files.get(name, search.syntax.files.get(name)):
                is_base = line == base_of(search, line.node)[0]
                works = not seed.outcome.status and len(line.pieces) == 1
                key = "crowd", line.node, suffix_of(name), is_base
                if (is_base or works) and search.is_first(*key):
                    price = 1 if is_base else _SECOND_BEST
                    self.add(self._crowd(line, name, data), price, urgent=is_base)
                elif seed.outcome.status and search.is_first(
                    "crowd", seed.outcome.complaint, line.shape
                ):
                    self.add(self._beside_a_good_one(line, name), 2)
                return

    def _crowd(self, line: Line, name: str, data: bytes) -> Job:
        names = [f"{_FOLDER}/{stem}{suffix_of(name)}" for stem in _STEMS]
        for each in names:
            line = line.holding(each, data)
        switches = [it for it in line.node.choices if _may_be_switch(it)]
        for words in [_FOLDER], names:
            crowded = _with_words(line, name, *words)
            outcome = yield crowded
            if len({*names} & {*outcome.access.read}) > 1 or outcome.hung or not outcome.status:
                for slot in switches[:_MOST_SWITCHES]:
                    given, at = crowded.input(), len(crowded.words()) - len(crowded.operands)
                    argv = [*given.argv[:at], slot.flags[0], *given.argv[at:]]
                    yield given.replace(argv=argv) if slot.valued else crowded.setting(slot)
        for bad in "missing", "binary.bin":
            yield _with_words(line, name, bad, name)

    def _beside_a_good_one(self, line: Line, name: str) -> Job:
        """A program may forget that an earlier file has failed."""
        empty = "nothing" + suffix_of(name)
        yield _with_words(line, name, name, empty).holding(empty, b"")
        base, _ = base_of(self.search, line.node)
        for good in base.operands[-1:]:
            if data := base.input().files.get(good, self.search.syntax.files.get(good)):
                other = "good" + suffix_of(good)
                yield _with_words(line, name, name, other).holding(other, data)


def _may_be_switch(slot: Slot) -> bool:
    return getattr(slot.form, "takes", None) in (Takes.NOTHING, Takes.MAYBE_NEXT)


def _with_words(line: Line, old: str, *new: str) -> Line:
    return line.with_operands(
        *(it for word in line.operands for it in (new if word == old else [word]))
    )
