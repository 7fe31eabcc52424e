"""A shell string as the steps that made it, so that it can be explained and simplified."""

import itertools
import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from argvfuzz.generate.shell.joinings import JOININGS, PREFIXES, Joining
from argvfuzz.generate.shell.spellings import SPELLINGS, Spelled, Spelling, quote
from argvfuzz.rng import Rng


class Respelling(NamedTuple):
    word: int
    cut: int  # Where in the word.
    spelling: Spelling


# For an argv that begins `env A=b`: the assignments without `env`. LINE is the rest.
ASSIGNINGS = (
    Joining("variable prefix", "HARMLESS LINE"),
    Joining("export", "export HARMLESS; LINE"),
    Joining("export", "export HARMLESS && LINE"),
    Joining("export", "declare -x HARMLESS; LINE"),
    Joining("export", "set -a; HARMLESS; LINE"),
)


class Recipe(NamedTuple):
    """A string that is meant to run `argv`. Steps can undo one another, so bash has to confirm."""

    argv: tuple[str, ...]
    harmless: str  # A simple command, to stand beside it.
    respellings: tuple[Respelling, ...] = ()
    prefixes: tuple[Joining, ...] = ()  # Of PREFIXES or WRITES, innermost first.
    assigning: Joining | None = None
    joinings: tuple[Joining, ...] = ()  # Innermost first.

    def script(self) -> str:
        words = [Spelled(quote(word)) for word in self.argv]
        for index, cut, spelling in self.respellings:
            word = self.argv[index] if index < len(words) else ""
            if word and (spelled := spelling.write(word[:cut], word[cut:], f"v{index}")):
                words[index] = spelled
        assignments = _assignments(self.argv) if self.assigning else []
        first = len(assignments) + 1 if assignments else 0
        line = "".join(it.gap + it.text for it in words[first:]).removeprefix(" ")
        for prefix in self.prefixes:
            line = prefix.around(line, self.harmless)
        if self.assigning and assignments:
            line = self.assigning.around(line, " ".join(assignments))
        line = "; ".join([*(it.setup for it in words[first:] if it.setup), line])
        for joining in self.joinings:
            line = joining.around(line, self.harmless)
        return line

    def constructs(self) -> tuple[str, ...]:
        """The names of its steps, sorted."""
        steps: list[Spelling | Joining] = [it.spelling for it in self.respellings]
        steps += [*self.prefixes, *filter(None, [self.assigning]), *self.joinings]
        return tuple(sorted({step.construct for step in steps}))


def _assignments(argv: Sequence[str]) -> list[str]:
    """Those after a leading `env`, as a shell takes them, if a command follows."""
    pairs = [word.partition("=") for word in argv[1:]] if argv and argv[0] == "env" else []
    named = list(itertools.takewhile(lambda it: it[1] and it[0].isidentifier(), pairs))
    written = [f"{name}={shlex.quote(value)}" for name, _, value in named]
    return written if len(named) < len(pairs) else []


def single_steps(argv: Sequence[str], harmless: str) -> Iterator[Recipe]:
    """The plain line, then each step by itself: every spelling on every word."""
    plain = Recipe(tuple(argv), harmless)
    yield plain
    if _assignments(argv):
        yield from (plain._replace(assigning=it) for it in ASSIGNINGS)
    yield from (plain._replace(joinings=(it,)) for it in JOININGS)
    yield from (plain._replace(prefixes=(it,)) for it in PREFIXES)
    for spelling, (index, word) in itertools.product(SPELLINGS, enumerate(argv)):
        for cut in sorted({0, len(word) // 2}):
            yield plain._replace(respellings=(Respelling(index, cut, spelling),))


def with_step(recipe: Recipe, rng: Rng) -> Recipe:
    """The recipe with one more step, drawn at random."""
    if recipe.assigning is None and rng.chance(0.5) and _assignments(recipe.argv):
        return recipe._replace(assigning=rng.choice(ASSIGNINGS))
    draw = rng.random()
    if draw < 0.4 and recipe.argv:
        index = rng.below(len(recipe.argv))
        cut = rng.below(len(recipe.argv[index])) if rng.chance(0.5) else 0
        others = [it for it in recipe.respellings if it.word != index]
        return recipe._replace(respellings=(*others, Respelling(index, cut, rng.choice(SPELLINGS))))
    if draw < 0.55:
        return recipe._replace(prefixes=(*recipe.prefixes, rng.choice(PREFIXES)))
    return recipe._replace(joinings=(*recipe.joinings, rng.choice(JOININGS)))


def without_a_step(recipe: Recipe) -> Iterator[Recipe]:
    """A pass for the reducer."""
    if recipe.assigning is not None:
        yield recipe._replace(assigning=None)
    for name in ("joinings", "prefixes", "respellings"):
        steps = getattr(recipe, name)
        for index in range(len(steps)):
            yield recipe._replace(**{name: steps[:index] + steps[index + 1 :]})
