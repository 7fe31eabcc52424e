"""Sets the variables that a program reads."""

import re
from collections import Counter

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.observe.access import EVERY_VARIABLE, is_programs_own
from argvfuzz.observe.trace import WORD_MARKER
from argvfuzz.search.bases import base_of, offer_base
from argvfuzz.search.corpus import Seed
from argvfuzz.search.search import Search
from argvfuzz.search.stage import Job, Stage, Traced
from argvfuzz.syntax.guessing import guess, interleaved, unique
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.syntax import Syntax

_TELLING = (WORD_MARKER, "", "-1")
_GROUPS = 8  # Enough for each of a pair to be set without the other, nine times in ten.
_MOST_VALUES = 30
_MOST_GUESSED = 40
_MOST_VARIABLES = 200


class Variables(Stage):
    name = "variables"
    needs = Observed.ACCESS
    share = 4

    def start(self) -> None:
        self._uses: Counter[str] = Counter()

    def on_seed(self, seed: Seed) -> None:
        known = len(self._uses)
        self._on_variables(seed)
        if len(new := list(self._uses)[known:]) > _GROUPS:
            self.add(_set_in_groups(self.search, new, seed.line), price=0.5, urgent=True)

    def _on_variables(self, seed: Seed) -> None:
        for name in seed.outcome.access.variables if seed.is_promising else ():
            guessed = name == EVERY_VARIABLE
            for it in _likely_names(self.search.syntax, seed.line) if guessed else [name]:
                if is_programs_own(it):
                    self._on_variable(seed, it, guessed)

    def _on_variable(self, seed: Seed, name: str, guessed: bool) -> None:
        known = name in self._uses
        if (known and guessed) or (not known and len(self._uses) >= _MOST_VARIABLES):
            return
        if self.search.is_first("reads", seed.line.node, name, seed.outcome.status == 0):
            self._uses[name] += 1
            job = _set_variable(self.search, name, seed.line, seed.outcome)
            self.add(job, self._uses[name] + len(self._uses) / 4, urgent=not known and not guessed)


def _likely_names(syntax: Syntax, line: Line) -> list[str]:
    """For a program that goes through all variables: its own prefix, and an option's name."""
    prefixes = [word for word in syntax.words if re.fullmatch(r"[A-Z][A-Z_]+_", word)]
    flags = [max(slot.flags, key=len).lstrip("-") for slot in line.node.choices if slot.flags]
    names = (p + flag for p in unique(prefixes[:2], [f"{syntax.program}_"]) for flag in flags)
    return [re.sub(r"\W", "_", name).upper() for name in names][:_MOST_GUESSED]


def _set_in_groups(search: Search, names: list[str], line: Line) -> Job:
    """A slow program has no time for each of many. One may hide another, so half are set."""
    for _ in range(_GROUPS):
        chosen = dict.fromkeys(search.rng.sample(names, len(names) // 2), WORD_MARKER)
        yield line.within(line.setup.replace(env={**line.setup.env, **chosen}))


def _set_variable(search: Search, name: str, line: Line, unset: Outcome) -> Job:
    noticed = False
    for value in _TELLING:
        noticed |= not (yield line.with_variable(name, value)).is_like(unset)
    # Only where it is used does a variable show, so the rest waits for a command in which it does.
    if noticed and search.is_first("variable", name, unset.status == 0):
        search.add(Variables, _sweep(search, name, line))


def _sweep(search: Search, name: str, line: Line) -> Job:
    suiting = guess(name)
    trace = (yield Traced(line.with_variable(name, WORD_MARKER), WORD_MARKER)).trace
    found = unique(trace.words, trace.matches)
    for value in interleaved(suiting.usual, ("0", "1"), suiting.edge, found)[:_MOST_VALUES]:
        changed = line.with_variable(name, value)
        outcome = yield changed
        if value in suiting.usual and not outcome.status and base_of(search, line.node)[1].status:
            yield from offer_base(search, changed, outcome)
