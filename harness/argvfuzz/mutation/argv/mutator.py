"""Changes a command line word by word, with knowledge of its vocabulary."""

from collections.abc import Callable, Sequence
from typing import Final

from argvfuzz.inputs.codec import decode, encode
from argvfuzz.inputs.spelling import is_short
from argvfuzz.mutation.argv.routes import Route, Stretch
from argvfuzz.mutation.argv.vocabulary import Option, Takes, Values, Vocabulary
from argvfuzz.mutation.argv.writer import Writer
from argvfuzz.rng import Rng

ByteMutator = Callable[[bytes, Rng], bytes]
# Changes a line in place. The line has at least one word.
Operator = Callable[["ArgvMutator", list[str]], None]

_FRESH_LINES: Final = 0.3
# Lines grow by insertion and crossover, and a long one is slow and seldom modeled.
_LONG_LINE: Final = 24
_ANY_VALUES: Final = Values()


class ArgvMutator:
    def __init__(
        self,
        vocabulary: Vocabulary,
        rng: Rng,
        byte_mutators: Sequence[ByteMutator] = (),
        operators: Sequence[Operator] = (),
    ) -> None:
        """A target's own `operators` make half of all changes."""
        self.vocabulary = vocabulary
        self.rng = rng
        self.writer = Writer(vocabulary, rng)
        self.byte_mutators = list(byte_mutators)
        self.strategy_rate = vocabulary.strategy_rate
        self.by_last_word: dict[str, list[Route]] = {}
        self.wordless: list[Route] = []
        for route in self.writer.index.routes:
            for spelling in route.own.level.spellings:
                if spelling:
                    self.by_last_word.setdefault(spelling[-1], []).append(route)
                else:
                    self.wordless.append(route)
        invalid = max(1, round(8 * vocabulary.invalid_rate))
        self.operators = _VALID_OPERATORS * 2 + _INVALID_OPERATORS * invalid
        self.added = list(operators)
        # The line under change: its command, and where that command's own words begin.
        self.route = self.writer.index.routes[0]
        self.tail = 0

    def generate(self) -> list[str]:
        return self.writer.line()

    def mutate(self, words: list[str]) -> list[str]:
        """A changed copy of the line, or a fresh line."""
        fresh = _FRESH_LINES + self.strategy_rate / 4 + (0.4 if len(words) > _LONG_LINE else 0.0)
        return self.generate() if self.rng.chance(fresh) else self.change(words)

    def change(self, words: list[str]) -> list[str]:
        """A copy of the line after one operator or a few."""
        rng = self.rng
        words = words.copy() or self.generate() or [self.writer.words.odd()]
        self.writer.draw_rates()
        routes = self._recognise(words)
        self.route = routes[rng.below(len(routes))]
        if len(words) > _LONG_LINE and rng.chance(0.5):
            del words[rng.between(self.tail, len(words)) :]
        while words:
            operators = self.added if self.added and rng.chance(0.5) else self.operators
            operators[rng.below(len(operators))](self, words)
            if rng.chance(0.7):
                break
        return words

    def crossover(self, first: list[str], second: list[str]) -> list[str]:
        """The first line with a run of the second's words, in its tail or in place of its end."""
        rng = self.rng
        if not second or rng.chance(
            self.strategy_rate
        ):  # libFuzzer gives crossover every second input.
            return self.mutate(first)
        self._recognise(second)
        least = self.tail if self.tail < len(second) and rng.chance(0.8) else 0
        start = rng.between(least, len(second) - 1)
        self._recognise(first)
        at = self.gap(first)
        child = first[:at]
        if rng.chance(0.5):
            child.extend(second[start:])
        else:
            child.extend(second[start : start + rng.between(1, 3)])
            child.extend(first[at:])
        return child

    def _recognise(self, words: list[str]) -> list[Route]:
        """Find the line's tail, and the commands that it may be of."""
        routes = self.wordless or self.writer.index.routes
        self.tail = 0
        if not self.by_last_word:
            return routes
        for index, word in enumerate(words):
            found = self.by_last_word.get(word)
            if found is not None:
                routes = found
                self.tail = index + 1
            elif self.tail and not word.startswith("-"):
                break
        return routes

    def gap(self, words: list[str]) -> int:
        """A place between two words: mostly after the command words, often at the very end."""
        rng = self.rng
        if rng.chance(0.25):
            return len(words)
        start = 0 if rng.chance(self.writer.invalid_rate) else min(self.tail, len(words))
        return rng.between(start, len(words))

    def place(self, words: list[str]) -> int:
        """The index of a word: mostly one after the command words."""
        start = self.tail if self.tail < len(words) and self.rng.chance(0.85) else 0
        return self.rng.between(start, len(words) - 1)

    def option_for(self, flag: str) -> Option | None:
        for stretch in reversed(self.route.stretches):
            option = stretch.by_flag.get(flag)
            if option is not None:
                return option
        return None

    def operand_values(self) -> Values:
        operands = self.route.own.level.operands
        return operands[self.rng.below(len(operands))].values if operands else _ANY_VALUES

    def insert_option(self, stretch: Stretch, words: list[str], at: int) -> None:
        if stretch.options:
            option = stretch.options[self.rng.below(len(stretch.options))]
            words[at:at] = self.writer.option_of(stretch, option)


def _add_option(mutator: ArgvMutator, words: list[str]) -> None:
    at = mutator.gap(words) if mutator.rng.chance(0.6) else min(mutator.tail, len(words))
    mutator.insert_option(mutator.route.own, words, at)


def _add_outer_option(mutator: ArgvMutator, words: list[str]) -> None:
    """An option of an outer level: where it belongs, between command words, or in the tail."""
    rng = mutator.rng
    stretches = mutator.route.stretches
    at = rng.below(min(mutator.tail, len(words))) if rng.chance(0.7) else mutator.gap(words)
    mutator.insert_option(stretches[rng.below(len(stretches) - 1)], words, at)


def _add_operand(mutator: ArgvMutator, words: list[str]) -> None:
    words.insert(mutator.gap(words), mutator.writer.words.value(mutator.operand_values()))


def _repeat_option(mutator: ArgvMutator, words: list[str]) -> None:
    """An option that the line already has, in any form and with any value."""
    word = words[mutator.place(words)]
    option = mutator.option_for(word.partition("=")[0]) or mutator.option_for(word[:2])
    if option is None:
        _add_option(mutator, words)
    else:
        at = mutator.gap(words)
        words[at:at] = mutator.writer.option(option)


def _change_value(mutator: ArgvMutator, words: list[str]) -> None:
    at = mutator.place(words)
    flag, equals, _ = words[at].partition("=")
    option = mutator.option_for(flag)
    if option is not None and equals:
        words[at] = flag + "=" + mutator.writer.words.value(option.values)
    elif option is not None:
        taken = option.count if option.takes is Takes.VALUE else 0
        words[at : at + 1 + taken] = mutator.writer.option(option)
    else:
        option = mutator.option_for(words[at - 1]) if at else None
        values = mutator.operand_values() if option is None else option.values
        words[at] = mutator.writer.words.value(values)


def _change_bytes(mutator: ArgvMutator, words: list[str]) -> None:
    """Hand one word, or the value attached to its flag, to a byte mutator."""
    if not mutator.byte_mutators:
        _bend_word(mutator, words)
        return
    rng = mutator.rng
    at = mutator.place(words)
    word = words[at]
    start = word.find("=") + 1 if word.startswith("-") else 0
    change = mutator.byte_mutators[rng.below(len(mutator.byte_mutators))]
    changed = decode(change(encode([word[start:]])[:-1], rng))
    words[at] = word[:start] + "".join(changed)


def _drop_words(mutator: ArgvMutator, words: list[str]) -> None:
    at = mutator.place(words)
    del words[at : at + mutator.rng.between(1, 2)]


def _move_word(mutator: ArgvMutator, words: list[str]) -> None:
    word = words.pop(mutator.place(words))
    words.insert(mutator.gap(words), word)


def _copy_words(mutator: ArgvMutator, words: list[str]) -> None:
    start = mutator.place(words)
    at = mutator.gap(words)
    words[at:at] = words[start : start + mutator.rng.between(1, 2)]


def _join_words(mutator: ArgvMutator, words: list[str]) -> None:
    """Attach a value to its flag, or one cluster to another."""
    at = mutator.place(words)
    if at + 1 < len(words):
        first, second = words[at], words.pop(at + 1)
        if first.startswith("--") or not first.startswith("-") or mutator.rng.chance(0.1):
            words[at] = first + "=" + second
        else:
            words[at] = first + second.removeprefix("-")


def _split_word(mutator: ArgvMutator, words: list[str]) -> None:
    at = mutator.place(words)
    word = words[at]
    flag, equals, value = word.partition("=")
    if equals:
        words[at : at + 1] = [flag, value]
    elif len(word) > 2:
        cut = mutator.rng.between(2, len(word) - 1)
        dash = "-" if is_short(word[:2]) and mutator.rng.chance(0.6) else ""
        words[at : at + 1] = [word[:cut], dash + word[cut:]]


def _add_separator(mutator: ArgvMutator, words: list[str]) -> None:
    words.insert(mutator.gap(words), "--")


def _add_odd_word(mutator: ArgvMutator, words: list[str]) -> None:
    at = mutator.rng.between(0, len(words))
    words[at : at + mutator.rng.below(2)] = [mutator.writer.words.odd()]


def _bend_word(mutator: ArgvMutator, words: list[str]) -> None:
    at = mutator.rng.below(len(words))
    words[at] = mutator.writer.words.bent(words[at])


def _add_foreign_option(mutator: ArgvMutator, words: list[str]) -> None:
    route = mutator.writer.index.draw(mutator.rng).route
    mutator.insert_option(route.own, words, mutator.rng.between(0, len(words)))


def _add_foreign_opening(mutator: ArgvMutator, words: list[str]) -> None:
    """A toolchain or global options, whether or not this command takes them."""
    words[:0] = mutator.writer.opening()


def _cut_short(mutator: ArgvMutator, words: list[str]) -> None:
    del words[mutator.place(words) :]


# These tend to leave a line that the parser accepts.
_VALID_OPERATORS: Final[list[Operator]] = [
    _add_option,
    _add_option,
    _add_option,
    _add_outer_option,
    _add_operand,
    _repeat_option,
    _change_value,
    _change_value,
    _change_value,
    _change_bytes,
    _drop_words,
    _drop_words,
]
_INVALID_OPERATORS: Final[list[Operator]] = [
    _move_word,
    _copy_words,
    _join_words,
    _split_word,
    _add_separator,
    _add_odd_word,
    _bend_word,
    _bend_word,
    _add_foreign_option,
    _add_foreign_opening,
    _cut_short,
]
