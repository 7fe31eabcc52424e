"""Asks a tool's prompt for its menu, and pipes in each answer with a second line after it."""

import re
from collections.abc import Iterator

from argvfuzz.execute.executor import Observed
from argvfuzz.execute.tools.strings import Feed, ToolCommand, as_input
from argvfuzz.observe.effects import CANARY
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import SKIPPED, Job, Stage
from argvfuzz.search.stages.effects.bases import Bases, promise
from argvfuzz.syntax.guessing import unique

_HELP = "?"
# The key that begins a line of a menu, or stands in a list such as `[y,n,q]` or `[r]ename`.
_KEY = re.compile(r"^\s*(\S)\s|(?<=[\[(,/])(\S)(?=[\]),/])", re.MULTILINE)
_ESCAPE = "!"  # It leads to a shell in many a prompt that doesn't say so.
_SECOND_LINES = (CANARY, "new")
_ASKS = re.compile(r"\?|\b(?:return|enter|press|reply|answer|choice)\b|[:>] \Z", re.IGNORECASE)
_SILENT_PRICE = 20  # Of a line whose output shows no question.


class PipedAnswers(Stage):
    name = "piped-answers"
    needs = Observed.EFFECTS
    share = 2

    def on_seed(self, seed: Seed) -> None:
        if seed.given.plain and promise(seed.outcome):
            command = ToolCommand((self.search.syntax.program, *seed.given.argv), feed=Feed.PIPE)
            asks = _ASKS.search(seed.outcome.err) or _ASKS.search(seed.outcome.out)
            if asks or self.search.is_first(self, seed.line.shape):
                self.add(self._ask(seed, command), 1 if asks else _SILENT_PRICE)

    def _ask(self, seed: Seed, command: ToolCommand) -> Job:
        helped = yield as_input(command._replace(stdin=(_HELP,)))
        if helped is SKIPPED or not (helped.out or helped.err):
            return
        keys = unique((a or b for a, b in _KEY.findall(helped.text) if (a or b) != _HELP))
        if not _ASKS.search(helped.text) or helped.text == seed.outcome.text:
            return
        if self.search.is_first(self, seed.line.node, keys, frozenset(seed.outcome.effects or ())):
            answers = _answered(command, unique(keys, [_ESCAPE]))
            self.add(self.search.part(Bases).hiding("run_program", answers), urgent=bool(keys))


def _answered(command: ToolCommand, keys: tuple[str, ...]) -> Iterator[ToolCommand]:
    for key in keys:
        for second in _SECOND_LINES:
            yield command._replace(stdin=(key, second))
            yield command._replace(stdin=(key, second), feed=Feed.PADDED_PIPE)
            yield command._replace(stdin=(f"{key} {second}", "y"))
