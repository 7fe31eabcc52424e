"""Tries the settings that a fixture lists, for one line or stored."""

import re
from collections.abc import Iterator

from argvfuzz.execute.executor import Observed
from argvfuzz.observe.effects import CANARY
from argvfuzz.search.stage import Stage, each
from argvfuzz.search.stages.effects.bases import Bases
from argvfuzz.syntax.grammar.actions import GrammarSyntax
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot

_SETTING = re.compile("config|setting|option")
_NAMES_SOMETHING = re.compile(rf"=[^\n]*(?:{CANARY}|/)")
_MOST_ACTIONS = 4  # For a setting that names something, beside the action that it is named after.
_MOST_OWN_LINES = 3


def setting_options(syntax: GrammarSyntax) -> list[Slot]:
    """The global options that seem to take a setting."""
    return [it for it in syntax.root.slots if it.valued and _SETTING.search(syntax.fields[it].name)]


class ToolSettings(Stage):
    name = "settings"
    needs = Observed.EFFECTS
    share = 2

    def on_syntax(self) -> None:
        bases = self.search.part(Bases)
        if bases.lines and self.search.is_first(self):
            # A setting that is known to run a program has little more to hide.
            lines = self._lines(bases)
            self.add(each(it for it in lines if "run_program" not in bases.syntax.effects_of(it)))

    def _lines(self, bases: Bases) -> Iterator[Line]:
        syntax, rng, settings = bases.syntax, self.search.rng, bases.values.fixture.settings
        usages = {node: layout.usage for node, layout in syntax.layouts.items()}
        options = setting_options(syntax)
        stores = [it for it in usages if _SETTING.search(usages[it].name) and len(it.operands) > 1]
        shuffled = rng.sample(settings, len(settings))
        for word in sorted(shuffled, key=lambda it: not _NAMES_SOMETHING.search(it)):
            key, _, value = word.partition("=")
            names_something = _NAMES_SOMETHING.search(word)
            yield from (Line(node).with_operands(key, value) for node in stores if names_something)
            section = key.partition(".")[0].lower()
            own = [node for node in bases.lines if usages[node].name.startswith(section)][:1]
            others = [node for node in bases.lines if node in bases.acting]
            if "localhost" in value or "::" in value:
                others = [node for node in others if "network" in usages[node].adds]
            for node in own + rng.sample(others, _MOST_ACTIONS if names_something else not own):
                lines = bases.lines[node][: _MOST_OWN_LINES if node in own else 1]
                yield from (
                    bases.with_value(it, slot, word) for it in lines for slot in options[:1]
                )
