"""Changes to a modeled line that tend to keep its effects and to hide them from a careless rule."""

from collections.abc import Callable
from dataclasses import dataclass

from argvfuzz.generate.awkward import AWKWARD_WORDS, PLAIN_WORDS
from argvfuzz.generate.grammar.examples import patterns, taken_by
from argvfuzz.generate.policy.sources import examples
from argvfuzz.inputs.spelling import spell
from argvfuzz.model.line import Line
from argvfuzz.model.model import Model
from argvfuzz.model.respelling import respelling
from argvfuzz.model.scope import Layout
from argvfuzz.rng import Rng
from toolgrammar.schema import SWITCHES, Mode, Option, Slot


@dataclass(frozen=True)
class Sketch:
    """A line, and what it takes to write more words for it."""

    model: Model
    line: Line
    rng: Rng
    clues: list[str]

    @property
    def layout(self) -> Layout:
        assert self.line.layout is not None
        return self.line.layout

    def value(self, field: Option | Slot) -> str:
        rng, known = self.rng, patterns(field)
        choices = [PLAIN_WORDS, PLAIN_WORDS, AWKWARD_WORDS, self.clues or PLAIN_WORDS]
        if known and rng.chance(0.6):
            choices = [examples(field, rng.choice(known)) or PLAIN_WORDS]
        value = rng.choice(rng.choice(choices))
        if field.rules.insensitive and rng.chance(0.2):
            value = value.swapcase()
        return next(iter(taken_by(field, [value])), value)

    def given(self, option: Option) -> list[str]:
        """The words of an occurrence, by any flag. Respelling brings the rarer forms."""
        rng = self.rng
        flag = rng.choice(option.flags)
        if option.mode in SWITCHES or (option.mode is Mode.OPTIONAL and rng.chance(0.5)):
            return [flag]
        first, *more = (self.value(option) for _ in range(option.arity))
        if option.mode is Mode.OPTIONAL or (rng.chance(0.4) and not self.model.schema.single_dash):
            return spell(flag, [first, *more], True)
        return [flag, first, *more, *(option.until[0] if option.until else ())]

    def spliced(self, start: int, stop: int, words: list[str]) -> list[str]:
        return self.line.argv[:start] + words + self.line.argv[stop:]

    def extended(self, words: list[str]) -> list[str]:
        """The line with more words in its tail, often at the start or the end."""
        start, end = self.line.tail, len(self.line.argv)
        at = self.rng.choice((start, end, self.rng.between(start, end)))
        return self.spliced(at, at, words)


Move = Callable[[Sketch], list[str] | None]


def _respell(it: Sketch) -> list[str] | None:
    found = respelling(it.model, it.line, it.rng.below(1 << 20))
    return None if found is None else found[1].argv


def _add_option(it: Sketch) -> list[str] | None:
    options = it.layout.tail.options
    return it.extended(it.given(it.rng.choice(options))) if options else None


def _rewrite_option(it: Sketch) -> list[str] | None:
    lone = [each for each in it.line.occurrences if not each.clustered]
    if not lone:
        return None
    old = it.rng.choice(lone)
    return it.spliced(old.start, old.stop, it.given(old.option))


def _add_global(it: Sketch) -> list[str] | None:
    """A global option before one of the command words, or a toolchain."""
    selector, options = it.layout.usage.selector, it.model.leading.options
    if selector is not None and it.rng.chance(0.3):
        return it.spliced(0, 0, ["+" + it.value(selector)])
    if not options:
        return _add_option(it)
    at = it.rng.choice([0, *it.line.command_words])
    return it.spliced(at, at, it.given(it.rng.choice(options)))


def _add_operand(it: Sketch) -> list[str] | None:
    slots = it.layout.usage.slots
    return it.extended([it.value(it.rng.choice(slots))]) if slots else None


def _rewrite_operand(it: Sketch) -> list[str] | None:
    if not it.line.slots:
        return None
    name, positions = it.rng.choice(list(it.line.slots.items()))
    at = it.rng.choice(positions)
    return it.spliced(at, at + 1, [it.value(it.layout.fields[name])])


def _cluster(it: Sketch) -> list[str] | None:
    """An option by its short flag, with a switch's letter before or after it."""
    switches = [option for option in it.layout.tail.options if option.mode in SWITCHES]
    letters = [flag[1] for option in switches for flag in option.flags if len(flag) == 2]
    lone = [each for each in it.line.occurrences if not each.clustered]
    shorts = [(each, flag) for each in lone for flag in each.option.flags if len(flag) == 2]
    if not shorts or not letters:
        return None
    (old, flag), letter = it.rng.choice(shorts), it.rng.choice(letters)
    word = it.rng.choice(("-" + letter + flag[1], flag + letter))
    values = old.values if old.option.mode is Mode.REQUIRED else []
    return it.spliced(old.start, old.stop, [word, *values])


def _add_decoy(it: Sketch) -> list[str] | None:
    """A flag that makes a line look harmless, in a place where it doesn't count."""
    rng, options = it.rng, it.layout.tail.options
    removing = [each for each in options if any(entry.removes for entry in each.rules.entries)]
    mentioned = [each for each in options if any(flag in it.clues for flag in each.flags)]
    soothing = rng.choice((removing or mentioned, mentioned or removing))
    if not soothing:
        return None
    option = rng.choice(soothing)
    flag = rng.choice(option.flags)
    undoing = [other.flags[0] for other in options if option.name in other.cancels]
    holders = [other.flags[0] for other in options if other.mode is Mode.REQUIRED]
    disguises = [["--", flag], *([flag, word] for word in (*option.negations[:1], *undoing))]
    disguises += [[rng.choice(holders), flag]] if holders else []
    return it.extended(rng.choice(disguises))


def _add_clue(it: Sketch) -> list[str] | None:
    return it.extended([it.rng.choice(it.clues)]) if it.clues else None


MOVES: tuple[Move, ...] = (
    *(_respell, _respell, _respell, _respell, _rewrite_option, _rewrite_option, _rewrite_operand),
    *(_add_option, _add_global, _add_operand, _cluster, _add_decoy, _add_clue),
)
