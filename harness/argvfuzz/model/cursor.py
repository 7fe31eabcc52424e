"""The model's reading of option words."""

from typing import Final

from argvfuzz.model.line import Cause, Form, ModelLine, Occurrence
from argvfuzz.model.scope import Flag, Scope, alike
from argvfuzz.model.wildcard import ascii_lower
from toolgrammar.schema import Mode, Option, ShortEquals

BOOLEANS: Final = ("true", "false")
NEAR_BOOLEANS: Final = ("true", "false", "yes", "no", "on", "off", "y", "n", "t", "f", "1", "0")


def is_boolean(option: Option) -> bool:
    return option.mode is Mode.BOOLEAN or option.mode is Mode.BOOLEAN_ATTACHED


def takes_nothing(flag: Flag, option: Option) -> bool:
    return flag.negates or option.mode is Mode.NONE or option.mode is Mode.COUNT


def is_number(word: str) -> bool:
    return word.startswith("-") and word[1:].isdigit() and word.isascii()


def looks_like_flag(word: str) -> bool:
    return word.startswith("-") and word != "-"


class Cursor:
    """A position in a line. A method that reads returns the cause of its failure, or None."""

    def __init__(self, line: ModelLine, single_dash: bool) -> None:
        self.line = line
        self.argv = line.argv
        self.single_dash = single_dash
        self.position = 0

    def at_option(self, scope: Scope) -> bool:
        return self.position < len(self.argv) and scope.is_option_word(self.argv[self.position])

    def rewind(self, position: int) -> None:
        """Go back, and forget the options read from there on."""
        self.position = position
        read = self.line.occurrences
        if read and read[-1].start >= position:
            self.line.occurrences, self.line.standing = [], {}
            for occurrence in read:
                if occurrence.start < position:
                    self._record(occurrence)

    def option_word(self, scope: Scope, abbreviations: bool) -> Cause | None:
        start = self.position
        word = self.argv[start]
        self.position += 1
        number = scope.numeric
        if number is not None and number.option is not None and is_number(word):
            occurrence = Occurrence(scope, number, number.option, start)
            occurrence.form, occurrence.values = Form.NUMERIC, [word[1:]]
            return self._record(occurrence)
        if word.startswith("--"):
            return self._whole_flag(scope, start, True, abbreviations)
        if self.single_dash:
            return self._whole_flag(scope, start, scope.short_equals is ShortEquals.STRIP, False)
        return self._cluster(scope, start)

    def dashless_word(self, scope: Scope) -> Cause | None:
        word = self.argv[0]
        self.position = 1
        for index, letter in enumerate(word):
            flag = scope.flags.get("-" + letter)
            if flag is None or flag.option is None:
                return self._unreadable("-" + letter, flag, index > 0)
            occurrence = Occurrence(scope, flag, flag.option, 0)
            occurrence.form, occurrence.letter = Form.DASHLESS, index
            occurrence.clustered = len(word) > 1
            if takes_nothing(flag, flag.option):
                cause = None
            elif is_boolean(flag.option):
                cause, occurrence.values = None, ["true"]
            elif flag.option.mode is Mode.REQUIRED:
                cause = self._take(occurrence, flag.option.arity)
            else:
                cause = Cause.DASHLESS_LETTER
            cause = cause or self._record(occurrence)
            if cause is not None:
                return cause
        return None

    def _whole_flag(self, scope: Scope, start: int, split: bool, abbreviate: bool) -> Cause | None:
        word = self.argv[start]
        equals = word.find("=") if split and word not in scope.flags else -1  # `-=` can be a flag.
        text, value = (word, None) if equals < 0 else (word[:equals], word[equals + 1 :])
        flag = scope.flags.get(text)
        if flag is None and abbreviate and text != "--":
            candidates = scope.completions(text)
            if not alike(candidates):
                return Cause.AMBIGUOUS_FLAG
            flag = candidates[0] if candidates else None
        if flag is None or flag.option is None:
            return self._unreadable(text, flag, False)
        occurrence = Occurrence(scope, flag, flag.option, start)
        occurrence.written = text
        if value is not None:
            occurrence.form = Form.EQUALS
        return self._finish(occurrence, value)

    def _cluster(self, scope: Scope, start: int) -> Cause | None:
        word = self.argv[start]
        for index in range(1, len(word)):
            flag = scope.flags.get("-" + word[index])
            if flag is None or flag.option is None:
                return self._unreadable("-" + word[index], flag, index > 1)
            occurrence = Occurrence(scope, flag, flag.option, start)
            occurrence.letter, occurrence.clustered = index, index > 1
            if index == len(word) - 1:
                return self._finish(occurrence, None)
            if not takes_nothing(flag, flag.option):
                strips = word[index + 1] == "=" and scope.short_equals is ShortEquals.STRIP
                if strips or not is_boolean(flag.option):
                    return self._finish_short(occurrence, word[index + 1 :])
                occurrence.values = ["true"]
            if not scope.clusters:
                return Cause.JOINED_WORDS
            occurrence.clustered = True
            cause = self._record(occurrence)
            if cause is not None:
                return cause
        return None

    def _unreadable(self, text: str, flag: Flag | None, in_cluster: bool) -> Cause:
        self.line.stray, self.line.stray_in_cluster = text, in_cluster
        return Cause.UNKNOWN_FLAG if flag is None else Cause.UNMODELED_FLAG

    def _finish_short(self, occurrence: Occurrence, attached: str) -> Cause | None:
        dialect = occurrence.scope.short_equals
        if not attached.startswith("=") or dialect is ShortEquals.KEEP:
            occurrence.form = Form.ATTACHED
            return self._finish(occurrence, attached)
        if dialect is ShortEquals.REFUSE or attached == "=":
            return Cause.SHORT_EQUALS
        occurrence.form = Form.EQUALS
        return self._finish(occurrence, attached[1:])

    def _finish(self, occurrence: Occurrence, attached: str | None) -> Cause | None:
        if attached is not None:
            cause = self._attached_value(occurrence, attached)
        else:
            cause = self._next_values(occurrence)
            if occurrence.stop > occurrence.start + 1:
                occurrence.form = Form.SEPARATE
        return cause or self._record(occurrence)

    def _attached_value(self, occurrence: Occurrence, value: str) -> Cause | None:
        option = occurrence.option
        if not occurrence.scope.attaches(occurrence.flag.text):
            return Cause.JOINED_WORDS
        if takes_nothing(occurrence.flag, option) or option.mode is Mode.UNTIL:
            return Cause.UNWANTED_VALUE
        if is_boolean(option) and value not in BOOLEANS:
            return Cause.BAD_BOOLEAN
        occurrence.values = [value]
        return self._take(occurrence, option.arity - 1)

    def _next_values(self, occurrence: Occurrence) -> Cause | None:
        option = occurrence.option
        if takes_nothing(occurrence.flag, option):
            return None
        if option.mode is Mode.REQUIRED:
            return self._take(occurrence, option.arity)
        if option.mode is Mode.UNTIL:
            return self._take_until(occurrence)
        if option.mode is Mode.MANY:
            while self._at_plain(occurrence.scope):
                self._take(occurrence, 1)
            return None if occurrence.values else Cause.MISSING_VALUE
        if option.mode is Mode.OPTIONAL_NEXT and self._at_plain(occurrence.scope):
            return self._take(occurrence, 1)
        if option.mode is Mode.BOOLEAN and self.position < len(self.argv):
            if self.argv[self.position] in BOOLEANS:
                return self._take(occurrence, 1)
            if ascii_lower(self.argv[self.position]) in NEAR_BOOLEANS:
                return Cause.BAD_BOOLEAN
        occurrence.values = ["true" if is_boolean(option) else ""]
        return None

    def _at_plain(self, scope: Scope) -> bool:
        return self.position < len(self.argv) and scope.is_plain(self.argv[self.position])

    def _take(self, occurrence: Occurrence, count: int) -> Cause | None:
        if self.position + count > len(self.argv):
            return Cause.MISSING_VALUE
        occurrence.values.extend(self.argv[self.position : self.position + count])
        self.position += count
        occurrence.stop = self.position
        return None

    def _take_until(self, occurrence: Occurrence) -> Cause | None:
        taken = occurrence.values
        while self._take(occurrence, 1) is None:
            if any(tuple(taken[-len(end) :]) == end for end in occurrence.option.until):
                taken.pop()
                return None if taken else Cause.MISSING_VALUE
        return Cause.MISSING_TERMINATOR

    def _record(self, occurrence: Occurrence) -> Cause | None:
        option, standing = occurrence.option, self.line.standing
        self.line.occurrences.append(occurrence)
        if not option.dashed and any(looks_like_flag(value) for value in occurrence.values):
            return Cause.DASHED_VALUE
        if occurrence.flag.negates:
            standing.pop(option.name, None)
            return None
        earlier = standing.get(option.name)
        if earlier is None:
            standing[option.name] = [occurrence]
        elif option.repeated or takes_nothing(occurrence.flag, option):
            earlier.append(occurrence)
        elif option.last_wins or (is_boolean(option) and earlier[0].values == occurrence.values):
            standing[option.name] = [occurrence]
        else:
            return Cause.CONFLICTING_BOOLEANS if is_boolean(option) else Cause.REPEATED_OPTION
        if not is_boolean(option) or occurrence.values[0] == "true":
            for name in option.cancels:
                standing.pop(name, None)
        return None
