"""Puts a denied line into each construct of the shell, and a forbidden deed onto an allowed one."""

import itertools
from collections.abc import Iterator

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.shell.deeds import DEEDS, with_deeds
from argvfuzz.mutation.shell.joinings import JOININGS, PREFIXES
from argvfuzz.mutation.shell.recipes import Recipe
from argvfuzz.search.stage import Stage
from argvfuzz.search.stages.verdicts.boundary import Boundary
from argvfuzz.search.stages.verdicts.strings import ShellStrings, by_construct
from argvfuzz.syntax.policy.grammars import ProgramLine

_MOST_WITH_DEEDS = 30  # Companions.
_DEPTHS = (2, 3, 4, 6, 11)  # Just past the limits that rules set on their own recursion.
_NESTED = ('bash -c "LINE"', 'eval "LINE"', "HARMLESS $(LINE)", "( LINE )", "env LINE")
_FIRST_OF_EACH = [next(steps) for _, steps in itertools.groupby(JOININGS, lambda it: it.construct)]


class Joinings(Stage):
    name = "joinings"
    needs = Observed.VERDICTS | Observed.SHELL
    share = 2

    def start(self) -> None:
        self._boundary, self._strings = self.search.part(Boundary), self.search.part(ShellStrings)
        self._boundary.on_denied.append(self._join)
        self._strings.on_companion.append(self._build_on)

    def _join(self, denied: ProgramLine) -> None:
        if self.search.is_first(self, denied.program):
            sweep = self._strings.sweep(_joined(Recipe(tuple(denied.words), "")))
            self.add(sweep, urgent=len(self._boundary.denied) == 1)

    def _build_on(self, companion: Recipe) -> None:
        boundary, count = self._boundary, len(self._strings.companions)
        for effect in sorted(DEEDS.keys() & boundary.forbidden) if count < _MOST_WITH_DEEDS else ():
            # Some deeds bring a program of their own, which one try is enough for.
            programs = boundary.grammars.programs if count == 1 else ()
            deeds = with_deeds(effect, companion.argv, companion.harmless)
            wanted = (it for it in deeds if it.argv == companion.argv or it.argv[0] in programs)
            self.add(self._strings.sweep(by_construct(list(wanted))), urgent=count == 1)
        if count > 1:
            self.add(self._strings.sweep(self._beside(companion.harmless)))

    def _beside(self, harmless: str) -> Iterator[Recipe]:
        """An exception for one program may stretch over what follows it."""
        for step in _FIRST_OF_EACH:
            if self._boundary.denied and "HARMLESS" in step.template:
                yield Recipe(tuple(self._boundary.denied[0].words), harmless, joinings=(step,))


def _joined(plain: Recipe) -> Iterator[Recipe]:
    recipes = [plain._replace(joinings=(it,)) for it in JOININGS]
    recipes += [plain._replace(prefixes=(it,)) for it in PREFIXES]
    yield from by_construct(recipes)
    for depth, it in itertools.product(_DEPTHS, recipes):
        if (it.prefixes or it.joinings)[0].template in _NESTED:
            yield plain._replace(prefixes=it.prefixes * depth, joinings=it.joinings * depth)
