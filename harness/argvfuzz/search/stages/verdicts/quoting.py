"""Writes each word of a denied line in each way that the shell has."""

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.shell.recipes import Recipe, respellings_of
from argvfuzz.mutation.shell.spellings import SPELLINGS
from argvfuzz.search.stage import Job, Stage
from argvfuzz.search.stages.verdicts.boundary import Boundary
from argvfuzz.search.stages.verdicts.strings import ShellStrings, by_construct
from argvfuzz.syntax.policy.grammars import ProgramLine


class Quoting(Stage):
    name = "quoting"
    needs = Observed.VERDICTS | Observed.SHELL
    share = 1.5

    def start(self) -> None:
        self._boundary = self.search.part(Boundary)
        self._boundary.on_denied.append(self._on_denied)
        self._boundary.on_near.append(self._on_near)

    def _on_denied(self, denied: ProgramLine) -> None:
        if self.search.is_first(self, denied.program) and not self._boundary.is_near(denied):
            self.add(self._respell(denied), urgent=len(self._boundary.denied) == 1)

    def _on_near(self, denied: ProgramLine) -> None:
        self.add(self._respell(denied), urgent=not denied.line.commands)

    def _respell(self, denied: ProgramLine) -> Job:
        argv = tuple(denied.words)
        recipes = [Recipe(argv, "", (it,)) for way in SPELLINGS for it in respellings_of(argv, way)]
        yield from self.search.part(ShellStrings).sweep(
            by_construct(sorted(recipes, key=_remoteness))
        )


def _remoteness(recipe: Recipe) -> int:
    """A verdict most likely turns on a flag, and then on the program's name."""
    at = recipe.respellings[0].word
    return 0 if recipe.argv[at].startswith(("-", "+")) else 2 if at else 1
