"""A shell string as the steps that made it, so that it can be explained and simplified."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from argvfuzz.mutation.shell.joinings import JOININGS, PREFIXES, Joining
from argvfuzz.mutation.shell.spellings import SPELLINGS, Spelled, Spelling, plain_script, quote
from argvfuzz.rng import Rng


class Respelling(NamedTuple):
    word: int
    cut: int  # Where in the word.
    spelling: Spelling

    def of(self, argv: Sequence[str]) -> Spelled:
        word = argv[self.word]
        spelled = word and self.spelling.write(word[: self.cut], word[self.cut :], f"v{self.word}")
        return spelled or Spelled(quote(word))


class Recipe(NamedTuple):
    """A string that is meant to run `argv`. Steps can undo one another, so bash has to confirm."""

    argv: tuple[str, ...]
    harmless: str  # A simple command, to stand beside it.
    respellings: tuple[Respelling, ...] = ()
    prefixes: tuple[Joining, ...] = ()  # Of PREFIXES or DEEDS, innermost first.
    joinings: tuple[Joining, ...] = ()  # Innermost first.

    def script(self) -> str:
        line, setups = self._respelled() if self.respellings else (plain_script(self.argv), [])
        for prefix in self.prefixes:
            line = prefix.around(line, self.harmless)
        line = "; ".join([*setups, line])
        for joining in self.joinings:
            line = joining.around(line, self.harmless)
        return line

    def _respelled(self) -> tuple[str, list[str]]:
        words = [Spelled(quote(word)) for word in self.argv]
        for respelling in self.respellings:
            if respelling.word < len(words):
                words[respelling.word] = respelling.of(self.argv)
        line = "".join(it.gap + it.text for it in words).removeprefix(" ")
        return line, [it.setup for it in words if it.setup]

    def constructs(self) -> list[str]:
        """The name of each step, innermost first."""
        steps: list[Spelling | Joining] = [it.spelling for it in self.respellings]
        return [step.construct for step in (*steps, *self.prefixes, *self.joinings)]


def respellings_of(argv: Sequence[str], spelling: Spelling) -> Iterator[Respelling]:
    """The spelling at the start and in the middle of each word, where that changes it."""
    for index, word in enumerate(argv):
        texts = {Spelled(quote(word))}
        for cut in sorted({0, len(word) // 2}):
            respelling = Respelling(index, cut, spelling)
            if (text := respelling.of(argv)) not in texts:
                texts.add(text)
                yield respelling


def single_steps(argv: Sequence[str], harmless: str) -> Iterator[Recipe]:
    """The plain line, then each step by itself: every spelling on every word."""
    plain = Recipe(tuple(argv), harmless)
    yield plain
    yield from (plain._replace(joinings=(it,)) for it in JOININGS)
    yield from (plain._replace(prefixes=(it,)) for it in PREFIXES)
    for spelling in SPELLINGS:
        yield from (plain._replace(respellings=(it,)) for it in respellings_of(argv, spelling))


def with_step(recipe: Recipe, rng: Rng) -> Recipe:
    """The recipe with one more step, drawn at random."""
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
    for name in ("joinings", "prefixes", "respellings"):
        steps = getattr(recipe, name)
        for index in range(len(steps)):
            yield recipe._replace(**{name: steps[:index] + steps[index + 1 :]})
