"""Writes fresh command lines, and pieces of them, from a vocabulary."""

from typing import Final

from argvfuzz.argv.awkward import AWKWARD_CHARACTERS, AWKWARD_WORDS, LOOK_ALIKES, PLAIN_WORDS
from argvfuzz.argv.vocabulary import Command, Level, Operand, Option, Takes, Values, Vocabulary
from argvfuzz.rng import Rng

_DEEPEST_COMMAND: Final = 10
_MOST_TURNS: Final = 40


class Stretch:
    """A level with its options laid out for drawing."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self.options = [option for option in level.options for _ in range(option.weight)]
        self.required = [option for option in level.options if option.required]
        self.by_flag = {flag: option for option in level.options for flag in option.flags}
        self.letters = [
            flag[1]
            for option in level.options
            if option.takes is Takes.NOTHING or option.takes is Takes.MAYBE_NEXT
            for flag in option.flags + option.negations
            if is_short(flag)
        ]


class Route:
    """A command as the stretches that a line passes through."""

    def __init__(self, command: Command, known: dict[int, Stretch]) -> None:
        self.weight = command.weight
        self.stretches: list[Stretch] = []
        for level in command.levels:
            if id(level) not in known:
                known[id(level)] = Stretch(level)
            self.stretches.append(known[id(level)])


def is_short(flag: str) -> bool:
    return len(flag) == 2 and flag.startswith("-") and flag != "--"


class Writer:
    def __init__(self, vocabulary: Vocabulary, rng: Rng) -> None:
        self.vocabulary = vocabulary
        self.rng = rng
        known: dict[int, Stretch] = {}
        commands = vocabulary.commands or (Command((Level(operands=(Operand(least=0, most=None),)),)),)
        self.routes = [Route(command, known) for command in commands]
        self.draws = [route for route in self.routes for _ in range(max(1, _share(route)))]
        self.flags = [flag for stretch in known.values() for flag in stretch.by_flag]
        self.command_words = [
            word
            for stretch in known.values()
            for spelling in stretch.level.spellings
            for word in spelling
        ]
        self.inner: list[Writer] = []
        self.depth = 0
        # Drawn anew for each line: a deep fault needs the rest of its line to be in order.
        self.mischief = vocabulary.mischief

    def set_mood(self) -> None:
        self.mischief = self.vocabulary.mischief * 2 * self.rng.random() ** 2

    def line(self) -> list[str]:
        self.set_mood()
        stretches = self.draws[self.rng.below(len(self.draws))].stretches
        words: list[str] = []
        for stretch in stretches:
            self._stretch(stretch, stretch is stretches[-1], words)
        if self.vocabulary.dashless and words and self.rng.chance(0.4):
            return self._dashless(stretches[-1]) + words
        return words

    def option(self, option: Option) -> list[str]:
        """One occurrence of the option, in any of its forms."""
        rng = self.rng
        if option.negations and rng.chance(0.15):
            return [rng.choice(option.negations)]
        if option.numeric and rng.chance(0.3):
            return [f"-{rng.below(1000 if rng.chance(0.5) else 10)}"]
        flag = rng.choice(option.flags)
        takes = option.takes
        if rng.chance(self.mischief * 0.2):
            return [rng.choice((flag, flag + "=", flag + "=" + self.value(option.values)))]
        if takes is Takes.NOTHING:
            return [flag]
        if takes is Takes.UNTIL:
            ending = rng.choice(option.terminators) if option.terminators else ()
            return [flag, *self._values(option.values, self._turns(1)), *ending]
        if (takes is Takes.ATTACHED or takes is Takes.MAYBE_NEXT) and rng.chance(0.35):
            return [flag]
        if takes is Takes.ATTACHED or (rng.chance(0.45) and not self.vocabulary.single_dash):
            glue = "" if is_short(flag) and not rng.chance(0.05) else "="
            words = [flag + glue + self.value(option.values)]
            return words + self._values(option.values, option.count - 1)
        count = self._turns(1) if takes is Takes.MANY else option.count
        return [flag, *self._values(option.values, count)]

    def option_of(self, stretch: Stretch, option: Option) -> list[str]:
        """An occurrence that may also be abbreviated, or end a cluster of the level's letters."""
        words = self.option(option)
        head = words[0]
        rng = self.rng
        if head.startswith("--"):
            if rng.chance(0.2 if stretch.level.abbreviations else self.mischief * 0.1):
                flag, equals, value = head.partition("=")
                words[0] = flag[: rng.between(3, max(3, len(flag) - 1))] + equals + value
        elif stretch.letters and not self.vocabulary.single_dash and rng.chance(0.35):
            words[0] = "-" + self._letters(stretch) + head[1:]
        return words

    def value(self, values: Values) -> str:
        rng = self.rng
        if rng.chance(self.mischief):
            return self.odd_word() if rng.chance(0.7) else self.bent(self._usual(values))
        if values.edge and rng.chance(0.35):
            return rng.choice(values.edge)
        return self._usual(values)

    def odd_word(self) -> str:
        """A word that is out of place anywhere: awkward, or meant for somewhere else."""
        rng = self.rng
        kind = rng.below(10)
        if kind == 0 and self.flags:
            return rng.choice(self.flags)
        if kind == 1 and self.command_words:
            return rng.choice(self.command_words)
        if kind < 4 and self.vocabulary.words:
            return rng.choice(self.vocabulary.words)
        return rng.choice(AWKWARD_WORDS)

    def bent(self, word: str) -> str:
        """A near miss of the word."""
        rng = self.rng
        at = rng.below(len(word) + 1)
        before, char, after = word[:at], word[at : at + 1], word[at + 1 :]
        kind = rng.below(10)
        if kind == 0:
            return word.upper() if rng.chance(0.7) else word.lower()
        if kind == 1:
            return before + char.swapcase() + after
        if kind == 2:
            return before + LOOK_ALIKES.get(char, char + char) + after
        if kind == 3:
            return before + after
        if kind == 4:
            return before if rng.chance(0.5) else char + after
        if kind == 5:
            return word * rng.between(2, 3)
        extra: str = rng.choice(AWKWARD_CHARACTERS)
        if kind == 6:
            return extra + word
        return word + extra if kind == 7 else before + extra + char + after

    def _usual(self, values: Values) -> str:
        return self.rng.choice(values.usual or PLAIN_WORDS)

    def _values(self, values: Values, count: int) -> list[str]:
        if values.command and count > 0 and self.inner and self.depth < _DEEPEST_COMMAND:
            writer = self.inner[self.rng.below(len(self.inner))]
            depth = writer.depth
            writer.depth = self.depth + 1
            words = [writer.vocabulary.program, *writer.line()]
            writer.depth = depth
            return words
        return [self.value(values) for _ in range(count)]

    def _turns(self, least: int) -> int:
        """How often to do something: mostly once or twice, now and then many times."""
        rng = self.rng
        if rng.chance(0.04):
            return least + rng.below(12 if rng.chance(0.8) else _MOST_TURNS)
        return least + int(4 * rng.random() ** 2)

    def _letters(self, stretch: Stretch) -> str:
        letters = stretch.letters
        return "".join([letters[self.rng.below(len(letters))] for _ in range(self._turns(1))])

    def _dashless(self, stretch: Stretch) -> list[str]:
        letters = self._letters(stretch) if stretch.letters else ""
        values: list[str] = []
        for _ in range(self.rng.below(12) if stretch.options else 0):
            option = stretch.options[self.rng.below(len(stretch.options))]
            if option.takes is Takes.VALUE and is_short(option.flags[0]):
                letters += option.flags[0][1]
                values += self._values(option.values, option.count)
        return [letters, *values] if letters else []

    def _stretch(self, stretch: Stretch, last: bool, words: list[str]) -> None:
        rng = self.rng
        level = stretch.level
        words.extend(rng.choice(level.spellings))
        options = self._options(stretch, self._turns(0) if last or rng.chance(0.25) else 0)
        early: list[str] = []
        late: list[str] = []
        ordered = level.options_first
        for operand in level.operands:
            (late if operand.late else early).extend(self._operand(operand))
            ordered = ordered or operand.values.command
        if not last and not level.spellings[0] and early and early[0].startswith("+"):
            words.append(early.pop(0))  # A toolchain selector comes before all else.
        if last and not late and rng.chance(0.08):
            cut = rng.below(len(early) + 1)
            early, late = early[:cut], ["--", *early[cut:]]
        elif late:
            late.insert(0, "--")
        placed = 0
        for occurrence in options:
            if placed < len(early) and not ordered and rng.chance(0.3):
                stop = rng.between(placed + 1, len(early))
                words.extend(early[placed:stop])
                placed = stop
            words.extend(occurrence)
        words.extend(early[placed:])
        words.extend(late)

    def _options(self, stretch: Stretch, count: int) -> list[list[str]]:
        rng = self.rng
        chosen = [option for option in stretch.required if not rng.chance(self.mischief * 0.1)]
        for _ in range(count if stretch.options else 0):
            pool = chosen if chosen and rng.chance(0.12) else stretch.options
            chosen.insert(rng.below(len(chosen) + 1), pool[rng.below(len(pool))])
        return [self.option_of(stretch, option) for option in chosen]

    def _operand(self, operand: Operand) -> list[str]:
        most = operand.most
        if most is None:
            count = self._turns(operand.least)
        else:
            count = self.rng.between(operand.least, most)
        if operand.values.command and self.rng.chance(0.9):
            count = 1
        if self.rng.chance(self.mischief * 0.1):
            count += self.rng.between(-1, 1)
        return self._values(operand.values, count)


def _share(route: Route) -> int:
    """A command with more options needs more lines, though not in proportion."""
    return route.weight * int((len(route.stretches[-1].by_flag) + 1) ** 0.5)


def writer_for(vocabulary: Vocabulary, rng: Rng) -> Writer:
    """A writer whose wrapped commands are written by writers of their own."""
    writer = Writer(vocabulary, rng)
    inner = [Writer(other, rng) for other in vocabulary.inner]
    draws = [other for other in inner for _ in range(min(8, 1 + len(other.draws) // 20))]
    for each in [writer, *inner]:
        each.inner = draws
    return writer
