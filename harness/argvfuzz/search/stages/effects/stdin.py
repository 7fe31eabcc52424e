"""Gives other stdin to a line that asks a question, or that does something else without any."""

from argvfuzz.execute.executor import Observed
from argvfuzz.execute.tools.fixture import CONTENTS
from argvfuzz.inputs.input import STDIN, bytes_of
from argvfuzz.observe.output import prompt_in
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Job, Stage
from argvfuzz.search.stages.effects.bases import promise
from argvfuzz.syntax.guessing import mentions, unique

_ANSWERS = ("yes", "y", "n", "1")
_REPEATS = 3  # A tool may ask more than once.


class ToolStdin(Stage):
    name = "tool-stdin"
    needs = Observed.EFFECTS

    def on_seed(self, seed: Seed) -> None:
        if seed.given.stdin is None and promise(seed.outcome):
            self.add(self._answer(seed))

    def _answer(self, seed: Seed) -> Job:
        silent = yield seed.given.holding(STDIN, b"")
        prompt = prompt_in(silent.out) or prompt_in(silent.err)
        if prompt or silent.coverage != seed.outcome.coverage:
            for text in unique(mentions(prompt or silent.err), _ANSWERS, CONTENTS):
                yield seed.given.holding(STDIN, bytes_of(f"{text}\n" * _REPEATS))
