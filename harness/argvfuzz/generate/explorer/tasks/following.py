"""Builds on the lines that did something new."""

import re
from collections.abc import Iterator

from argvfuzz.generate.explorer.lines import NO_SETUP, SlotLine
from argvfuzz.generate.explorer.slots import Slot
from argvfuzz.generate.explorer.syntax import REVEALING_WEIGHT
from argvfuzz.generate.explorer.tasks.agenda import Agenda, each
from argvfuzz.generate.explorer.tasks.probing import marking_tail, probe
from argvfuzz.generate.explorer.tasks.sweeping import accompanied
from argvfuzz.generate.explorer.tracing import Tracing
from argvfuzz.generate.explorer.trials import Result, Task, Trial
from argvfuzz.inputs.reducer import Reducer
from argvfuzz.mutation.argv.mutator import Mutator
from argvfuzz.mutation.argv.vocabulary import Values
from argvfuzz.mutation.values import ANY

_MOST_PIECES = 8
_MOST_ADDED = 48
_FEW = 3
_QUOTED = re.compile(r"""['"`]([^'"`\n]*)['"`]|: (\S+)$""", re.MULTILINE)


class Follower:
    def __init__(self, agenda: Agenda) -> None:
        self._agenda = agenda
        self._by_shape: dict[object, list[SlotLine]] = {}
        self._draws: list[list[SlotLine]] = []
        self._mutator: Mutator | None = None

    def consider(self, line: SlotLine, result: Result, complaint: str) -> None:
        """`complaint` is the end of an error message that no line has had before, if any."""
        hopeless = result.status and len(line.pieces) > _MOST_PIECES // 2
        if hopeless or any(piece.slot.ends_run for piece in line.pieces):
            return
        self._agenda.leads.add(self._pursue(line, result))
        quoted = [a or b for a, b in _QUOTED.findall(complaint)]
        words = {*quoted, *(word.rpartition(".")[2] for word in quoted)}
        for slot, values in line.pieces:
            if slot.open and words.intersection(values):
                self._agenda.leads.add(probe(self._agenda, slot, line))

    def wander(self) -> Task:
        while True:
            yield Trial(self._neighbour())

    def _pursue(self, line: SlotLine, result: Result) -> Task:
        """Cut the line down to what made it new, and keep it."""
        if result.status:
            slots = [
                s for s in line.node.choices if getattr(s.form, "weight", 1) == REVEALING_WEIGHT
            ]
            yield from each(line.setting(slot) for slot in slots[:_FEW])
        base = self._agenda.bases.get(line.node, (SlotLine(line.node),))[0]
        reducer = Reducer(line)
        for shorter in reducer.candidates(_drop_slots) if len(line.shape[1]) > 1 else ():
            other = yield Trial(shorter)
            same = other.ending == result.ending and not other.failed
            if same and (other.blocks & result.fresh or not result.fresh):
                reducer.best = shorter
        line = reducer.best
        ordinary = line.setup in (NO_SETUP, base.setup)
        kin = self._by_shape.setdefault((line.shape, ordinary), [])
        if line in kin or len(line.pieces) > _MOST_PIECES:
            return
        if not kin:
            self._draws += [kin] * (1 if result.status else _FEW)
        kin.append(line)
        if result.fresh:
            # The hundredth language or format is less of a lead than a new mix of options.
            gain = result.fresh.bit_count()
            price = len(kin) * (1 if ordinary or gain > _MOST_PIECES else _FEW)
            self._agenda.follows.add(self._follow(line, result), price)
            # New code is likely to heed the options, so it gets many of them at once.
            for _ in range(0 if ordinary or result.status else min(gain // 2, _MOST_PIECES)):
                yield Trial(accompanied(self._agenda, line, _FEW, _MOST_PIECES))

    def _follow(self, line: SlotLine, result: Result) -> Task:
        if any(not slot.flags and word.isalpha() for slot, words in line.pieces for word in words):
            yield Trial(line, tracing=Tracing(None))  # The word may lead to another parser.
        used = list(dict.fromkeys(piece.slot for piece in line.pieces))
        unused = [slot for slot in line.node.choices if slot not in used]
        steps = [self._vary(line, used, unused), self._look_closer(line, used, unused)]
        for step in steps if result.status else steps[::-1]:
            yield from step

    def _vary(self, line: SlotLine, used: list[Slot], unused: list[Slot]) -> Task:
        for slot in used:
            yield Trial(line.setting(slot))
            yield Trial(line.without(slot))
        yield from each(line.setting(slot) for slot in self._agenda.some(unused, _MOST_ADDED))

    def _look_closer(self, line: SlotLine, used: list[Slot], unused: list[Slot]) -> Task:
        agenda = self._agenda
        for slot, values in line.pieces:
            if values and slot.templates and (form := marking_tail(values[-1])):
                yield from probe(agenda, slot, line, form)
        for slot in agenda.some((slot for slot in used + unused if slot.templates), _FEW):
            yield from probe(agenda, slot, line, agenda.rng.choice(slot.templates))
        for slots in (used, unused):
            for slot in agenda.some((slot for slot in slots if slot.open), _FEW):
                yield from probe(agenda, slot, line)

    def _neighbour(self) -> SlotLine:
        """A kept line after the mutator's changes, less the words that fit no slot."""
        rng, knowledge = self._agenda.rng, self._agenda.knowledge
        vocabulary, mutator = knowledge.vocabulary(), self._mutator
        if mutator is None or mutator.vocabulary is not vocabulary or mutator.rng is not rng:
            mutator = self._mutator = Mutator(vocabulary, rng, operators=[self._fill_slot])
        line = rng.choice(rng.choice(self._draws or [[SlotLine(knowledge.root)]]))
        return SlotLine.read(knowledge.root, mutator.change(line.words())).within(line.setup)

    def _fill_slot(self, mutator: Mutator, words: list[str]) -> None:
        """Give a slot a value, or a value's last part, and drop the options that it bars."""
        rng, line = mutator.rng, SlotLine.read(self._agenda.knowledge.root, words)
        slot = rng.choice(line.node.choices) if line.node.choices else None
        if slot is None or (slot.fatal and rng.chance(0.9)):
            return
        value = mutator.writer.words.value(Values(tuple(slot.usual), tuple(slot.edge)))
        if slot.open and rng.chance(0.15):
            head, mark, _ = value.rpartition("=" if "=" in value else ":")
            stem = rng.choice(("", head + mark, value + rng.choice(",:=.")))
            value = stem + rng.choice(mutator.vocabulary.words or ANY.edge)
        words[:] = line.setting(slot, value if slot.valued else None).words()


def _drop_slots(line: SlotLine) -> Iterator[SlotLine]:
    return map(line.without, dict.fromkeys(it.slot for it in line.pieces if not it.slot.required))
