"""Puts every two options of a command in a line together."""

import itertools
from collections.abc import Iterator

from argvfuzz.execute.executor import Observed
from argvfuzz.search.bases import base_of
from argvfuzz.search.search import Search
from argvfuzz.search.stage import Job, Stage, each
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot, Subcommand

_PACKED = 6
_MOST_OPTIONS = 200
_PARTNERS_EDGES = 2


class Pairs(Stage):
    name = "pairs"
    needs = Observed.COVERAGE
    share = 2


def add_pairs(search: Search, node: Subcommand, start: Line | None = None) -> None:
    """`start` is the line that gets the options, in place of the command's base."""
    search.add(Pairs, _pack_pairs(search, node, start), urgent=True)
    if search.is_first("pairs", node, start):
        search.add(Pairs, _each_pair(search, node, start))


def add_partners(search: Search, line: Line) -> None:
    """Keep all that the line has, and add each other option with its first values."""
    search.add(Pairs, each(_with_partners(line)), urgent=True)


def _with_partners(line: Line) -> Iterator[Line]:
    slots = [slot for slot in _options(line.node) if slot not in line.shape[1]]
    yield from map(line.setting, slots)
    for slot in (slot for slot in slots if slot.valued):
        yield from (line.setting(slot, value) for value in slot.edge[:_PARTNERS_EDGES])


def _options(node: Subcommand) -> list[Slot]:
    """Switches come first, and the command's own."""
    slots = [slot for slot in node.choices if slot.flags and not slot.fatal][:_MOST_OPTIONS]
    return sorted(slots, key=lambda slot: (slot.valued, slot.node is not node))


def _pack_pairs(search: Search, node: Subcommand, start: Line | None) -> Job:
    """Options that stop nothing share lines, which tries all their pairs in a few."""
    harmless = [slot for slot in _options(node) if slot.harmless]
    unmet = {slot: {*harmless} - {slot} for slot in harmless}
    while any(unmet.values()):
        line = start or base_of(search, node)[0]
        for slot in _pack(unmet):
            line = line.setting(slot)
        yield line


def _each_pair(search: Search, node: Subcommand, start: Line | None) -> Job:
    """A third option may hide what two do, and one that stops a run may not with another."""
    slots = _options(node)
    for last, second in enumerate(slots):
        for first in slots[:last]:
            if first.node is node or second.node is node:
                yield (start or base_of(search, node)[0]).setting(first).setting(second)


def _pack(unmet: dict[Slot, set[Slot]]) -> list[Slot]:
    """A few slots with many pairs among them that no line has had. Those pairs are ticked off."""
    pack: list[Slot] = []
    for _ in range(min(_PACKED, len(unmet))):
        others = (slot for slot in unmet if slot not in pack)
        pack.append(max(others, key=lambda it: (len(unmet[it].intersection(pack)), len(unmet[it]))))
    for first, second in itertools.permutations(pack, 2):
        unmet[first].discard(second)
    return pack
