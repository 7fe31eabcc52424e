"""With another program to compare with: tries its options, and stays near what differs."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace

from argvfuzz.execute.executor import Observed
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.argv.vocabulary import Option, Takes
from argvfuzz.search.bases import base_of
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import PAUSE, Job, Stage, each
from argvfuzz.syntax import helptext
from argvfuzz.syntax.declared import from_help
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Subcommand

_WANTED_SHARE = 0.65  # Of the time, for inputs that reach changed lines.
_LARGE_SHARE = 300  # Several times that of all other stages.


@dataclass
class OtherProgram:
    helps: Callable[[tuple[str, ...]], tuple[str, str]]  # Of a command: ours, and the other's.
    lacking: Collection[tuple[tuple[str, ...], str]]  # Commands, and flags that it doesn't know.


class TheirOptions(Stage):
    """Only a line with an option that this program lacks can show that the option is lost."""

    name = "their-options"
    needs = Observed.OTHER_PROGRAM
    share = 2

    def on_syntax(self) -> None:
        for node in self.search.corpus.bases:
            if self.search.is_first(self.name, node):
                self.add(self._try_theirs(node), urgent=True)

    def _try_theirs(self, node: Subcommand) -> Job:
        search = self.search
        other, base = search.part(OtherProgram), base_of(search, node)[0]
        ours, theirs = other.helps(node.path)
        yield from each(_lost(base, ours, theirs))
        # A line gets furthest on both sides with a spelling that both know.
        known = helptext.read(theirs).mentions
        for slot in node.slots:
            shared = tuple(flag for flag in slot.flags if flag in known)
            if isinstance(slot.form, Option) and shared and shared != slot.flags:
                slot.form = replace(slot.form, flags=shared)
                search.syntax.prefer(slot, slot.usual)


def _lost(base: Line, ours: str, theirs: str) -> Iterator[Input]:
    page, declared, given = helptext.read(ours), from_help(theirs), base.input()
    listed = {flag for option in page.options for flag in option.flags}
    at = len(base.node.path) if given.argv[: len(base.node.path)] == [*base.node.path] else None
    for option in declared.options:
        values = [[]] if option.takes is Takes.NOTHING else [[it] for it in option.values.usual[:3]]
        for words in ([flag, *it] for flag in option.flags if flag not in listed for it in values):
            yield given.replace(
                argv=[*given.argv[:at], *words, *given.argv[at:] * (at is not None)]
            )
    for name in sorted(declared.commands.keys() - {it.name for it in page.commands}):
        yield Input([*base.node.path, name, "--help"])


class _Nearby:
    """Small random changes to a seed's options and contents."""

    def __init__(self, stage: Stage) -> None:
        self._search = stage.search

    def mutant(self, seed: Seed) -> Line:
        rng, line = self._search.rng, seed.line
        what = rng.random()
        if seed.reads and what < 0.55:
            place, data = seed.draw_read(rng)
            data = place.mutant(data, self._search.syntax.words, rng)
            line = line.holding(place.name, data)
        used = [piece.slot for piece in line.pieces if piece.slot.valued]
        if what > 0.4 and (choices := used if used and what > 0.75 else line.node.choices):
            slot = rng.choice(choices)
            values = slot.edge if slot.edge and rng.chance(0.3) else slot.usual
            line = line.setting(slot, rng.choice(values) if slot.valued else None)
        return line


class Leads(Stage):
    """Builds on each new way to differ, and on what was new only to the other program."""

    name = "differences"
    needs = Observed.OTHER_PROGRAM
    share = 4

    def on_seed(self, seed: Seed) -> None:
        if seed.outcome.lead and not seed.outcome.fresh:
            self.add(self._change(seed), seed.price)

    def _change(self, seed: Seed) -> Job:
        nearby = _Nearby(self)
        while seed.weight:
            yield nearby.mutant(seed)
            yield PAUSE


class ChangedCode(Stage):
    """Takes as much of the time as it needs for most to go to inputs that reach changed lines."""

    name = "changed-lines"
    needs = Observed.OTHER_PROGRAM

    def on_seed(self, seed: Seed) -> None:
        if seed.outcome.aimed:
            self.add(self._change(seed), seed.price)

    def _change(self, seed: Seed) -> Job:
        search, nearby = self.search, _Nearby(self)
        while seed.weight:
            is_short = search.aimed_seconds < _WANTED_SHARE * search.seconds
            search.set_share(ChangedCode, _LARGE_SHARE if is_short else self.share)
            yield nearby.mutant(seed)
            yield PAUSE
