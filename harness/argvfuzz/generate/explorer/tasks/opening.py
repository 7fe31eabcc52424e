"""Meets a command: its parser, its help, and the plain line that gets furthest into it."""

import re
from collections.abc import Generator

from argvfuzz.generate.explorer.guessing import unique
from argvfuzz.generate.explorer.knowledge import Knowledge
from argvfuzz.generate.explorer.lines import SlotLine
from argvfuzz.generate.explorer.slots import Node, Slot
from argvfuzz.generate.explorer.tasks.agenda import Agenda
from argvfuzz.generate.explorer.tracing import WORD_MARKER, Tracing
from argvfuzz.generate.explorer.trials import Result, Task, Trial
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.values import FILE, SAMPLES

Search = Generator[Trial, Result, tuple[SlotLine, Result]]

_CLEARLY_DEEPER = 1.08
_FAR_DEEPER = 1.25
_ENOUGH_ALIKE = 4
_MOST_USUAL = 8
_MOST_DEMANDS = 4
_MOST_OFFERS = 12
_LAST_RESORTS = ("empty.txt", "new.txt", "vacant")
_DEMAND = re.compile(r"requir|must|specif|missing|need|provide|given|mandatory|expected", re.I)


def open_command(agenda: Agenda, node: Node) -> Task:
    knowledge = agenda.knowledge
    path = SlotLine(node, SlotLine.least(node.parent).pieces if node.parent else ())
    yield Trial(path, tracing=None if node.declared else Tracing(None))
    names: list[str] = []
    for flag in unique(knowledge.help_flags, ("--help", "-h")):
        if not node.declared or flag in node.options or flag in knowledge.help_flags:
            result = yield Trial(path, (flag,), None if node.declared else Tracing(None))
            names += knowledge.learn_help(node, result.text)
            if node.declared:
                break
    for name in unique(names):
        agenda.openings.add(_confirm_command(knowledge, path, name))
    yield from (_find_leftovers if node.declared else _find_flags)(knowledge, path)
    line, best = yield from _settle(agenda, SlotLine.least(node))
    for example in [it for it in agenda.examples if it.node is node]:
        result = yield Trial(example)
        line, best = (example, result) if result.merit > best.merit else (line, best)
    agenda.set_base(line, best)


def offer_base(agenda: Agenda, line: SlotLine, result: Result) -> Task:
    """A file or an earlier command may open a command up, which is then met anew."""
    base = agenda.bases.get(line.node)
    if base and line.shape == base[0].shape and agenda.improves(line, result):
        if result.status or base[1].failed:
            line, result = yield from _settle(agenda, line)
        if agenda.improves(line, result):
            agenda.set_base(line, result)
            if not line.setup.plain and agenda.is_first("shared", line.setup):
                agenda.greetings.add(_share(agenda, line.setup))


def _share(agenda: Agenda, setup: Input) -> Task:
    """What has opened one command up may do so for others that get nowhere."""
    for node in list(agenda.bases):
        base, plain = agenda.bases[node]
        if (plain.status or plain.failed) and not node.dispatches:
            line = base.within(setup)
            yield from offer_base(agenda, line, (yield Trial(line)))


def _settle(agenda: Agenda, line: SlotLine) -> Search:
    line, best = yield from _fill(agenda, line)
    for _ in range(_MOST_DEMANDS):
        if best.status and _DEMAND.search(best.ending):
            appeased, best = yield from _appease(agenda.knowledge, line, best)
            if appeased is line:
                break
            line, best = yield from _fill(agenda, appeased)
    return line, best


def try_example(agenda: Agenda, words: list[str]) -> Task:
    """Its values become the usual ones, and it becomes its command's base if it gets further."""
    knowledge = agenda.knowledge
    yield Trial(SlotLine(knowledge.root), tuple(words), Tracing(None))
    if words in knowledge.guide.examples:
        line = SlotLine.read(knowledge.root, words)
        for slot, values in line.pieces:
            knowledge.prefer(slot, [*values, *slot.usual])
        agenda.examples.append(line)
        result = yield Trial(line)
        if agenda.improves(line, result):
            agenda.set_base(line, result)


def _confirm_command(knowledge: Knowledge, path: SlotLine, name: str) -> Task:
    stranger = yield Trial(path, (WORD_MARKER,))
    result = yield Trial(path, (name,))
    if (result.blocks, result.ending) != (stranger.blocks, stranger.ending):
        knowledge.learn_command(path.node, name)


def _find_flags(knowledge: Knowledge, path: SlotLine) -> Task:
    """With no parser to read, see what a strange word is compared with, and what is said of it."""
    for word in (f"--{WORD_MARKER}", WORD_MARKER):
        tracing = Tracing(WORD_MARKER)
        result = yield Trial(path, (word,), tracing)
        knowledge.learn_flags(path.node, tracing.words)
        knowledge.learn_help(path.node, result.text.replace(word, ""))
    knowledge.learn_flags(path.node, () if path.node.parent else knowledge.likely_flags)
    knowledge.ensure_operands(path.node)


def _find_leftovers(knowledge: Knowledge, path: SlotLine) -> Task:
    """A parser that declares no operand may still hand on the words that it doesn't know."""
    node = path.node
    yield Trial(SlotLine.least(node), (f"--{WORD_MARKER}",))
    if not node.operands and not node.children:
        without = yield Trial(SlotLine.least(node))
        result = yield Trial(SlotLine.least(node), FILE.usual[:1])
        if result.blocks & ~without.blocks and "unrecognized" not in result.ending:
            knowledge.ensure_operands(node)


def _fill(agenda: Agenda, line: SlotLine) -> Search:
    """Give each operand and required option, in turn, the word that gets furthest."""
    knowledge, node = agenda.knowledge, line.node
    best = yield Trial(line, tracing=Tracing(None))
    for slot in [s for s in node.slots if s.required or not (s.flags or node.children)]:
        start, routes = line, list[int]()
        spare = not slot.required and slot is not node.operands[0]
        favourite = next(iter(knowledge.files_for(slot)), WORD_MARKER)
        proven = agenda.best_words.get(slot.form.values)
        for value in unique([proven] if proven else [], _candidates(knowledge, slot)):
            if value in _LAST_RESORTS and value not in slot.usual and best.status == 0:
                break
            result = yield Trial(start.setting(slot, value))
            routes.append(result.blocks)
            # A format that the help speaks of wins over one that only goes a little further.
            favoured = spare or (line.slot_of(favourite) is slot and best.status == result.status)
            if result.merit > best.merit * (_FAR_DEEPER if favoured else _CLEARLY_DEEPER):
                line, best = start.setting(slot, value), result
                knowledge.prefer(slot, [value, *slot.usual])
                agenda.best_words[slot.form.values] = value
            alike = routes == routes[:1] * _ENOUGH_ALIKE
            unread = alike and not result.access.read and not result.access.sought
            if unread or (result.status == 0 and (alike or value == proven)):
                break
    return line, best


def _candidates(knowledge: Knowledge, slot: Slot) -> tuple[str, ...]:
    if not slot.valued:
        return ()
    files = knowledge.files_for(slot)
    if not slot.required and slot is not slot.node.operands[0]:
        return unique(slot.usual[:2], files[:1])
    others = (*SAMPLES, *_LAST_RESORTS) if slot.takes_files else ()
    return unique(files[:_MOST_USUAL], slot.usual[:_MOST_USUAL], others)


def _appease(knowledge: Knowledge, line: SlotLine, refusal: Result) -> Search:
    """Add the option that the program demands, though its parser doesn't."""
    complaint, chosen, best = refusal.ending.lower(), line, refusal

    def mentions(slot: Slot) -> int:
        parts = re.findall(r"\w{3,}", " ".join(slot.flags).lower())
        return sum(part in complaint for part in parts) + len({*slot.flags} & {*complaint.split()})

    unused = [slot for slot in line.node.choices if slot.flags and slot not in line.shape[1]]
    offers = [slot for slot in unused if slot.valued or mentions(slot)]
    for slot in offers:
        slot.demanded |= any(flag in re.findall(r"[\w-]+", complaint) for flag in slot.flags)
    for slot in sorted(offers, key=mentions, reverse=True)[:_MOST_OFFERS]:
        usual = slot.usual[: _MOST_USUAL * 2 if slot.demanded else 3]
        for value in unique(knowledge.files_for(slot)[:1], usual) if slot.valued else [None]:
            result = yield Trial(line.setting(slot, value))
            further = result.depth >= refusal.depth and result.ending != refusal.ending
            if further and not result.failed and (mentions(slot) or not result.status):
                return line.setting(slot, value), result
            if further and slot.demanded and result.merit > best.merit * _FAR_DEEPER:
                chosen, best = line.setting(slot, value), result
    return chosen, best
