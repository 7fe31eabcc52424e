"""Reading one option word: a method for each syntactic case.

Each gets the index of the option word, and returns the index of the next word to read, or FAILED.
"""

from typing import Final

from toolgrammar.patterns import ascii_lower
from toolgrammar.reading import Cause
from toolgrammar.record import FAILED, Record
from toolgrammar.scopes import (
    AMBIGUOUS,
    BOOLEAN,
    BOOLEAN_ATTACHED,
    COUNT,
    MANY,
    OPTIONAL,
    OPTIONAL_NEXT,
    PRESENT,
    REQUIRED,
    UNKNOWN_FLAG,
    UNMODELED,
    UNTIL,
    Flag,
    Scope,
    is_number,
)

# A tool may take one of these for a boolean's value, or for an operand.
_TRUTH_WORDS: Final = frozenset(
    ["true", "false", "yes", "no", "on", "off", "y", "n", "t", "f", "1", "0"]
)


class Scanner(Record):
    def option_word(self, scope: Scope, word: str, index: int) -> int:
        flag = scope.words.get(word)
        if flag is not None:
            return self._alone(scope, flag, index)
        if word[1] == "-":
            return self._long(scope, word, index)
        if scope.numeric is not None and is_number(word):
            return self.put_value(scope.numeric, word[1:], index, index + 1)
        if not scope.single_dash:
            return self._cluster(scope, word, index)
        equals = word.find("=")
        if equals < 0 or not scope.strips_equals:
            return self._refuse(UNKNOWN_FLAG, index)
        flag = scope.flags.get(word[:equals], UNKNOWN_FLAG)
        if not scope.attaches_short:
            return self._joined(flag, index)
        return self._attached(flag, word[equals + 1 :], index)

    def dashless(self, scope: Scope) -> int:
        """The first word as a cluster without its dash, whose values follow it in order."""
        following = 1
        for letter in self.args[0]:
            flag = scope.letters.get(letter, UNKNOWN_FLAG)
            if flag.mode <= BOOLEAN:
                following = self._switch(flag, 0, following)
            elif flag.mode == REQUIRED:
                following = self._required(flag, 0, following)
            elif flag.mode < UNMODELED:
                return self.fail(Cause.DASHLESS_MODE, 0, flag.name)
            else:
                return self._refuse(flag, 0)
            if following == FAILED:
                break
        return following

    def _long(self, scope: Scope, word: str, index: int) -> int:
        equals = word.find("=")
        if equals < 0:
            return self._alone(scope, scope.expand(word), index)
        name = word[:equals]
        flag = scope.words.get(name)
        if flag is None:
            flag = scope.expand(name)
        if not scope.attaches_long:
            return self._joined(flag, index)
        return self._attached(flag, word[equals + 1 :], index)

    def _cluster(self, scope: Scope, word: str, index: int) -> int:
        at = 1
        while at < len(word):
            flag = scope.letters.get(word[at], UNKNOWN_FLAG)
            at += 1
            if flag.simple and scope.clusters:
                self.fields[flag.name] = True
            elif at == len(word):
                return self._alone(scope, flag, index)
            elif flag.mode > BOOLEAN or (
                flag.mode >= BOOLEAN_ATTACHED and scope.strips_equals and word[at] == "="
            ):
                return self._short_value(scope, flag, word[at:], index)
            elif not scope.clusters:
                return self._joined(flag, index)
            elif self._switch(flag, index, index) == FAILED:
                return FAILED
        return index + 1

    def _short_value(self, scope: Scope, flag: Flag, text: str, index: int) -> int:
        if not scope.attaches_short:
            return self._joined(flag, index)
        if flag.mode < UNMODELED and text.startswith("="):
            if scope.refuses_equals or (scope.strips_equals and text == "="):
                return self.fail(Cause.SHORT_EQUALS, index)
            if scope.strips_equals:
                text = text[1:]
        return self._attached(flag, text, index)

    def _attached(self, flag: Flag, value: str, index: int) -> int:
        mode = flag.mode
        if REQUIRED <= mode <= MANY:
            if flag.arity == 1:
                return self.put_value(flag, value, index, index + 1)
            end = index + flag.arity
            if end > len(self.args):
                return self.fail(Cause.MISSING_VALUE, index)
            return self.put_values(flag, [value, *self.args[index + 1 : end]], index, end)
        if BOOLEAN_ATTACHED <= mode <= BOOLEAN:
            if value != "true" and value != "false":
                return self.fail(Cause.BAD_BOOLEAN, index, flag.name)
            return self.put_boolean(flag, value == "true", index, index + 1)
        if mode >= UNMODELED:
            return self._refuse(flag, index)
        return self.fail(Cause.UNEXPECTED_VALUE, index)

    def _alone(self, scope: Scope, flag: Flag, index: int) -> int:
        """A flag with nothing attached."""
        if flag.simple:
            self.fields[flag.name] = True
            return index + 1
        mode = flag.mode
        if mode < BOOLEAN:
            return self._switch(flag, index, index + 1)
        if mode == REQUIRED:
            return self._required(flag, index, index + 1)
        if mode == BOOLEAN:
            return self._boolean(flag, index)
        if mode == OPTIONAL:
            return self.put_value(flag, "", index, index + 1)
        if mode == OPTIONAL_NEXT:
            return self._optional_next(scope, flag, index)
        if mode == MANY:
            return self._many(scope, flag, index)
        if mode == UNTIL:
            return self._until(flag, index)
        return self._refuse(flag, index)

    def _switch(self, flag: Flag, index: int, following: int) -> int:
        """A flag that consumes nothing."""
        mode = flag.mode
        if mode == PRESENT:
            self.put_switch(flag, True, index)
        elif mode == COUNT:
            earlier = self.fields.get(flag.name)
            self.put_switch(flag, earlier + 1 if isinstance(earlier, int) else 1, index)
        elif mode >= BOOLEAN_ATTACHED:
            return self.put_boolean(flag, True, index, following)
        else:
            self.forget(flag.name)
        return following

    def _required(self, flag: Flag, index: int, first: int) -> int:
        end = first + flag.arity
        if end > len(self.args):
            return self.fail(Cause.MISSING_VALUE, index)
        if flag.arity == 1:
            return self.put_value(flag, self.args[first], index, end)
        return self.put_values(flag, self.args[first:end], index, end)

    def _boolean(self, flag: Flag, index: int) -> int:
        word = self.args[index + 1] if index + 1 < len(self.args) else ""
        if word == "true" or word == "false":
            return self.put_boolean(flag, word == "true", index, index + 2)
        if ascii_lower(word) in _TRUTH_WORDS:
            return self.fail(Cause.BAD_BOOLEAN, index + 1, flag.name)
        return self.put_boolean(flag, True, index, index + 1)

    def _optional_next(self, scope: Scope, flag: Flag, index: int) -> int:
        if index + 1 < len(self.args) and scope.is_plain(self.args[index + 1]):
            return self.put_value(flag, self.args[index + 1], index, index + 2)
        return self.put_value(flag, "", index, index + 1)

    def _many(self, scope: Scope, flag: Flag, index: int) -> int:
        end = index + 1
        while end < len(self.args) and scope.is_plain(self.args[end]):
            end += 1
        if end == index + 1:
            return self.fail(Cause.MISSING_VALUE, index)
        return self.put_values(flag, self.args[index + 1 : end], index, end)

    def _until(self, flag: Flag, index: int) -> int:
        args = self.args
        for last in range(index + 1, len(args)):
            for words in flag.terminators:
                first = last + 1 - len(words)
                if args[last] == words[-1] and first > index and args[first : last + 1] == words:
                    if last == index + 1:
                        return self.fail(Cause.MISSING_VALUE, index)
                    recorded = self.put_values(flag, args[index + 1 : last], index, last)
                    return FAILED if recorded == FAILED else last + 1
        return self.fail(Cause.MISSING_TERMINATOR, index)

    def _joined(self, flag: Flag, index: int) -> int:
        if flag.mode >= UNMODELED:
            return self._refuse(flag, index)
        return self.fail(Cause.JOINED_WORDS, index)

    def _refuse(self, flag: Flag, index: int) -> int:
        if flag.mode == UNMODELED:
            return self.fail(Cause.UNMODELED_FLAG, index)
        if flag.mode == AMBIGUOUS:
            return self.fail(Cause.AMBIGUOUS_FLAG, index)
        return self.fail(Cause.UNKNOWN_FLAG, index)
