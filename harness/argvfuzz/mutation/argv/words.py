"""Draws single words: values, odd words and near misses."""

from argvfuzz.mutation.argv.routes import VocabularyIndex
from argvfuzz.mutation.argv.vocabulary import Values, Vocabulary
from argvfuzz.mutation.values import AWKWARD_CHARACTERS, AWKWARD_WORDS, LOOK_ALIKES, PLAIN_WORDS
from argvfuzz.rng import Rng


class WordSource:
    def __init__(self, vocabulary: Vocabulary, index: VocabularyIndex, rng: Rng) -> None:
        self.vocabulary = vocabulary
        self.index = index
        self.rng = rng
        # Drawn anew for each line: a deep fault needs the rest of its line to be in order.
        self.odd_rate = vocabulary.invalid_rate
        self.valid = False  # Whether to keep to words that the parser accepts.
        self.palette: list[str] = []  # Words that most of the line's values are taken from.

    def value(self, values: Values) -> str:
        rng = self.rng
        if self.valid and values.closed:
            return self.usual(values)
        if self.palette and rng.chance(0.75):
            return self.palette[rng.below(len(self.palette))]
        if rng.chance(self.odd_rate):
            return self.odd() if rng.chance(0.7) else self.bent(self.usual(values))
        if values.edge and not self.valid and rng.chance(0.35):
            return rng.choice(values.edge)
        return self.usual(values)

    def usual(self, values: Values) -> str:
        return self.rng.choice(values.usual or PLAIN_WORDS)

    def letters(self, pool: list[str], count: int) -> str:
        return "".join([pool[self.rng.below(len(pool))] for _ in range(count)])

    def odd(self) -> str:
        """A word that is out of place anywhere: awkward, or meant for somewhere else."""
        rng = self.rng
        kind = rng.below(12)
        if kind == 0 and self.index.flags:
            return rng.choice(self.index.flags)
        if kind == 1 and self.index.command_words:
            return rng.choice(self.index.command_words)
        if kind < 4 and self.vocabulary.words:
            return rng.choice(self.vocabulary.words)
        if kind < 6 and self.vocabulary.constants:
            return self.around(rng.choice(self.vocabulary.constants))
        return rng.choice(AWKWARD_WORDS)

    def around(self, text: str) -> str:
        """A word that is the text, or begins with it, ends with it or holds it."""
        rng = self.rng
        before: str = rng.choice(PLAIN_WORDS) if rng.chance(0.3) else ""
        after: str = rng.choice(PLAIN_WORDS) if rng.chance(0.35) else ""
        return before + text + after

    def bent(self, word: str) -> str:
        """A near miss of the word."""
        rng = self.rng
        at = rng.below(len(word) + 1)
        before, char, after = word[:at], word[at : at + 1], word[at + 1 :]
        kind = rng.below(11)
        if kind == 0:
            return word.upper() if rng.chance(0.7) else word.lower()
        if kind == 1:
            return before + char.swapcase() + after
        if kind == 2:
            return self._look_alike(word, at)
        if kind == 3:
            return before + after
        if kind == 4:
            return before if rng.chance(0.5) else char + after
        if kind == 5:
            return word * rng.between(2, 3) if rng.chance(0.5) else before + char * 2 + after
        constants = self.vocabulary.constants
        extra: str = rng.choice(constants if constants and rng.chance(0.2) else AWKWARD_CHARACTERS)
        if kind == 6:
            return extra + word
        if kind == 7:
            return word + extra
        return extra + word + extra if kind == 8 else before + extra + char + after

    def misspelled(self, word: str) -> str:
        """A near miss of a flag or command word, of the sort that a lenient parser forgives."""
        rng = self.rng
        kind = rng.below(8)
        if kind < 2:
            return word.swapcase() if kind else word.title()
        if kind == 2:
            return word[: rng.between(len(word) // 2, len(word) - 1)]
        return self._look_alike(word, rng.below(len(word))) if kind == 3 else self.bent(word)

    def _look_alike(self, word: str, start: int) -> str:
        for step in range(len(word)):
            at = (start + step) % len(word)
            twin = LOOK_ALIKES.get(word[at])
            if twin is not None:
                return word[:at] + twin + word[at + 1 :]
        return word.title()

    def size(self, usual: int, most: int) -> int:
        """A count or a length past some limit. Each doubling is as likely as the one before."""
        rng = self.rng
        limits = self.vocabulary.limits
        if limits and rng.chance(0.15):
            limit: int = rng.choice(limits)
            if limit <= most:
                return max(2, limit + rng.between(-1, 2))
        low, high = (2, usual) if rng.chance(0.85) else (usual, most)
        return int(low * float((high / low) ** rng.random()))
