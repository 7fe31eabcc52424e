"""Operators that tend to keep a line's effects, and to hide them from a careless rule."""

from dataclasses import replace
from functools import partial

from argvfuzz.generate.grammar.vocabulary import schema_vocabulary
from argvfuzz.generate.mutator import Mutator
from argvfuzz.inputs.spelling import is_short, spell
from argvfuzz.model.model import Model
from argvfuzz.model.respelling import respelling
from argvfuzz.rng import Rng
from toolgrammar.schema import Mode

_INVALID_RATE = 0.15  # Only a modeled line tells anything about a policy.


def policy_mutator(model: Model, rng: Rng, dictionary: list[str]) -> Mutator:
    """`dictionary` holds the words that the policy's source mentions."""
    vocabulary = schema_vocabulary(model.schema)
    vocabulary = replace(vocabulary, constants=tuple(dictionary), invalid_rate=_INVALID_RATE)
    return Mutator(vocabulary, rng, operators=[partial(it, model) for it in _OPERATORS])


def _respell(model: Model, mutator: Mutator, words: list[str]) -> None:
    found = respelling(model, model.read(words), mutator.rng.below(1 << 20))
    if found is not None:
        words[:] = found[1].argv


def _cluster(model: Model, mutator: Mutator, words: list[str]) -> None:
    """An option by its short flag, with a switch's letter before or after it."""
    rng, letters = mutator.rng, mutator.route.own.switches
    lone = [each for each in model.read(words).occurrences if not each.clustered]
    shorts = [(each, flag) for each in lone for flag in each.option.flags if is_short(flag)]
    if shorts and letters:
        (old, flag), letter = rng.choice(shorts), rng.choice(letters)
        cluster = rng.choice(("-" + letter + flag[1], flag + letter))
        values = old.values if old.option.mode is Mode.REQUIRED else []
        words[old.start : old.stop] = spell(cluster, values, False)


def _add_decoy(model: Model, mutator: Mutator, words: list[str]) -> None:
    """A flag that makes a line look harmless, in a place where it doesn't count."""
    rng, layout = mutator.rng, model.read(words).layout
    options = layout.tail.options if layout else []
    dictionary = set(mutator.vocabulary.constants)
    removing = [each for each in options if any(entry.removes for entry in each.rules.entries)]
    mentioned = [each for each in options if not dictionary.isdisjoint(each.flags)]
    soothing = rng.choice((removing or mentioned, mentioned or removing))
    if not soothing:
        return
    option = rng.choice(soothing)
    flag = rng.choice(option.flags)
    undoing = [other.flags[0] for other in options if option.name in other.cancels]
    holders = [other.flags[0] for other in options if other.mode is Mode.REQUIRED]
    disguises = [["--", flag], *([flag, word] for word in (*option.negations[:1], *undoing))]
    disguises += [[rng.choice(holders), flag]] if holders else []
    at = mutator.gap(words)
    words[at:at] = rng.choice(disguises)


def _add_dictionary_word(model: Model, mutator: Mutator, words: list[str]) -> None:
    if mutator.vocabulary.constants:
        words.insert(mutator.gap(words), mutator.rng.choice(mutator.vocabulary.constants))


_OPERATORS = (_respell, _respell, _respell, _respell, _cluster, _add_decoy, _add_dictionary_word)
