"""What tasks share."""

from collections.abc import Iterable

from argvfuzz.generate.explorer.knowledge import Knowledge, Node, Slot
from argvfuzz.generate.explorer.lines import SlotLine
from argvfuzz.generate.explorer.trials import Result, Task, Trial
from argvfuzz.rng import Rng, T


class Agenda:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.rng = Rng(0)
        self.bases: dict[
            Node, tuple[SlotLine, Result]
        ] = {}  # The deepest plain line of each command.
        # New tasks, for the explorer to collect. Leads are the more pressing.
        self.leads: list[Task] = []
        self.probes: list[Task] = []
        self._done: set[object] = set()

    def base(self, slot: Slot) -> tuple[SlotLine, Result]:
        """A plain line for the slot. An outer command's slot gets any of the inner commands."""
        node = slot.node
        while node.children and (slot.flags or slot.required):
            if node.loose and self.rng.chance(1 / (1 + len(node.children))):
                break
            node = self.rng.choice(list(node.children.values()))
        return self.bases.get(node) or (SlotLine.least(node), Result())

    def is_first(self, *key: object) -> bool:
        """Whether this is the first time that anyone asks about this key."""
        first = key not in self._done
        self._done.add(key)
        return first

    def some(self, items: Iterable[T], most: int) -> list[T]:
        rest = list(items)
        return [rest.pop(self.rng.below(len(rest))) for _ in rest[:most]]


def each(lines: Iterable[SlotLine]) -> Task:
    for line in lines:
        yield Trial(line)
