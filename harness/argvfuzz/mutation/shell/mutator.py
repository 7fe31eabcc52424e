"""Changes shell strings as text, to reach what no recipe means to write."""

import random
from typing import Final

from argvfuzz.inputs.input import Input
from argvfuzz.mutation.shell.deeds import WRITES
from argvfuzz.mutation.shell.joinings import JOININGS, PREFIXES, STRINGS
from argvfuzz.mutation.shell.recipes import Recipe, single_steps, with_step
from argvfuzz.rng import Rng

_LINES: Final[list[str]] = STRINGS["lines"]
_CHARACTERS: Final = " \t\n;&|<>(){}[]'\"`\\$#!*?~,.=-+:/%@012aé"
_FRAGMENTS: Final[list[str]] = STRINGS["fragments"]
_PLACES: Final = ["rm _", "rm a_b", "rm a _b", 'rm "a_b"']
_USUAL_LENGTH: Final = 160
_JOININGS: Final = [it for it in JOININGS if len(it.template) < _USUAL_LENGTH]


def basic_strings() -> list[str]:
    """Each construct by itself, and each fragment at each place in a short line; shuffled."""
    texts = [recipe.script() for recipe in single_steps(["rm", "-f"], "grep a")]
    texts += [it.around("rm a", "grep a") for it in WRITES]
    texts += [it.replace("_", piece) for piece in (*_CHARACTERS, *_FRAGMENTS) for it in _PLACES]
    texts = sorted({text for text in texts if len(text) < _USUAL_LENGTH})
    random.Random(0).shuffle(texts)
    return texts


def mutate(parent: Input, donor: Input, rng: Rng) -> Input:
    text = parent.script or ""
    if not text or rng.chance(0.1) or rng.below(len(text)) > _USUAL_LENGTH:
        text = _fresh(rng)
    for _ in range(rng.between(1, 2)):
        text = _change(text, donor.script or "", rng)
    return Input([], script=text)


def _fresh(rng: Rng) -> str:
    recipe = Recipe(tuple(rng.choice(_LINES).split()), rng.choice(_LINES))
    for _ in range(rng.below(4)):
        recipe = with_step(recipe, rng)
    return recipe.script()[: 2 * _USUAL_LENGTH]


def _change(text: str, donor: str, rng: Rng) -> str:
    start = rng.below(len(text) + 1)
    end = start + rng.between(1, 6)
    choice = rng.below(16)
    if choice < 5:
        return text[:start] + rng.choice(_FRAGMENTS) + text[start:]
    if choice < 9:
        return text[:start] + rng.choice(_CHARACTERS) + text[start + rng.below(2) :]
    if choice < 11:
        return text[:start] + text[end:]
    if choice == 11:  # A quote or a bracket seldom leaves a string readable without its partner.
        pair = rng.choice(("''", '""', "``", "{}", "()", "[]"))
        return text[:start] + pair[0] + text[start:end] + pair[1] + text[end:]
    if choice == 12:
        first = rng.below(len(donor) + 1)
        return text[:start] + donor[first : first + rng.between(1, 24)] + text[start:]
    if choice == 13:
        return rng.choice(_JOININGS).around(text, rng.choice(_LINES))
    if choice == 14:
        return rng.choice(rng.choice((PREFIXES, WRITES))).around(text, rng.choice(_LINES))
    return text
