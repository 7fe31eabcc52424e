"""Applies one or more of the shell's constructs to a denied line, at random."""

from collections import deque

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.shell.deeds import DEEDS, with_deeds
from argvfuzz.mutation.shell.recipes import Recipe, with_step
from argvfuzz.search.search import Search
from argvfuzz.search.stage import Job, Stage
from argvfuzz.search.stages.verdicts.boundary import Boundary
from argvfuzz.search.stages.verdicts.strings import ShellStrings
from argvfuzz.syntax.policy.grammars import ProgramLine

_MOST_KEPT = 200
_KEPT_SHARE = 0.3  # Of the parents.
_FURTHER_STEP = 0.45  # The chance of each step after the first.
_MOST_TRIES = 50  # For a mixture without a known gap.


class Mixtures(Stage):
    name = "mixtures"
    needs = Observed.VERDICTS | Observed.SHELL

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        self._boundary, self._strings = search.part(Boundary), search.part(ShellStrings)
        self.share = 0.5 if self._boundary.slow else 9
        self._lines: list[tuple[str, ...]] = []  # Those near the boundary are twice in.
        # Deeds, and strings that were denied by new code of the policy.
        self._kept: deque[Recipe] = deque(maxlen=_MOST_KEPT)

    def start(self) -> None:
        self._boundary.on_denied.append(self._add_line)
        self._boundary.on_near.append(self._add_line)
        self._strings.on_companion.append(self._add_deeds)

    def _add_line(self, denied: ProgramLine) -> None:
        self._lines.append(tuple(denied.words))
        self._begin()

    def _add_deeds(self, companion: Recipe) -> None:
        programs = [*self._boundary.grammars.programs, companion.argv[0]]
        for effect in sorted(DEEDS.keys() & self._boundary.forbidden):
            if self.search.is_first(self, effect):
                deeds = with_deeds(effect, companion.argv, companion.harmless)
                self._kept += (it for it in deeds if it.argv[0] in programs)
                self._begin()

    def _begin(self) -> None:
        if (self._lines or self._kept) and self.search.is_first(self):
            self.add(self._mix())

    def _mix(self) -> Job:
        while True:
            for _ in range(_MOST_TRIES):
                if not self._strings.has_known_gap(recipe := self._mixture()):
                    break
            outcome = yield self._strings.input(recipe)
            if outcome.fresh and outcome.allowed is False:
                self._kept.append(recipe)

    def _mixture(self) -> Recipe:
        rng, strings = self.search.rng, self._strings
        if self._kept and (not self._lines or rng.chance(_KEPT_SHARE)):
            return with_step(self._kept[rng.below(len(self._kept))], rng)
        # The cube favours the first companions, which are the everyday ones.
        companion = strings.companion(int(len(strings.companions) * rng.random() ** 3))
        recipe = with_step(Recipe(rng.choice(self._lines), companion), rng)
        while rng.chance(_FURTHER_STEP):
            recipe = with_step(recipe, rng)
        return recipe
