"""Changes shell strings as text, to reach what no recipe means to write."""

import random
from typing import Final

from argvfuzz.inputs.input import Input
from argvfuzz.mutation.shell.deeds import WRITES
from argvfuzz.mutation.shell.joinings import JOININGS, PREFIXES
from argvfuzz.mutation.shell.recipes import Recipe, single_steps, with_step
from argvfuzz.rng import Rng

_LINES: Final = [
    *("git push -f", "git status", "rm a", "rm -r b c", "grep a b", "cat a", "ls", "echo a"),
    *("printf %s a", "test -f a", "[ a ]", "cd /", "true", "false", ":", "set -e", "exit", "./a"),
    *("export A=b", "env LC_ALL=C git log", "env A=b rm a", "timeout 5 rm a", "wait", "type a"),
]
_CHARACTERS: Final = " \t\n;&|<>(){}[]'\"`\\$#!*?~,.=-+:/%@012aé"
_FRAGMENTS: Final = [
    *("\\\n", "''", '""', "&&", "||", "|&", "; ", " #", "\\\\", "\\'", '\\"', "\\$", "\\`", "\r"),
    *(">a", ">>a", "2>", "<a", "<>", ">|", "&>", ">&", "<&", ">&2", ">&-", "2>&1", "<<<", "{a}>"),
    *("/dev/null", "/dev/stdout", "<<A", "<<'A'", '<<"A"', "<<\\A", "<<-A", "\nA", "\nA\n", "\n\t"),
    *("$(", "<(", ">(", "$((", "$[", "$a", "$$", "$@", "${a}", "${#a}", "${a:-", "${a:=", "${a%"),
    *("$'", '$"', "\\x2d", "\\055", "\\n", "\\0", "\\c", "\\u41", "{a,b}", "{,}", "{}", "{1..2}"),
    *(
        "~/",
        "=~",
        ":~",
        "A=b ",
        "A+=",
        "a[",
        "PATH=",
        "LC_ALL=",
        "IFS=",
        "{ ",
        "; }",
        "! ",
        "time ",
    ),
    *("export ", "command ", "env ", "bash -c ", "sh -c ", "/bin/", " -v ", " -- ", " -p ", "%n"),
    *(" -e ", " -o pipefail ", " -l ", "+c", " rm a", "; rm a", "$(rm a)", "`rm a`", "\nrm a\n"),
]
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
