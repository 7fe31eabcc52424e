"""What tasks share."""

from collections import Counter
from collections.abc import Iterable

from argvfuzz.generate.explorer.knowledge import Knowledge
from argvfuzz.generate.explorer.lines import SlotLine
from argvfuzz.generate.explorer.scheduler import Scheduler
from argvfuzz.generate.explorer.slots import Node, Slot
from argvfuzz.generate.explorer.trials import Result, Task, Trial
from argvfuzz.rng import Rng, T

_CLEARLY_DEEPER = 1.15
_MOST_BASES = 4


class Agenda:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.rng = Rng(0)
        self.bases: dict[Node, tuple[SlotLine, Result]] = {}  # The deepest plain line of each.
        self.new_bases: list[Node] = []  # For the explorer to collect.
        self.improved: Counter[Node] = Counter()  # How often each has got a better base.
        self.ungreeted: Counter[Node] = Counter()  # Slots.
        self.examples: list[SlotLine] = []  # The user's.
        self.best_words: dict[object, str] = {}  # By a slot's values, the one that went furthest.
        # Each kind of task, with its share of the time. These are about the line.
        self.openings = Scheduler(40)
        self.greetings = Scheduler(30)
        self.leads = Scheduler(8)
        self.sweeps = Scheduler(6)
        self.follows = Scheduler(4)
        self.probes = Scheduler(3)
        self.pairs = Scheduler(3)
        self.neighbours = Scheduler(2)
        # These are about the rest of the input.
        self.meetings = Scheduler(8)
        self.keys = Scheduler(12)
        self.contents = Scheduler(5)
        self.subjects = Scheduler(8)  # The contents of what a command's base line works on.
        self.sequences = Scheduler(3)
        self._done: set[object] = set()

    @property
    def schedulers(self) -> list[Scheduler]:
        return [each for each in vars(self).values() if isinstance(each, Scheduler)]

    def base(self, slot: Slot) -> tuple[SlotLine, Result]:
        """A plain line for the slot. An outer command's slot gets any of the inner commands."""
        node = slot.node
        while node.children and (slot.flags or slot.required):
            if node.loose and self.rng.chance(1 / (1 + len(node.children))):
                break
            node = self.rng.choice(list(node.children.values()))
        line, result = self.bases.get(node) or (SlotLine.least(node), Result())
        if slot.demanded and self.rng.chance(0.75):
            for other in (it for it, _ in line.pieces if it.demanded):
                line = line.without(other)
        return line, result

    def set_base(self, line: SlotLine, result: Result) -> None:
        self.improved[line.node] += line.node in self.bases
        self.bases[line.node] = line, result
        self.new_bases.append(line.node)

    def improves(self, line: SlotLine, result: Result) -> bool:
        """Whether a line gets clearly further into its command than the base does."""
        if result.failed or line.node not in self.bases or self.improved[line.node] >= _MOST_BASES:
            return False
        base = self.bases[line.node][1]
        if base.status and not result.status:
            return result.depth >= base.depth or base.failed
        further = not result.status or (base.status != 0 and result.ending != base.ending)
        return further and result.depth > base.depth * _CLEARLY_DEEPER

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
