"""Finds out what a program compares a value with, or a part of one, and tries those words."""

import re

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.observe.trace import NUMBER_MARKER, WORD_MARKER
from argvfuzz.search.bases import base_for, offer_base
from argvfuzz.search.corpus import Seed
from argvfuzz.search.progress import merit
from argvfuzz.search.search import Search
from argvfuzz.search.stage import Job, Stage, Traced, each
from argvfuzz.syntax.guessing import mentions, types_in, unique
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot

# Forms of a value that has keys, with the signs in a statement that suggest each.
_TEMPLATES = {
    f"{WORD_MARKER}=x": r"""["']=["']""",
    f"{WORD_MARKER}:x": r"""["']: ?["']""",
    f'{{"{WORD_MARKER}": "x"}}': r"json|yaml|literal_eval",
}
_KEY_VALUES = ("1", "", "-1", "0")
_JSON_VALUES = ("1", "null", "[]", "{}", "[1]", '{"x": 1}')
_LONG_LIST = 100
_FEW = 12
_FAMILIAR = 2  # The price of a slot that another command has had.
_COMPLAINT_CONTEXT = 200
_PROBED_BESIDE = 3
_QUOTED = re.compile(r"""['"`]([^'"`\n]*)['"`]|: (\S+)$""", re.MULTILINE)


class Probing(Stage):
    name = "probing"
    needs = Observed.COVERAGE | Observed.TRACE
    share = 6

    def on_syntax(self) -> None:
        for slot in (slot for slot in self.search.new_slots(self) if slot.open):
            may_name_command = [slot] == slot.node.operands[:1]
            self.add(_probe(self.search, slot), slot.price, urgent=may_name_command)

    def on_seed(self, seed: Seed) -> None:
        """A new complaint that quotes a value may come from comparing it."""
        if seed.has_new_complaint and seed.outcome.status and not seed.outcome.failed:
            quoted = [a or b for a, b in _QUOTED.findall(seed.outcome.text[-_COMPLAINT_CONTEXT:])]
            words = {*quoted, *(word.rpartition(".")[2] for word in quoted)}
            for piece in seed.line.pieces:
                if piece.slot.open and words.intersection(piece.values):
                    self.add(_probe(self.search, piece.slot, seed.line), urgent=True)


def probe_beside(search: Search, line: Line, used: list[Slot], unused: list[Slot]) -> Job:
    """A line that has reached new code may compare the values of any slot with other words."""
    rng = search.rng
    for piece in line.pieces:
        if piece.values and piece.slot.templates and (form := _marking_tail(piece.values[-1])):
            yield from _probe(search, piece.slot, line, form)
    for slot in rng.sample((slot for slot in used + unused if slot.templates), _PROBED_BESIDE):
        yield from _probe(search, slot, line, rng.choice(slot.templates))
    for slots in (used, unused) if Observed.TRACE in search.observed else ():
        for slot in rng.sample((slot for slot in slots if slot.open), _PROBED_BESIDE):
            yield from _probe(search, slot, line)


def _probe(search: Search, slot: Slot, line: Line | None = None, form: str | None = None) -> Job:
    """`form` is a value for the slot, with a marker in the place that is to be learnt."""
    form = form or (NUMBER_MARKER if slot.numeric else WORD_MARKER)
    marker = _marker_in(form)
    line = (line or base_for(search, slot)[0]).setting(slot, form)
    if form in slot.traced:
        # Tracing costs as much as ten runs, and can show nothing new in the same code.
        glance = yield line
        if not glance.coverage & ~slot.traced[form]:
            return
    marked = yield Traced(line, marker)
    trace = marked.trace
    slot.traced[form] = slot.traced.get(form, 0) | marked.coverage
    handling = "".join(trace.statements)
    if form == WORD_MARKER:
        _learn_type(search, slot, line, handling)
    search.syntax.learn_flags(line.node, trace.words)
    quoted_at = marked.text.rfind(marker) if marked.status else -1
    complaint = marked.text[max(0, quoted_at - _COMPLAINT_CONTEXT) :] if quoted_at >= 0 else ""
    offered = unique(trace.words, mentions(complaint), list(trace.matches)[:_FEW])
    words = [word for word in offered if marker not in word and (slot.flags or word[:1] != "-")]
    if words and search.is_first(slot, form, hash(handling), marked.complaint):
        search.add(Probing, _try(search, slot, line, form, words, marked), slot.price, urgent=True)


def _marking_tail(keyed: str) -> str | None:
    """A template's value, with the marker moved from the key to the key's own value."""
    form, count = re.subn(r'(?<=[=:"])x(?=("\})?$)', WORD_MARKER, keyed)
    return form if count and WORD_MARKER not in keyed else None


def _marker_in(form: str) -> str:
    return WORD_MARKER if WORD_MARKER in form else NUMBER_MARKER


def _learn_type(search: Search, slot: Slot, line: Line, handling: str) -> None:
    """The functions that a value is given to say what it is: `re.compile`, `open`, `int`."""
    calls = " ".join(re.findall(r"([\w.]+)\(", handling))
    suiting = unique(*(it.usual[:2] + it.edge[:_FEW] for it in types_in(calls)[:3]))
    search.syntax.learn_values(slot, edge=suiting)
    job = each(line.setting(slot, word) for word in suiting)
    search.add(Probing, job, slot.price, urgent=slot.price < _FAMILIAR)
    if re.search(r"\b(int|float)\b", calls):
        search.add(Probing, _probe(search, slot, line, NUMBER_MARKER), urgent=True)
    for template, signs in _TEMPLATES.items():
        if template not in slot.templates and re.search(signs, handling):
            slot.templates.append(template)
            search.add(Probing, _probe(search, slot, line, template), urgent=True)


def _try(
    search: Search, slot: Slot, line: Line, form: str, words: list[str], marked: Outcome
) -> Job:
    """Put each word where the marker was. One that takes another route means something."""
    values = [form.replace(_marker_in(form), word) for word in words]
    # A long list is mostly of like things, such as languages, and each may be slow to load.
    alike = len(values) > _LONG_LIST and form == WORD_MARKER
    if alike:
        search.syntax.learn_values(slot, edge=values)
        if search.is_first(slot, "list", len(values)):
            search.add(Probing, _try_all(search, slot, line, values), urgent=not slot.flags)
    if form in _TEMPLATES:
        for value in (value for value in values[:_FEW] if search.is_first(slot, "tail", value)):
            search.add(Probing, _probe(search, slot, line, _marking_tail(value)))
    dispatching = form == WORD_MARKER and slot.node.loose and [slot] == slot.node.operands[:1]
    for value in search.rng.sample(values, _FEW) if alike else values[:_LONG_LIST]:
        outcome = yield line.setting(slot, value)
        if outcome.is_like(marked):
            continue
        _learn_value(search, slot, value, outcome, marked)
        if (
            marked.status
            and not outcome.status
            and search.corpus.bases.get(line.node, (line, outcome))[1].status
        ):
            yield from offer_base(search, line.setting(slot, value), outcome)
        if dispatching and not alike and re.fullmatch(r"[a-z][a-z_-]+", value):
            search.syntax.learn_command(slot.node, value)
        if form in _TEMPLATES and search.is_first(slot, "values", value):
            variants = _other_values(value)
            search.syntax.learn_values(slot, edge=variants)
            search.add(Probing, each([line.setting(slot, it) for it in variants]), urgent=True)


def _try_all(search: Search, slot: Slot, line: Line, values: list[str]) -> Job:
    """An operand that names something to do is given the next operand too, to do it with."""
    operands = line.node.operands
    following = operands[operands.index(slot) + 1 :][:1] if slot in operands else []
    for start in (*(line.setting(it) for it in following), line):
        yield from each(
            start.setting(slot, value) for value in search.rng.sample(values, len(values))
        )


def _learn_value(search: Search, slot: Slot, value: str, outcome: Outcome, marked: Outcome) -> None:
    if merit(outcome) >= merit(marked):
        search.syntax.learn_values(slot, usual=[value])
    else:
        search.syntax.learn_values(slot, edge=[value])
    if marked.status and not outcome.status:
        search.syntax.grade(slot, value, True)


def _other_values(keyed: str) -> list[str]:
    if keyed.endswith('"x"}'):
        return [keyed.removesuffix('"x"}') + value + "}" for value in _JSON_VALUES]
    return [*(keyed.removesuffix("x") + value for value in _KEY_VALUES), keyed[:-2]]
