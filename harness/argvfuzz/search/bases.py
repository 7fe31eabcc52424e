"""A command's base is the plain line that gets furthest into it. Most jobs start from one."""

import re

from argvfuzz.execute.executor import Outcome
from argvfuzz.mutation.values import SAMPLES
from argvfuzz.observe.trace import WORD_MARKER
from argvfuzz.search.progress import merit
from argvfuzz.search.search import Search
from argvfuzz.search.stage import Job, Steps, Traced
from argvfuzz.syntax.guessing import unique
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.syntax import Syntax
from argvfuzz.syntax.tree import Slot, Subcommand

_CLEARLY_DEEPER = 1.08
_FAR_DEEPER = 1.25
_ENOUGH_ALIKE = 4
_MOST_USUAL = 8
_MOST_DEMANDS = 4
_MOST_OFFERS = 12
_MOST_COMPANIONS = 3
_FILLING_SECONDS = 2.0  # All else waits for a base, so a slow command gets a rough one.
_LAST_RESORTS = ("empty.txt", "new.txt", "vacant")
_DEMAND = re.compile(r"requir|must|specif|missing|need|provide|given|mandatory|expected", re.I)


def base_of(search: Search, node: Subcommand) -> tuple[Line, Outcome]:
    """Until the command has a base, the line with only what it requires."""
    return search.corpus.bases.get(node) or (Line.least(node), Outcome(status=1))


def is_blocked(outcome: Outcome) -> bool:
    return bool(outcome.status or outcome.failed)


def is_stuck(search: Search, line: Line, outcome: Outcome) -> bool:
    """Whether it is a refused base, or is refused for want of options that its base has."""
    base = base_of(search, line.node)[0]
    is_barer = line.shape[1] < base.shape[1] and line.setup.plain
    return is_blocked(outcome) and (line == base or is_barer)


def base_for(search: Search, slot: Slot) -> tuple[Line, Outcome]:
    """A plain line for the slot. An outer command's slot gets any of the inner commands."""
    node, rng = slot.node, search.rng
    while node.children and (slot.flags or slot.required):
        if node.loose and rng.chance(1 / (1 + len(node.children))):
            break
        node = rng.choice(list(node.children.values()))
    line, outcome = base_of(search, node)
    if slot.demanded and rng.chance(0.75):  # The program has asked for one of several.
        for other in (piece.slot for piece in line.pieces if piece.slot.demanded):
            line = line.without(other)
    return line, outcome


def accompanied(search: Search, line: Line, least: int = 0, most: int = _MOST_COMPANIONS) -> Line:
    """Options that stop nothing can ride along, which tries pairs at no cost."""
    used = line.shape[1]
    harmless = (slot for slot in line.node.choices if slot.harmless and slot not in used)
    for slot in search.rng.sample(harmless, search.rng.between(least, most)):
        line = line.setting(slot)
    return line


def offer_base(search: Search, line: Line, outcome: Outcome) -> Job:
    """A file or an earlier command may open a command up, whose slots are then tried anew."""
    corpus = search.corpus
    base = corpus.bases.get(line.node)
    if base and line.shape[1] <= base[0].shape[1] and corpus.improves(line, outcome):
        if outcome.status or base[1].failed:
            line, outcome = yield from deepest(search, line)
        if corpus.improves(line, outcome):
            search.set_base(line, outcome)


def try_as_base(search: Search, line: Line) -> Job:
    yield from offer_base(search, line, (yield line))


def deepest(search: Search, line: Line) -> Steps[tuple[Line, Outcome]]:
    """The line with the values that get furthest, and the options that the program demands."""
    line, best = yield from _fill(search, line)
    for _ in range(_MOST_DEMANDS):
        if best.status and _DEMAND.search(best.complaint):
            supplied, best = yield from _supply_demanded(search.syntax, line, best)
            if supplied is line:
                break
            line, best = yield from _fill(search, supplied)
    return line, best


def _fill(search: Search, line: Line) -> Steps[tuple[Line, Outcome]]:
    """Give each operand and required option, in turn, the word that gets furthest."""
    syntax, node, best_words = search.syntax, line.node, search.corpus.best_words
    best, seconds, is_in_vain = (yield Traced(line)), 0.0, False
    if best.status and len(operands := [it for it in node.operands if it.required]) > 1:
        line, best = yield from _fill_alike(syntax, line, operands, best)
    for slot in [s for s in node.slots if s.required or not (s.flags or node.children)]:
        start, routes = line, list[int]()
        spare = not slot.required and slot is not node.operands[0]
        if spare and is_in_vain:
            continue
        favourite = next(iter(syntax.files_for(slot)), WORD_MARKER)
        proven = best_words.get(slot.form.values)
        for value in unique([proven] if proven else [], _candidates(syntax, slot)):
            if value in _LAST_RESORTS and value not in slot.usual and best.status == 0:
                break
            outcome = yield start.setting(slot, value)
            routes.append(outcome.coverage)
            seconds += outcome.seconds
            # A format that the help speaks of wins over one that only goes a little further.
            favoured = spare or (line.slot_of(favourite) is slot and best.status == outcome.status)
            if merit(outcome) > merit(best) * (_FAR_DEEPER if favoured else _CLEARLY_DEEPER):
                line, best = start.setting(slot, value), outcome
                syntax.prefer(slot, [value, *slot.usual])
                best_words[slot.form.values] = value
            if seconds > _FILLING_SECONDS:
                return line, best
            alike = routes == routes[:1] * _ENOUGH_ALIKE
            access = outcome.access
            unread = alike and value not in (*access.read, *access.sought, *access.listed)
            if unread or (outcome.status == 0 and (alike or value == proven)):
                break
        # A further operand comes only after this one, which has made no difference.
        is_in_vain = line is start and not slot.flags and (spare or {*routes} == {best.coverage})
    return line, best


def _fill_alike(
    syntax: Syntax, line: Line, operands: list[Slot], best: Outcome
) -> Steps[tuple[Line, Outcome]]:
    """A program that compares or merges files gets no further with only one that suits it."""
    start = line
    for name in syntax.files_for(operands[0])[:_MOST_USUAL]:
        alike = start
        for slot in (it for it in operands if it.takes_files):
            alike = alike.setting(slot, name)
        if merit(outcome := (yield alike)) > merit(best) * _FAR_DEEPER:
            line, best = alike, outcome
    return line, best


def _candidates(syntax: Syntax, slot: Slot) -> tuple[str, ...]:
    if not slot.valued:
        return ()
    files = syntax.files_for(slot)
    if not slot.required and slot is not slot.node.operands[0]:
        return unique(slot.usual[:2], files[:1])
    others = (*SAMPLES, *_LAST_RESORTS) if slot.takes_files else ()
    return unique(files[:_MOST_USUAL], slot.usual[:_MOST_USUAL], others)


def _supply_demanded(syntax: Syntax, line: Line, refusal: Outcome) -> Steps[tuple[Line, Outcome]]:
    """Add the option that the program demands, though its parser doesn't."""
    complaint, chosen, best = refusal.complaint.lower(), line, refusal

    def mentions(slot: Slot) -> int:
        parts = re.findall(r"\w{3,}", " ".join(slot.flags).lower())
        return sum(part in complaint for part in parts) + len({*slot.flags} & {*complaint.split()})

    unused = [slot for slot in line.node.choices if slot.flags and slot not in line.shape[1]]
    offers = [slot for slot in unused if slot.valued or mentions(slot)]
    for slot in offers:
        slot.demanded |= any(flag in re.findall(r"[\w-]+", complaint) for flag in slot.flags)
    for slot in sorted(offers, key=mentions, reverse=True)[:_MOST_OFFERS]:
        usual = slot.usual[: _MOST_USUAL * 2 if slot.demanded else 3]
        for value in unique(syntax.files_for(slot)[:1], usual) if slot.valued else [None]:
            outcome = yield line.setting(slot, value)
            further = outcome.depth >= refusal.depth and outcome.complaint != refusal.complaint
            if further and not outcome.failed and (mentions(slot) or not outcome.status):
                return line.setting(slot, value), outcome
            if further and slot.demanded and merit(outcome) > merit(best) * _FAR_DEEPER:
                chosen, best = line.setting(slot, value), outcome
    return chosen, best
