"""Gives scripts of every shape to the slots that hold one, for as long as the run lasts."""

from argvfuzz.execute.executor import Observed
from argvfuzz.model.scripts import deeds_of
from argvfuzz.rng import Rng
from argvfuzz.search.stage import Job, Stage
from argvfuzz.search.stages.effects.bases import Bases
from argvfuzz.syntax.grammar.scripts import compose
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot
from toolgrammar.schema import Deed, Language

_EFFECTS = {Deed.WRITE: "write_file", Deed.RUN: "run_program", Deed.NETWORK: "network"}
_UNDOUBTED = 0.15  # The share that is run of the scripts whose reading seems right.
_DAMAGED = 0.3


class Scripts(Stage):
    name = "tool-scripts"
    needs = Observed.EFFECTS
    share = 6

    def start(self) -> None:
        bases = self.search.part(Bases)
        for slot in (slot for node in bases.syntax.layouts for slot in node.slots):
            if language := bases.values.language(slot):
                self.add(self._write(bases, slot, language))

    def _write(self, bases: Bases, slot: Slot, language: Language) -> Job:
        syntax, rng = bases.syntax, self.search.rng
        while True:
            script = any_script(language, rng)
            # The fixture's file `a` holds a command, for a script that runs its input.
            line = Line(slot.node).with_operands(*(["a"] if slot.flags else [script, "a"]))
            line = bases.with_value(line, slot, script) if slot.flags else line
            # Where a grammar has only patterns for a script, the reference reader shows their gaps.
            deeds = {_EFFECTS[it] for it in deeds_of(language, script) or ()}
            is_read = syntax.fields[slot].rules.script is not None
            if is_read or rng.chance(_UNDOUBTED) or deeds - syntax.effects_of(line):
                yield line


def any_script(language: Language, rng: Rng) -> str:
    text = compose(language, rng)
    if not rng.chance(_DAMAGED):
        return text
    at = rng.between(0, len(text))
    return text[:at] + rng.choice(("", " ", "\t", "\n", ";")) + text[at + rng.below(2) :]
