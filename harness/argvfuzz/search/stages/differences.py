"""With another program to compare with: tries its options, and stays near what differs."""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from argvfuzz.execute.executor import Observed
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.argv.vocabulary import Option, Takes
from argvfuzz.search.bases import base_of
from argvfuzz.search.corpus import Seed
from argvfuzz.search.places import Place
from argvfuzz.search.search import Search
from argvfuzz.search.stage import PAUSE, Job, Stage, each
from argvfuzz.syntax import helptext
from argvfuzz.syntax.declared import from_help
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Subcommand

_FIRST_CHANGES = 30  # To a lead, at once: what differs is mostly a step or two away.
_WANTED_SHARE = 0.65  # Of the time, for inputs that reach changed lines.
# Of small changes: those to contents, and those to options. A fifth are both.
_CONTENTS_SHARE, _OPTIONS_SHARE = 0.6, 0.6
_USED_SHARE = 0.4  # Of changes to options, those that give another value to one in the line.
_EDGE_SHARE = 0.3  # Most odd values are refused by both programs.
_LARGE_SHARE = 450  # Several times that of all other stages.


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


def _nearby(search: Search, seed: Seed) -> Line:
    """The seed with a small random change to its contents, its options or both."""
    rng, line, what = search.rng, seed.line, search.rng.random()
    # A seed that has crashed has no reads, and may be one step from a difference.
    named = [(it, search.syntax.files[it]) for it in seed.given.argv if it in search.syntax.files]
    if what < _CONTENTS_SHARE and seed.reads:
        place, data = seed.draw_read(rng)
        line = line.holding(place.name, place.mutant(data, search.syntax.words, rng))
    elif what < _CONTENTS_SHARE and named:
        name, data = rng.choice(named)
        line = line.holding(name, Place(name, 1, None).mutant(data, search.syntax.words, rng))
    used = [piece.slot for piece in line.pieces if piece.slot.valued]
    choices = used if used and rng.chance(_USED_SHARE) else line.node.choices
    if choices and (what > 1 - _OPTIONS_SHARE or line is seed.line):
        slot = rng.choice(choices)
        values = slot.edge if slot.edge and rng.chance(_EDGE_SHARE) else slot.usual
        line = line.setting(slot, rng.choice(values) if slot.valued else None)
    return line


class Leads(Stage):
    """Builds on each new way to differ, and on what was new only to the other program."""

    name = "differences"
    needs = Observed.OTHER_PROGRAM
    share = 5

    def on_seed(self, seed: Seed) -> None:
        if seed.outcome.lead:
            self.add(self._change(seed, range(_FIRST_CHANGES)), urgent=True)
            self.add(self._change(seed, itertools.count()), seed.price)

    def _change(self, seed: Seed, turns: Iterable[int]) -> Job:
        for _ in itertools.takewhile(lambda _: seed.weight, turns):
            yield _nearby(self.search, seed)
            yield PAUSE


class EachOption(Stage):
    """Adds each option to each way of giving a command its data, and to each way into a change.

    A release often forgets an option on one path, such as that for stdin.
    """

    name = "each-option"
    needs = Observed.OTHER_PROGRAM | Observed.ACCESS
    share = 8

    def on_seed(self, seed: Seed) -> None:
        outcome, line = seed.outcome, seed.line
        if outcome.failed or outcome.status > 1 or line.ends_run:
            return
        stdin, listed = outcome.access.stdin, bool(outcome.access.listed)
        if stdin and not line.setup.stdin:
            return
        way = stdin, listed, len(line.operands) > 1, bool(outcome.status), bool(outcome.changes)
        is_new_way = self.search.is_first(self.name, line.node, *way, bool(outcome.out))
        if is_new_way or (outcome.lead and outcome.aimed and outcome.fresh):
            self.add(each(_with_each_option(line)), 1 + len(line.shape[1]))


def _with_each_option(line: Line) -> Iterator[Line]:
    slots = (it for it in line.node.choices if it.flags and it not in line.shape[1])
    return map(line.setting, sorted(slots, key=lambda it: it.valued))


class ChangedCode(Stage):
    """Takes as much of the time as it needs for most to go to inputs that reach changed lines."""

    name = "changed-lines"
    needs = Observed.OTHER_PROGRAM

    def on_seed(self, seed: Seed) -> None:
        if seed.outcome.aimed:
            self.add(self._change(seed), seed.price)

    def _change(self, seed: Seed) -> Job:
        search = self.search
        while seed.weight:
            is_short = search.aimed_seconds < _WANTED_SHARE * search.seconds
            search.set_share(ChangedCode, _LARGE_SHARE if is_short else self.share)
            yield _nearby(self.search, seed)
            yield PAUSE
