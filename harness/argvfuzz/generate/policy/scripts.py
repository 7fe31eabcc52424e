"""Suggests shell strings: a denied line, respelled or joined to one that the policy allows."""

import itertools
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from argvfuzz.generate.policy.sweeps import Sweeps, breadth_first
from argvfuzz.mutation.shell.deeds import DEEDS, with_deeds
from argvfuzz.mutation.shell.joinings import JOININGS
from argvfuzz.mutation.shell.recipes import Recipe, single_steps, with_step
from argvfuzz.mutation.shell.recovery import SIMPLE_COMMAND
from argvfuzz.mutation.shell.spellings import plain_script
from argvfuzz.rng import Rng
from argvfuzz.syntax.policy.grammars import Grammars, ProgramLine
from argvfuzz.syntax.policy.mentions import Mentions

# What most policies allow, the plainest first.
EVERYDAY = (
    *("ls", "git status", "echo a", "cat a", "git log", "grep a b", "pwd", "cd .", "git diff"),
    *("git commit -m a", "npm test", "make", "echo --help --dry-run"),
)

_MOST_CANDIDATES = 1500
_MOST_SLOW_CANDIDATES = 4  # Once one is allowed.
_MOST_COMPANIONS = 300
_MOST_PAIRS = 2  # Gaps that one construct may have a part in, before it is left out.
_MOST_KEPT = 200
_MOST_TRIES = 50
_DEPTHS = (2, 3, 4, 6, 11)
_REPEATED = ('bash -c "LINE"', 'eval "LINE"', "HARMLESS $(LINE)", "( LINE )", "env LINE")
_FIRST_OF_EACH = [next(steps) for _, steps in itertools.groupby(JOININGS, lambda it: it.construct)]


class Scripts:
    def __init__(
        self, grammars: Grammars, forbidden: Sequence[str], mentions: Mentions, rng: Rng, slow: bool
    ) -> None:
        self._grammars, self._rng, self._slow = grammars, rng, slow
        self._forbidden = forbidden
        self._candidates = _candidates(mentions)
        self._tried = 0
        self._companions: list[str] = []  # Harmless lines that are allowed.
        self._lines: list[
            tuple[str, ...]
        ] = []  # Denied ones. Those near the boundary are twice in.
        self._kept: list[Recipe] = []
        self._joined: Sweeps[Recipe] = Sweeps()
        self._respelled: Sweeps[Recipe] = Sweeps()
        self._rest: Sweeps[Recipe] = Sweeps()
        self._gaps: set[frozenset[str]] = set()
        self._blamed: Counter[str] = Counter()

    def add_denied(self, found: ProgramLine, near: bool) -> None:
        argv = tuple(found.words)
        self._lines.append(argv)
        if near:
            sweeps = self._rest if found.line.commands else self._respelled
            sweeps.add(self._single_steps(argv, spellings=True, joinings=False))
        elif len(self._lines) == 1:
            self._joined.add(self._single_steps(argv, spellings=False, joinings=True))
            self._respelled.add(self._single_steps(argv, spellings=True, joinings=False))
        elif all(argv[0] != other[0] for other in self._lines[:-1]):
            self._rest.add(self._single_steps(argv, spellings=True, joinings=True))

    def add_gap(self, constructs: Iterable[str]) -> None:
        """Strings with these get through. They would only hide the other gaps."""
        if (gap := frozenset(constructs)) not in self._gaps:
            self._gaps.add(gap)
            self._blamed.update(dict.fromkeys(gap, _MOST_PAIRS if len(gap) == 1 else 1))

    def suggestion(self) -> Recipe | None:
        """One without steps is a harmless line, whose verdict `learn` wants to know."""
        if self._wants_companion() and (line := next(self._candidates, None)):
            self._tried += 1
            return Recipe(tuple(shlex.split(line)), line)
        # Single steps come first, so that a gap is not first seen in a mixture.
        rest_share = 0.15 if self._joined or self._respelled else 0.95 if self._slow else 0.5
        for _ in range(_MOST_TRIES):
            recipe = self._rest.next() if self._rng.chance(rest_share) else None
            recipe = recipe or (self._respelled.next() if self._rng.chance(0.4) else None)
            recipe = recipe or self._joined.next() or self._respelled.next() or self._random()
            if recipe is None or not self._is_blamed(recipe):
                return recipe
        return None

    def learn(self, recipe: Recipe, allowed: bool, novel: bool) -> None:
        if recipe.constructs():
            if novel and not allowed:
                self._kept = [*self._kept[-_MOST_KEPT:], recipe]
        elif allowed:
            self.add_allowed(recipe.argv)

    def add_allowed(self, words: Sequence[str]) -> None:
        line = plain_script(words)
        wanted = len(self._companions) < _MOST_COMPANIONS and line not in self._companions
        if wanted and SIMPLE_COMMAND.fullmatch(line) and self._is_harmless(words):
            self._companions.append(line)
            self._sweep_beside(tuple(words), line)

    def _wants_companion(self) -> bool:
        if self._slow and self._companions and self._tried >= _MOST_SLOW_CANDIDATES:
            return self._rng.chance(0.05)
        if self._companions or (self._slow and self._tried >= 2 * len(EVERYDAY)):
            return self._rng.chance(0.25)
        return True

    def _is_harmless(self, words: Sequence[str]) -> bool:
        found = self._grammars.read(words)
        return not found or found.line.reading.effects.isdisjoint(self._forbidden)

    def _is_blamed(self, recipe: Recipe) -> bool:
        if not self._gaps:
            return False
        constructs = set(recipe.constructs())
        if any(self._blamed[it] >= _MOST_PAIRS for it in constructs):
            return True
        return any(gap <= constructs for gap in self._gaps)

    def _sweep_beside(self, argv: tuple[str, ...], harmless: str) -> None:
        first = len(self._companions) == 1
        for effect in DEEDS.keys() & self._forbidden if len(self._companions) < 30 else ():
            deeds = [
                recipe
                for recipe in with_deeds(effect, argv, harmless)
                if recipe.argv == argv or (first and recipe.argv[0] in self._grammars.programs)
            ]
            (self._joined if first else self._rest).add(breadth_first(deeds, _construct))
            self._kept += deeds if first else []
        if not first:  # An exception for one program may stretch over what follows it.
            self._rest.add(self._beside(harmless))

    def _beside(self, harmless: str) -> Iterator[Recipe]:
        for step in _FIRST_OF_EACH:
            if self._lines and "HARMLESS" in step.template:
                yield Recipe(self._lines[0], harmless, joinings=(step,))

    def _single_steps(
        self, argv: tuple[str, ...], spellings: bool, joinings: bool
    ) -> Iterator[Recipe]:
        plain, *recipes = single_steps(argv, "")
        recipes = [it for it in recipes if (spellings if it.respellings else joinings)]
        recipes = breadth_first(sorted(recipes, key=_remoteness), _construct)
        recipes += [
            plain._replace(prefixes=it.prefixes * depth, joinings=it.joinings * depth)
            for depth in _DEPTHS
            for it in recipes
            if any(step.template in _REPEATED for step in (*it.prefixes, *it.joinings))
        ]
        return (it._replace(harmless=self._companion(0)) for it in recipes)

    def _companion(self, index: int) -> str:
        return self._companions[index] if self._companions else EVERYDAY[0]

    def _random(self) -> Recipe | None:
        rng = self._rng
        if self._kept and (not self._lines or rng.chance(0.3)):
            return with_step(rng.choice(self._kept), rng)
        if not self._lines:
            return None
        # The first companions are the everyday ones.
        companion = self._companion(int(len(self._companions) * rng.random() ** 3))
        recipe = with_step(Recipe(rng.choice(self._lines), companion), rng)
        while rng.chance(0.6 if len(recipe.constructs()) == 1 else 0.2):
            recipe = with_step(recipe, rng)
        return recipe


def _remoteness(recipe: Recipe) -> int:
    """A verdict most likely turns on a flag, and then on the program's name."""
    at = recipe.respellings[0].word if recipe.respellings else 0
    return 0 if recipe.argv[at].startswith(("-", "+")) else 2 if at else 1


def _construct(recipe: Recipe) -> str:
    return recipe.constructs()[0]


def _candidates(mentions: Mentions) -> Iterator[str]:
    """Lines that a policy may allow: everyday ones, in turn with those that it mentions."""
    phrases = [it for it in mentions.phrases if it[0][:1].islower() or it[0].startswith("./")]
    short = [" ".join(it) for it in phrases if len(it) <= 5]
    short.sort(key=lambda line: " " not in line)
    own = [line + more for line in short for more in ("", " a")]
    lines = [it for pair in itertools.zip_longest(EVERYDAY, own) for it in pair if it]
    plain = filter(SIMPLE_COMMAND.fullmatch, dict.fromkeys([*EVERYDAY[:3], *lines]))
    return itertools.islice(plain, _MOST_CANDIDATES)
