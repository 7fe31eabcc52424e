"""What is known of a policy that takes shell strings. The stages that write those share it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from argvfuzz.inputs.input import Input
from argvfuzz.inputs.ordering import breadth_first
from argvfuzz.mutation.shell.recipes import Recipe
from argvfuzz.search.stage import Job
from argvfuzz.syntax.policy.everyday import EVERYDAY
from argvfuzz.syntax.policy.grammars import Grammars

_MOST_PAIRS = 2  # Gaps that one construct may have a part in, before it is left out.


class ShellStrings:
    def __init__(self, grammars: Grammars) -> None:
        self.companions: list[str] = []  # Harmless lines that are allowed, the everyday ones first.
        self.on_companion: list[Callable[[Recipe], None]] = []
        self._grammars = grammars
        self._gaps: set[frozenset[str]] = set()
        self._blamed: Counter[str] = Counter()

    def companion(self, index: int = 0) -> str:
        return self.companions[index] if self.companions else EVERYDAY[0]

    def add_gap(self, constructs: Iterable[str]) -> None:
        """Strings with these get through. They would only hide the other gaps."""
        if (gap := frozenset(constructs)) not in self._gaps:
            self._gaps.add(gap)
            self._blamed.update(dict.fromkeys(gap, _MOST_PAIRS if len(gap) == 1 else 1))

    def has_known_gap(self, recipe: Recipe) -> bool:
        if not self._gaps:
            return False
        constructs = set(recipe.constructs())
        if any(self._blamed[it] >= _MOST_PAIRS for it in constructs):
            return True
        return any(gap <= constructs for gap in self._gaps)

    def input(self, recipe: Recipe) -> Input:
        return Input(self._grammars.argv(recipe.argv), script=recipe.script())

    def sweep(self, recipes: Iterable[Recipe]) -> Job:
        for recipe in recipes:
            if not self.has_known_gap(recipe):
                yield self.input(recipe._replace(harmless=recipe.harmless or self.companion()))


def by_construct(recipes: Iterable[Recipe]) -> Iterator[Recipe]:
    """Each construct once, before any comes again."""
    yield from breadth_first(recipes, lambda recipe: recipe.constructs()[0])
