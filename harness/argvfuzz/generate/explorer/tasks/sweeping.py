"""Puts one slot in each of its states, in a line that is otherwise plain."""

import itertools
from collections.abc import Iterator

from argvfuzz.generate.explorer.lines import Piece, SlotLine, filled
from argvfuzz.generate.explorer.slots import Slot
from argvfuzz.generate.explorer.tasks.agenda import Agenda
from argvfuzz.generate.explorer.tasks.pairing import each_pair, pack_pairs
from argvfuzz.generate.explorer.trials import Result, Task, Trial
from argvfuzz.mutation.argv.vocabulary import Takes
from argvfuzz.mutation.contents.samples import sample_like, suffix_of

_FIRST_EDGES = 2
_MOST_USUAL = 48
_MOST_CONSTANTS = 200
_MOST_COMPANIONS = 3
_NEARLY = 0.8
_REPEATS = (12, 2, 3, 4, 5, 6)


def greet(agenda: Agenda, slot: Slot) -> Task:
    """The few lines that every slot gets before any slot gets more."""
    yield from _first_lines(agenda, slot)
    node = slot.node
    agenda.ungreeted[node] -= 1
    if not agenda.ungreeted[node] and not node.dispatches:  # Now it is known which are harmless.
        agenda.leads.add(pack_pairs(agenda, node))
        if agenda.is_first("pairs", node):
            agenda.pairs.add(each_pair(agenda, node))


def _first_lines(agenda: Agenda, slot: Slot) -> Task:
    line, plain = agenda.base(slot)
    if not slot.valued:
        _rate(slot, (yield Trial(line.setting(slot))), plain)
        return
    yield from _grade(agenda, slot, slot.usual[0])
    # A parser rejects all bad values in the same way, so one of them can't wait and the rest can.
    if (slot.numeric or not slot.open) and agenda.is_first("rejected", slot.node, slot.open):
        yield Trial(line.setting(slot, "x"))
    if getattr(slot.form, "takes", None) is Takes.MAYBE_NEXT or not slot.node.declared:
        yield Trial(line.without(slot).plus(Piece(slot, ())))
    examples = slot.usual[1:2] if slot.flags else []
    for value in [*examples, *slot.edge[:_FIRST_EDGES]] if slot.open else slot.usual[1:3]:
        yield from _grade(agenda, slot, value)


def sweep(agenda: Agenda, slot: Slot) -> Task:
    if not slot.valued and not slot.ends_run:
        yield from _repeat(agenda, slot)
    edges = slot.edge[_FIRST_EDGES * slot.open :]
    usuals = [*agenda.knowledge.files_for(slot)[:_MOST_USUAL], *slot.usual[1:_MOST_USUAL]]
    for edge, usual, form in itertools.zip_longest(edges, usuals, _forms(agenda, slot)):
        if edge is not None:
            yield from _grade(agenda, slot, edge, in_company=any(slot.accepted.values()))
        if form is not None:
            yield form
        if usual is not None:
            yield from _grade(agenda, slot, usual)
    # The list grows meanwhile, as more of the program's code runs.
    for word in itertools.islice(agenda.knowledge.words, _MOST_CONSTANTS if slot.open else 0):
        if not slot.fatal and (word.isdigit() or not slot.numeric):
            yield Trial(agenda.base(slot)[0].setting(slot, word))


def _repeat(agenda: Agenda, slot: Slot) -> Task:
    """A flag that is counted tends to index a table of levels."""
    line = agenda.base(slot)[0].setting(slot)
    once = yield Trial(line)
    for count in _REPEATS:
        result = yield Trial(line.plus(*[filled(slot)] * (count - 1)))
        if result.same(once) and count == _REPEATS[0]:
            return


def _forms(agenda: Agenda, slot: Slot) -> Iterator[Trial]:
    """The slot without its value, without the rest of the line, twice, and in each spelling."""
    line = agenda.base(slot)[0].without(slot)
    if slot.valued:
        yield Trial(line.plus(Piece(slot, ())))
    yield Trial(SlotLine.least(slot.node).setting(slot).within(line.setup))
    again = filled(slot, slot.usual[-1] if slot.valued else None)
    yield Trial(accompanied(agenda, line).setting(slot).plus(again))
    for name in slot.usual[:1] if slot.takes_files and not slot.flags else ():
        if (data := sample_like(name)) is not None:  # Several files often take another route.
            twin = "other" + suffix_of(name)
            yield Trial(line.setting(slot).plus(filled(slot, twin)).holding(twin, data))
    if slot.node is line.node:
        for flag in sorted(slot.flags, key=len)[:-1]:
            yield Trial(line, (flag, *filled(slot).values))
        for flag in sorted(slot.flags, key=len)[-1:]:
            yield Trial(line, (flag + "=",))


def _grade(agenda: Agenda, slot: Slot, value: str, *, in_company: bool = False) -> Task:
    line, plain = agenda.base(slot)
    result = yield Trial((accompanied(agenda, line) if in_company else line).setting(slot, value))
    if plain.failed:
        return
    if not in_company:
        agenda.knowledge.grade(slot, value, result.rivals(plain))
        if value == slot.usual[0]:
            _rate(slot, result, plain)
    if result.failed:
        agenda.knowledge.retire(slot, value)


def accompanied(
    agenda: Agenda, line: SlotLine, least: int = 0, most: int = _MOST_COMPANIONS
) -> SlotLine:
    """Options that stop nothing can ride along, which tries pairs at no cost."""
    harmless = (slot for slot in line.node.choices if slot.harmless and slot not in line.shape[1])
    for slot in agenda.some(harmless, agenda.rng.between(least, most)):
        line = line.setting(slot)
    return line


def _rate(slot: Slot, result: Result, plain: Result) -> None:
    as_far = result.rivals(plain) and result.depth >= plain.depth * _NEARLY
    slot.harmless = as_far and bool(slot.flags)
    slot.fatal = result.failed and not plain.failed
