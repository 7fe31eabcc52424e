"""What the mutator knows of a target's command lines, whether from a grammar or from a program."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

from argvfuzz.inputs.input import Input
from argvfuzz.rng import Rng


class Takes(Enum):
    """How an option gets its values."""

    NOTHING = "nothing"
    VALUE = "value"  # `count` values, the first of which may be attached
    ATTACHED = "attached"  # an attached value, or none
    MAYBE_NEXT = "maybe-next"  # an attached value, the next word, or none
    MANY = "many"  # one attached value, or a run of words
    UNTIL = "until"  # words up to a terminator


@dataclass(frozen=True)
class Values:
    """Words for one place in a line. A word that is listed twice is drawn twice as often."""

    usual: tuple[str, ...] = ()  # These get past the parser. If empty, any word does.
    edge: tuple[str, ...] = ()  # Near misses, and the extremes of the value's type.
    command: bool = False  # The words in this place form a command line of `Vocabulary.inner`.
    closed: bool = False  # Few words but the usual ones get past the parser.


@dataclass(frozen=True)
class Option:
    flags: tuple[str, ...]
    takes: Takes = Takes.NOTHING
    values: Values = Values()
    count: int = 1
    terminators: tuple[tuple[str, ...], ...] = ()
    negations: tuple[str, ...] = ()
    required: bool = False
    numeric: bool = False  # Also written as a dash and digits.
    weight: int = 1
    once: bool = False  # A second occurrence may be refused.
    masks: bool = False  # It takes effects away, and so hides what other options do.


@dataclass(frozen=True)
class Operand:
    values: Values = Values()
    least: int = 1
    most: int | None = 1  # None: no limit.
    late: bool = False  # Stands after `--`.
    prefix: str = ""  # Begins each word, as + does a toolchain.


@dataclass(frozen=True)
class Level:
    """One stretch of a line: command words, then the options and operands that belong to them."""

    spellings: tuple[tuple[str, ...], ...] = ((),)
    options: tuple[Option, ...] = ()
    operands: tuple[Operand, ...] = ()
    options_first: bool = False
    abbreviations: bool = False


@dataclass(frozen=True)
class CommandPath:
    """One kind of line, from the program's own level down to its last subcommand's."""

    levels: tuple[Level, ...]
    weight: int = 1


@dataclass(frozen=True)
class InnerProgram:
    """A program that a wrapper may start."""

    load: Callable[[], "Vocabulary | None"]
    cost: int = 0  # How many inner commands are written before it is loaded.


@dataclass(frozen=True)
class Vocabulary:
    program: str
    commands: tuple[CommandPath, ...]
    words: tuple[str, ...] = ()  # Any other words that mean something to the target.
    seeds: tuple[tuple[str, ...], ...] = ()  # Lines to start from, without the program name.
    inner: tuple[InnerProgram, ...] = ()  # A wrapper's, at any depth.
    single_dash: bool = False  # A word with one dash is one flag, never a cluster.
    dashless: bool = False  # The first word may be a cluster without its dash.
    # The share of choices that aim at the parser (odd words, broken forms). The rest aim past it.
    invalid_rate: float = 0.25
    # The share of fresh lines that follow a strategy. They cost more, and each tries more.
    strategy_rate: float = 0.06
    constants: tuple[str, ...] = ()  # Text in the target's code, which may be part of a word.
    limits: tuple[int, ...] = ()  # Numbers in its code, which may bound a count or a length.
    # For inputs that are no argvs: makes a mutant of a parent, with parts of a donor.
    mutate: Callable[[Input, Input, Rng], Input] | None = None
