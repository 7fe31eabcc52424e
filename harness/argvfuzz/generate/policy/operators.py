"""Operators that tend to keep a line's effects, and to hide them from a careless rule."""

import itertools
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from argvfuzz.generate.policy.sweeps import breadth_first
from argvfuzz.inputs.spelling import is_short
from argvfuzz.model.line import Line
from argvfuzz.model.model import Model
from argvfuzz.model.respelling import respelling, respellings
from argvfuzz.model.scope import Layout
from argvfuzz.mutation.argv.mutator import Mutator
from argvfuzz.rng import Rng
from argvfuzz.syntax.grammar.vocabulary import schema_vocabulary
from argvfuzz.syntax.policy.sensible import missing_slots, usual_value, with_operand
from argvfuzz.syntax.policy.wrapping import read
from toolgrammar.schema import SWITCHES, Inner, Mode, Option

_MOST_CLUSTERS = 60
_INVALID_RATE = 0.15  # Only a modeled line tells anything about a policy.


def policy_mutator(model: Model, rng: Rng, dictionary: list[str]) -> Mutator:
    """`dictionary` holds the words that the policy's source mentions."""
    vocabulary = schema_vocabulary(model.schema)
    vocabulary = replace(vocabulary, constants=tuple(dictionary), invalid_rate=_INVALID_RATE)
    decoys = cache(lambda layout: list(_decoys(layout.tail.options, set(dictionary))))
    operators: list[Callable[[Model, Mutator, list[str]], None]] = [_respell] * 4
    operators += [_cluster, partial(_add_decoy, decoys), _add_dictionary_word]
    return Mutator(vocabulary, rng, operators=[partial(it, model) for it in operators])


def neighbours(model: Model, line: Line, dictionary: Collection[str]) -> list[list[str]]:
    """Lines that are one step from a plain one: each kind of step once, before any comes again."""
    assert line.layout is not None
    head, tail, flags = line.argv[: line.tail], line.argv[line.tail :], line.layout.tail.options
    steps = [("cluster", it) for it in _clusters(line)]
    steps += [(rewrite.name, it.argv) for rewrite, it in respellings(model, line)]
    steps += [("decoy", head + it + tail) for it in _decoys(flags, dictionary)]
    steps += [("late decoy", head + tail + it) for it in _decoys(flags, dictionary)]
    leading = model.leading.options if line.command_words else []
    steps += [("global", it + line.argv) for it in _uses(model, line, leading, dictionary)]
    steps += [("company", head + it + tail) for it in _uses(model, line, flags, dictionary)]
    for slot in missing_slots(model, line, needed=False)[:1]:
        value = usual_value(model, line.layout, slot)
        steps += [("operand", argv) for argv in with_operand(line, value)]
    return [argv for _, argv in breadth_first(steps, lambda step: step[0])]


def _clusters(line: Line) -> Iterator[list[str]]:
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


def _decoys(options: Sequence[Option], dictionary: Collection[str]) -> Iterator[list[str]]:
    """A flag that makes a line look harmless, in a place where it doesn't count."""
    removing = [each for each in options if any(entry.removes for entry in each.rules.entries)]
    mentioned = [each for each in options if any(flag in dictionary for flag in each.flags)]
    holders = [each.flags[0] for each in options if each.mode is Mode.REQUIRED]
    for option in dict.fromkeys([*removing, *mentioned]):
        undoing = [other.flags[0] for other in options if option.name in other.cancels]
        for flag in option.flags:
            yield from ([flag, word] for word in (*option.negations[:1], *undoing))
            yield from ([before, flag] for before in ("--", *holders[:2]))


def _uses(
    model: Model, line: Line, options: Sequence[Option], dictionary: Collection[str]
) -> Iterator[list[str]]:
    """The words of each option, those that the policy mentions first."""
    assert line.layout is not None
    for option in sorted(options, key=lambda it: not any(f in dictionary for f in it.flags)):
        flag = next((it for it in option.flags if it in dictionary), option.flags[0])
        if option.mode is Mode.REQUIRED and option.command is Inner.NONE:
            yield [flag, *[usual_value(model, line.layout, option)] * option.arity]
        elif option.mode is not Mode.UNTIL:
            yield [flag]


def _respell(model: Model, mutator: Mutator, words: list[str]) -> None:
    found = respelling(model, read(model, words), mutator.rng.below(1 << 20))
    if found is not None:
        words[:] = found[1].argv


def _cluster(model: Model, mutator: Mutator, words: list[str]) -> None:
    line = read(model, words)
    clusters = list(itertools.islice(_clusters(line), _MOST_CLUSTERS)) if line.layout else []
    if clusters:
        words[:] = mutator.rng.choice(clusters)


def _add_decoy(
    decoys: Callable[[Layout], list[list[str]]], model: Model, mutator: Mutator, words: list[str]
) -> None:
    layout = read(model, words).layout
    if layout and decoys(layout):
        at = mutator.gap(words)
        words[at:at] = mutator.rng.choice(decoys(layout))


def _add_dictionary_word(model: Model, mutator: Mutator, words: list[str]) -> None:
    if mutator.vocabulary.constants:
        words.insert(mutator.gap(words), mutator.rng.choice(mutator.vocabulary.constants))
