"""Puts every two options of a command in a line together."""

import itertools

from argvfuzz.generate.explorer.lines import SlotLine
from argvfuzz.generate.explorer.slots import Node, Slot
from argvfuzz.generate.explorer.tasks.agenda import Agenda
from argvfuzz.generate.explorer.trials import Task, Trial

_PACKED = 6
_MOST_OPTIONS = 200


def _options(node: Node) -> list[Slot]:
    """Switches come first, and the command's own."""
    slots = [slot for slot in node.choices if slot.flags and not slot.fatal][:_MOST_OPTIONS]
    return sorted(slots, key=lambda slot: (slot.valued, slot.node is not node))


def pack_pairs(agenda: Agenda, node: Node, start: SlotLine | None = None) -> Task:
    """Options that stop nothing share lines, which tries all their pairs in a few."""
    harmless = [slot for slot in _options(node) if slot.harmless]
    unmet = {slot: {*harmless} - {slot} for slot in harmless}
    while any(unmet.values()):
        line = start or agenda.bases[node][0]
        for slot in _pack(unmet):
            line = line.setting(slot)
        yield Trial(line)


def each_pair(agenda: Agenda, node: Node, start: SlotLine | None = None) -> Task:
    """A third option may hide what two do, and one that stops a run may not with another."""
    slots = _options(node)
    for last, second in enumerate(slots):
        for first in slots[:last]:
            if first.node is node or second.node is node:
                yield Trial((start or agenda.bases[node][0]).setting(first).setting(second))


def _pack(unmet: dict[Slot, set[Slot]]) -> list[Slot]:
    """A few slots with many pairs among them that no line has had. Those pairs are ticked off."""
    pack: list[Slot] = []
    for _ in range(min(_PACKED, len(unmet))):
        others = (slot for slot in unmet if slot not in pack)
        pack.append(max(others, key=lambda it: (len(unmet[it].intersection(pack)), len(unmet[it]))))
    for first, second in itertools.permutations(pack, 2):
        unmet[first].discard(second)
    return pack
