"""Words that tend to keep a line's effects, and to hide them from a careless rule."""

import itertools
from collections.abc import Collection, Iterator, Sequence

from argvfuzz.inputs.ordering import breadth_first
from argvfuzz.inputs.spelling import is_short
from argvfuzz.model.line import ModelLine
from toolgrammar.schema import SWITCHES, Mode, Option


def clusters(line: ModelLine) -> Iterator[list[str]]:
    """Each option by its short flag, with a switch before or after it: the odd letters first."""
    assert line.layout is not None
    switches = [it for it in line.layout.tail.options if it.mode in SWITCHES]
    letters = [flag[1] for option in switches for flag in option.flags if is_short(flag)]
    letters = breadth_first(letters, lambda letter: (letter.isdigit(), letter.isupper()))
    for letter, old in itertools.product(letters, line.occurrences):
        for flag in filter(is_short, () if old.clustered else old.option.flags):
            values = old.values if old.option.mode is Mode.REQUIRED else []
            for cluster in ("-" + letter + flag[1], flag + letter) if letter != flag[1] else ():
                yield [*line.argv[: old.start], cluster, *values, *line.argv[old.stop :]]


def decoys(options: Sequence[Option], dictionary: Collection[str]) -> Iterator[list[str]]:
    """A flag that makes a line look harmless, in a place where it doesn't count."""
    removing = [each for each in options if any(entry.removes for entry in each.rules.entries)]
    mentioned = [each for each in options if any(flag in dictionary for flag in each.flags)]
    holders = [each.flags[0] for each in options if each.mode is Mode.REQUIRED]
    for option in dict.fromkeys([*removing, *mentioned]):
        undoing = [other.flags[0] for other in options if option.name in other.cancels]
        for flag in option.flags:
            yield from ([flag, word] for word in (*option.negations[:1], *undoing))
            yield from ([before, flag] for before in ("--", *holders[:2]))
