"""Writes fresh command lines, and pieces of them, from a vocabulary."""

from typing import Final

from argvfuzz.inputs.spelling import is_short, spell
from argvfuzz.mutation.argv.outline import Outline, Outliner
from argvfuzz.mutation.argv.routes import Route, Stretch, VocabularyIndex
from argvfuzz.mutation.argv.strategies import by_strategy
from argvfuzz.mutation.argv.vocabulary import Operand, Option, Takes, Values, Vocabulary
from argvfuzz.mutation.argv.words import WordSource
from argvfuzz.mutation.argv.wrapped import InnerWriters
from argvfuzz.rng import Rng

_DEEPEST_COMMAND: Final = 10
_MOST_TURNS: Final = 40
# A wrapper's faults are at the edges of its command. The rest is for that program's own run.
_BRIEF_COMMANDS: Final = 0.7


class Writer:
    def __init__(self, vocabulary: Vocabulary, rng: Rng) -> None:
        self.vocabulary = vocabulary
        self.rng = rng
        self.index = VocabularyIndex(vocabulary)
        self.words = WordSource(vocabulary, self.index, rng)
        self.outliner: Outliner | None = None
        self.inner = InnerWriters(vocabulary.inner, lambda inner: Writer(inner, rng))
        self.depth = 0
        self.invalid_rate = vocabulary.invalid_rate  # How often a form is broken, in this line.
        self.given: set[str] = set()  # The options of a valid line that must not come again.

    def draw_rates(self) -> None:
        """Decide how far the next line strays from what the parser accepts."""
        self.invalid_rate = self.vocabulary.invalid_rate * 2 * self.rng.small()
        self.words.odd_rate = self.invalid_rate
        self.words.valid = False
        self.words.palette = []

    def line(self) -> list[str]:
        outline = self._outline()
        words: list[str] = []
        for stretch in outline.route.stretches:
            self._stretch(outline, stretch, words)
        if self.vocabulary.dashless and words and self.rng.chance(0.4):
            return self._dashless(outline.route.own) + words
        return words

    def brief_line(self) -> list[str]:
        """A command with what it requires, and at most one more option."""
        self.draw_rates()
        rng, stretch = self.rng, self.index.draw(self.rng).stretch
        words = list(rng.choice(stretch.level.spellings))
        for occurrence in self._options(stretch, rng.below(2), []):
            words += occurrence
        for operand in stretch.level.operands:
            words += self._values(operand.values, 1 if operand.values.command else operand.least)
        return words

    def opening(self) -> list[str]:
        """What may stand before the words of some command."""
        outline = Outline(self.index.draw(self.rng))
        words: list[str] = []
        for stretch in outline.route.stretches[:-1]:
            words += self._operands(outline, stretch)[0]
            for occurrence in self._options(stretch, self.rng.below(3), []):
                words += occurrence
        return words

    def option(self, option: Option) -> list[str]:
        """One occurrence of the option, in any of its forms."""
        rng = self.rng
        if option.negations and rng.chance(0.07 if self.words.valid else 0.15):
            return [rng.choice(option.negations)]
        if option.numeric and rng.chance(0.3):
            return [f"-{rng.below(1000 if rng.chance(0.5) else 10)}"]
        flag: str = rng.choice(option.flags)
        takes = option.takes
        if rng.chance(self.invalid_rate * 0.2):
            return [rng.choice((flag, flag + "=", flag + "=" + self.words.value(option.values)))]
        bare = (takes is Takes.ATTACHED or takes is Takes.MAYBE_NEXT) and rng.chance(0.35)
        if bare or takes is Takes.NOTHING:
            return [flag]
        count = self._turns(1) if takes is Takes.MANY or takes is Takes.UNTIL else option.count
        return self._spelled(option, flag, self._values(option.values, count))

    def option_of(self, stretch: Stretch, option: Option) -> list[str]:
        """An occurrence that may also be abbreviated, or end a cluster of the level's letters."""
        words = self.option(option)
        head = words[0]
        rng = self.rng
        letters = stretch.switches if self.words.valid else stretch.letters
        if head.startswith("--"):
            if rng.chance(0.2 if stretch.level.abbreviations else self.invalid_rate * 0.1):
                flag, equals, value = head.partition("=")
                words[0] = flag[: rng.between(3, max(3, len(flag) - 1))] + equals + value
        elif letters and not self.vocabulary.single_dash and rng.chance(0.35):
            words[0] = "-" + self._letters(letters) + head[1:]
        return words

    def _outline(self) -> Outline:
        self.draw_rates()
        if not self.rng.chance(self.vocabulary.strategy_rate):
            return Outline(self.index.draw(self.rng))
        self.invalid_rate = 0.0
        self.outliner = self.outliner or Outliner(self.index, self.words)
        outline = by_strategy(self.outliner)
        self.given.clear()
        if outline.focus.option is not None:
            self._is_welcome(outline.focus.option)
        return outline

    def _spelled(self, option: Option, flag: str, values: list[str]) -> list[str]:
        """The flag with its values, the first attached or not."""
        rng, takes = self.rng, option.takes
        if takes is Takes.UNTIL:
            return [flag, *values, *(rng.choice(option.terminators) if option.terminators else ())]
        if takes is Takes.NOTHING or not values:
            return [flag]
        first, short = values[0], is_short(flag)
        attached = rng.chance(0.45) and not self.vocabulary.single_dash
        if self.words.valid:
            if takes is not Takes.VALUE and _is_dashed(first):
                attached = True
            elif len(values) > option.count or (short and _cannot_follow_letter(option, first)):
                attached = False
        if not attached and takes is not Takes.ATTACHED:
            return spell(flag, values, False)
        equals = short and rng.chance(self.invalid_rate * 0.3)
        return spell(flag, values[: option.count], True, equals)

    def _values(self, values: Values, count: int) -> list[str]:
        wraps = values.command and count > 0 and self.depth < _DEEPEST_COMMAND
        writer = self.inner.draw(self.rng) if wraps else None
        if writer is not None:
            depth = writer.depth
            writer.depth = self.depth + 1
            words = writer.brief_line() if self.rng.chance(_BRIEF_COMMANDS) else writer.line()
            words.insert(0, writer.vocabulary.program)
            writer.depth = depth
            return words
        return [self.words.value(values) for _ in range(count)]

    def _turns(self, least: int) -> int:
        """How often to do something: mostly once or twice, now and then many times."""
        rng = self.rng
        if rng.chance(0.04):
            return least + rng.below(12 if rng.chance(0.8) else _MOST_TURNS)
        return least + int(4 * rng.small())

    def _letters(self, letters: list[str]) -> str:
        return self.words.letters(letters, self._turns(1))

    def _dashless(self, stretch: Stretch) -> list[str]:
        letters = self._letters(stretch.letters) if stretch.letters else ""
        values: list[str] = []
        for _ in range(self.rng.below(12) if stretch.options else 0):
            option = stretch.options[self.rng.below(len(stretch.options))]
            if option.takes is Takes.VALUE and is_short(option.flags[0]):
                letters += option.flags[0][1]
                values += self._values(option.values, option.count)
        return [letters, *values] if letters else []

    def _stretch(self, outline: Outline, stretch: Stretch, words: list[str]) -> None:
        rng, level = self.rng, stretch.level
        last = stretch is outline.route.own
        if last and outline.spelling is not None:
            words.extend(outline.spelling)
        else:
            self._command_words(outline.route, rng.choice(level.spellings), words)
        count = self._turns(0) if last or rng.chance(0.25) else 0
        options = self._options(stretch, count, outline.more_options if last else [])
        focus = outline.focus
        if focus.stretch is stretch and focus.option is not None:
            at = rng.below(len(options) + 1)
            options[at:at] = self._focused(outline, focus.option)
        early, late = self._operands(outline, stretch)
        ordered = level.options_first or any(it.values.command for it in level.operands)
        placed = 0
        for occurrence in options:
            if placed < len(early) and not ordered and rng.chance(0.3):
                stop = rng.between(placed + 1, len(early))
                words.extend(early[placed:stop])
                placed = stop
            words.extend(occurrence)
        words.extend(early[placed:])
        words.extend(late)

    def _command_words(self, route: Route, spelling: tuple[str, ...], words: list[str]) -> None:
        """Options may stand between them: mostly those that are read there."""
        rng = self.rng
        for index, word in enumerate(spelling):
            while index and rng.chance(0.3 if route.anywhere else 0.1):
                pool = route.anywhere if route.anywhere and rng.chance(0.85) else self.index.outer
                option = pool[rng.below(len(pool))] if pool else None
                if option is None or not self._is_welcome(option):
                    continue
                if option.takes is Takes.VALUE and rng.chance(0.1):  # A value like the next word.
                    words.extend(self._spelled(option, option.flags[0], [word] * option.count))
                else:
                    words.extend(self.option(option))
            words.append(word)

    def _is_welcome(self, option: Option) -> bool:
        if not (self.words.valid and option.once):
            return True
        known = len(self.given)
        self.given.add(option.flags[0])
        return len(self.given) > known

    def _options(self, stretch: Stretch, count: int, more_options: list[Option]) -> list[list[str]]:
        rng = self.rng
        chosen = [option for option in stretch.required if not rng.chance(self.invalid_rate * 0.1)]
        chosen += more_options
        for _ in range(count if stretch.options else 0):
            pool = chosen if chosen and rng.chance(0.12) else stretch.options
            chosen.insert(rng.below(len(chosen) + 1), pool[rng.below(len(pool))])
        return [self.option_of(stretch, option) for option in chosen if self._is_welcome(option)]

    def _focused(self, outline: Outline, option: Option) -> list[list[str]]:
        """The occurrences of the option that the line is about."""
        rng, values = self.rng, outline.values
        if outline.flawed is not None:
            return [outline.flawed]
        if outline.letters:
            flag = next(flag for flag in option.flags if is_short(flag))
            words = self._spelled(option, flag, self._values(option.values, option.count))
            return [["-" + outline.letters + words[0][1:], *words[1:]]]
        if not values or option.count > 1 or option.values.command:
            return [self.option(option)]
        if option.takes is Takes.MANY and rng.chance(0.8 if option.once else 0.5):
            return [self._spelled(option, rng.choice(option.flags), values)]
        return [self._spelled(option, rng.choice(option.flags), [value]) for value in values]

    def _operands(self, outline: Outline, stretch: Stretch) -> tuple[list[str], list[str]]:
        """The operands before `--`, and the rest with the `--`."""
        rng, level, focus = self.rng, stretch.level, outline.focus
        early: list[str] = []
        late: list[str] = []
        borders = [0]
        for operand in level.operands:
            if focus.operand is operand:
                values = outline.values[: operand.most] or self._values(operand.values, 1)
            elif focus.operand is not None and rng.chance(0.8):
                values = self._operand(operand, 1 if operand.most == 1 else operand.least)
            else:
                values = self._operand(operand, operand.least)
            if operand.prefix:
                values = [operand.prefix + value for value in values]
            (late if operand.late else early).extend(values)
            borders.append(len(early))
        if late or stretch is not outline.route.own:
            return early, ["--", *late] if late else []
        cut = -1
        if rng.chance(0.2 if self.words.valid else 0.08):
            cut = rng.choice(borders) if rng.chance(0.5) else rng.below(len(early) + 1)
        if self.words.valid:
            for index, word in enumerate(early[:1] if level.options_first else early):
                if _is_dashed(word) and not 0 <= cut <= index:
                    cut = max([border for border in borders if border <= index])
        return (early, []) if cut < 0 else (early[:cut], ["--", *early[cut:]])

    def _operand(self, operand: Operand, least: int) -> list[str]:
        most = operand.most
        count = self._turns(least) if most is None else self.rng.between(least, most)
        if operand.values.command and self.rng.chance(0.9):
            count = 1
        if self.rng.chance(self.invalid_rate * 0.1):
            count += self.rng.between(-1, 1)
        return self._values(operand.values, count)


def _is_dashed(word: str) -> bool:
    return len(word) > 1 and word.startswith("-")


def _cannot_follow_letter(option: Option, value: str) -> bool:
    return not value or value.startswith("=") or option.values.closed
