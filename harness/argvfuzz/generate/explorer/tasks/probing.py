"""Finds out what a program compares a value with, or a part of one, and tries those words."""

import re

from argvfuzz.generate.explorer.guessing import mentions, types_in, unique
from argvfuzz.generate.explorer.lines import SlotLine
from argvfuzz.generate.explorer.slots import Slot
from argvfuzz.generate.explorer.tasks.agenda import Agenda, each
from argvfuzz.generate.explorer.tasks.opening import offer_base
from argvfuzz.generate.explorer.tracing import NUMBER_MARKER, WORD_MARKER, Tracing
from argvfuzz.generate.explorer.trials import Result, Task, Trial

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


def probe(
    agenda: Agenda, slot: Slot, line: SlotLine | None = None, form: str | None = None
) -> Task:
    """`form` is a value for the slot, with a marker in the place that is to be learnt."""
    form = form or (NUMBER_MARKER if slot.numeric else WORD_MARKER)
    marker = _marker_in(form)
    line, tracing = (line or agenda.base(slot)[0]).setting(slot, form), Tracing(marker)
    if form in slot.traced:
        # Tracing costs as much as ten runs, and can show nothing new in the same code.
        glance = yield Trial(line)
        if not glance.blocks & ~slot.traced[form]:
            return
    marked = yield Trial(line, tracing=tracing)
    slot.traced[form] = slot.traced.get(form, 0) | marked.blocks
    handling = "".join(tracing.statements)
    if form == WORD_MARKER:
        _learn_type(agenda, slot, line, handling)
    agenda.knowledge.learn_flags(line.node, tracing.words)
    quoted_at = marked.text.rfind(marker) if marked.status else -1
    complaint = marked.text[max(0, quoted_at - _COMPLAINT_CONTEXT) :] if quoted_at >= 0 else ""
    offered = unique(tracing.words, mentions(complaint), list(tracing.matches)[:_FEW])
    words = [word for word in offered if marker not in word and (slot.flags or word[:1] != "-")]
    if words and agenda.is_first(slot, form, hash(handling), marked.ending):
        agenda.leads.add(_try(agenda, slot, line, form, words, marked), slot.price)


def marking_tail(keyed: str) -> str | None:
    """A template's value, with the marker moved from the key to the key's own value."""
    form, count = re.subn(r'(?<=[=:"])x(?=("\})?$)', WORD_MARKER, keyed)
    return form if count and WORD_MARKER not in keyed else None


def _marker_in(form: str) -> str:
    return WORD_MARKER if WORD_MARKER in form else NUMBER_MARKER


def _learn_type(agenda: Agenda, slot: Slot, line: SlotLine, handling: str) -> None:
    """The functions that a value is given to say what it is: `re.compile`, `open`, `int`."""
    calls = " ".join(re.findall(r"([\w.]+)\(", handling))
    suiting = unique(*(it.usual[:2] + it.edge[:_FEW] for it in types_in(calls)[:3]))
    agenda.knowledge.learn_values(slot, edge=suiting)
    tasks = agenda.leads if slot.price < _FAMILIAR else agenda.sweeps
    tasks.add(each(line.setting(slot, word) for word in suiting), slot.price)
    if re.search(r"\b(int|float)\b", calls):
        agenda.leads.add(probe(agenda, slot, line, NUMBER_MARKER))
    for template, signs in _TEMPLATES.items():
        if template not in slot.templates and re.search(signs, handling):
            slot.templates.append(template)
            agenda.leads.add(probe(agenda, slot, line, template))


def _try(
    agenda: Agenda, slot: Slot, line: SlotLine, form: str, words: list[str], marked: Result
) -> Task:
    """Put each word where the marker was. One that takes another route means something."""
    values = [form.replace(_marker_in(form), word) for word in words]
    # A long list is mostly of like things, such as languages, and each may be slow to load.
    alike = len(values) > _LONG_LIST and form == WORD_MARKER
    if alike:
        agenda.knowledge.learn_values(slot, edge=values)
        if agenda.is_first(slot, "list", len(values)):
            (agenda.probes if slot.flags else agenda.greetings).add(
                _try_all(agenda, slot, line, values)
            )
    if form in _TEMPLATES:
        for value in (value for value in values[:_FEW] if agenda.is_first(slot, "tail", value)):
            agenda.probes.add(probe(agenda, slot, line, marking_tail(value)))
    dispatching = form == WORD_MARKER and slot.node.loose and [slot] == slot.node.operands[:1]
    for value in agenda.some(values, _FEW) if alike else values[:_LONG_LIST]:
        result = yield Trial(line.setting(slot, value))
        if result.same(marked):
            continue
        _learn_value(agenda, slot, value, result, marked)
        if (
            marked.status
            and not result.status
            and agenda.bases.get(line.node, (line, result))[1].status
        ):
            yield from offer_base(agenda, line.setting(slot, value), result)
        if dispatching and not alike and re.fullmatch(r"[a-z][a-z_-]+", value):
            agenda.knowledge.learn_command(slot.node, value)
        if form in _TEMPLATES and agenda.is_first(slot, "values", value):
            variants = _other_values(value)
            agenda.knowledge.learn_values(slot, edge=variants)
            agenda.leads.add(each([line.setting(slot, variant) for variant in variants]))


def _try_all(agenda: Agenda, slot: Slot, line: SlotLine, values: list[str]) -> Task:
    """An operand that names something to do is given the next operand too, to do it with."""
    operands = line.node.operands
    following = operands[operands.index(slot) + 1 :][:1] if slot in operands else []
    for start in (*(line.setting(it) for it in following), line):
        yield from each(start.setting(slot, value) for value in agenda.some(values, len(values)))


def _learn_value(agenda: Agenda, slot: Slot, value: str, result: Result, marked: Result) -> None:
    if result.merit >= marked.merit:
        agenda.knowledge.learn_values(slot, usual=[value])
    else:
        agenda.knowledge.learn_values(slot, edge=[value])
    if marked.status and not result.status:
        agenda.knowledge.grade(slot, value, True)


def _other_values(keyed: str) -> list[str]:
    if keyed.endswith('"x"}'):
        return [keyed.removesuffix('"x"}') + value + "}" for value in _JSON_VALUES]
    return [*(keyed.removesuffix("x") + value for value in _KEY_VALUES), keyed[:-2]]
