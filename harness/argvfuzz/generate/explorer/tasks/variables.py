"""Sets the variables that a program reads."""

import re

from argvfuzz.generate.explorer.guessing import guess, interleaved, unique
from argvfuzz.generate.explorer.knowledge import Knowledge
from argvfuzz.generate.explorer.lines import SlotLine
from argvfuzz.generate.explorer.tasks.agenda import Agenda
from argvfuzz.generate.explorer.tasks.opening import offer_base
from argvfuzz.generate.explorer.tracing import WORD_MARKER, Tracing
from argvfuzz.generate.explorer.trials import Result, Task, Trial

_NAME = re.compile(r"[A-Za-z_]\w{0,80}", re.ASCII)
# These change how any program starts, or where its scratch folder is.
_NOT_ITS_OWN = re.compile(r"PATH|HOME|PWD|TMPDIR|(LD_|PYTHON|\w+SAN_|MALLOC_|ARGVFUZZ).*|_.*")
_TELLING = (WORD_MARKER, "", "-1")
_MOST_VALUES = 30
_MOST_GUESSED = 40


def can_be_set(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and not _NOT_ITS_OWN.fullmatch(name)


def likely_names(knowledge: Knowledge, line: SlotLine) -> list[str]:
    """For a program that goes through all variables: its own prefix, and an option's name."""
    prefixes = [word for word in knowledge.words if re.fullmatch(r"[A-Z][A-Z_]+_", word)]
    flags = [max(slot.flags, key=len).lstrip("-") for slot in line.node.choices if slot.flags]
    names = (p + flag for p in unique(prefixes[:2], [f"{knowledge.program}_"]) for flag in flags)
    return [re.sub(r"\W", "_", name).upper() for name in names][:_MOST_GUESSED]


def set_variable(agenda: Agenda, name: str, line: SlotLine, unset: Result) -> Task:
    noticed = False
    for value in _TELLING:
        noticed |= not (yield Trial(line.with_variable(name, value))).same(unset)
    # Only where it is used does a variable show, so the rest waits for a command in which it does.
    if noticed and agenda.is_first("variable", name, unset.status == 0):
        agenda.sweeps.add(_sweep(agenda, name, line))


def _sweep(agenda: Agenda, name: str, line: SlotLine) -> Task:
    tracing, suiting = Tracing(WORD_MARKER), guess(name)
    yield Trial(line.with_variable(name, WORD_MARKER), tracing=tracing)
    found = unique(tracing.words, tracing.matches)
    for value in interleaved(suiting.usual, ("0", "1"), suiting.edge, found)[:_MOST_VALUES]:
        changed = line.with_variable(name, value)
        result = yield Trial(changed)
        if value in suiting.usual and not result.status and agenda.bases[line.node][1].status:
            yield from offer_base(agenda, changed, result)
