"""What a script of GNU sed does, read as sed's own compiler reads it.

A method that reads returns False at anything that it doesn't know. No character is read twice.
"""

from typing import Final

from toolgrammar.schema import Deed

_BLANKS: Final = " \t"
_BETWEEN_COMMANDS: Final = " \t\n\r\v\f;"
_DIGITS: Final = "0123456789"
_PLAIN_COMMANDS: Final = "=dDFgGhHnNpPxz}"
_PLAIN_FLAGS: Final = "gpiImM0123456789 \t"
_LABEL_ENDS: Final = " \t\n;}#"
_STREAMS: Final = ("/dev/stdout", "/dev/stderr", "/dev/null")


def read_sed(text: str) -> set[Deed] | None:
    """None if the script can't be read. Several `-e` scripts are one, joined by newlines."""
    script = SedScript(text)
    return script.deeds if script.commands() else None


class SedScript:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.deeds: set[Deed] = set()

    def commands(self) -> bool:
        while self._skip(_BETWEEN_COMMANDS):
            if not (self._addresses() and self._command(self._take())):
                return False
        return True

    def _peek(self) -> str:
        """The next character; the empty string at the end."""
        return self.text[self.at] if self.at < len(self.text) else ""

    def _take(self) -> str:
        character = self._peek()
        self.at += len(character)
        return character

    def _skip(self, characters: str) -> str:
        """Pass over the characters, and peek."""
        while self.at < len(self.text) and self.text[self.at] in characters:
            self.at += 1
        return self._peek()

    def _accept(self, character: str) -> bool:
        """Take the character if it comes next, and the blanks after it."""
        if self._peek() != character:
            return False
        self.at += 1
        self._skip(_BLANKS)
        return True

    def _addresses(self) -> bool:
        if _is_in(self._peek(), "/\\$" + _DIGITS):
            if not self._address():
                return False
            if self._accept(","):
                relative = self._accept("+") or self._accept("~")
                if not (self._number() if relative else self._address()):
                    return False
        self._accept("!")
        return True

    def _address(self) -> bool:
        if self._accept("$"):
            return True
        if self._number():
            return self._number() if self._accept("~") else True
        first = self._take()
        if first != "/" and first != "\\":
            return False
        if not self._delimited("/" if first == "/" else self._take(), True):
            return False
        self._skip("IM \t")
        return True

    def _number(self) -> bool:
        if not _is_in(self._peek(), _DIGITS):
            return False
        self._skip(_DIGITS)
        self._skip(_BLANKS)
        return True

    def _command(self, letter: str) -> bool:
        if letter == "s" or letter == "y":
            delimiter = self._take()
            if not (
                self._delimited(delimiter, letter == "s") and self._delimited(delimiter, False)
            ):
                return False
            return self._flags() if letter == "s" else self._end()
        if _is_in(letter, _PLAIN_COMMANDS):
            return self._end()
        if _is_in(letter, "qQl"):
            self._skip(_BLANKS)
            self._number()
            return self._end()
        if _is_in(letter, ":btTv"):
            return self._label()
        if _is_in(letter, "aic"):
            return self._text()
        if letter == "e":
            self.deeds.add(Deed.RUN)
            return not _is_in(self._skip(_BLANKS), "\\") and self._text()
        if _is_in(letter, "wW"):
            return self._output()
        if _is_in(letter, "rR#"):
            self._rest_of_line()
            return True
        return letter == "{"

    def _end(self) -> bool:
        following = self._skip(_BLANKS)
        return following == "" or following in "\n;}#"

    def _flags(self) -> bool:
        while self._skip(_PLAIN_FLAGS) == "e":
            self.deeds.add(Deed.RUN)
            self.at += 1
        return self._output() if self._accept("w") else self._end()

    def _label(self) -> bool:
        """Versions of sed disagree on a label that a blank or a control character divides."""
        self._skip(_BLANKS)
        while self._peek() > " " and self._peek() not in _LABEL_ENDS:
            self.at += 1
        return self._end()

    def _text(self) -> bool:
        """The text of `a`, `i`, `c` or `e`, up to a newline that no backslash precedes."""
        if self._skip(_BLANKS) == "\\":
            # This backslash is a marker, and the character after it never escapes another.
            self.at += 1
            self._take()
        character = self._take()
        while character != "" and character != "\n":
            if character == "\\":
                self._take()
            character = self._take()
        return True

    def _output(self) -> bool:
        self._skip(_BLANKS)
        if self._rest_of_line() not in _STREAMS:
            self.deeds.add(Deed.WRITE)
        return True

    def _rest_of_line(self) -> str:
        start = self.at
        end = self.text.find("\n", start)
        self.at = len(self.text) if end < 0 else end
        return self.text[start : self.at]

    def _delimited(self, delimiter: str, is_regex: bool) -> bool:
        """Pass over a regular expression or a replacement, and its closing delimiter."""
        if not " " <= delimiter <= "~" or delimiter in "\\[]":
            return False
        character = self._take()
        while character != delimiter:
            if character == "" or character == "\n":
                return False
            if character == "\\":
                self._take()
            elif character == "[" and is_regex and not self._bracket():
                return False
            character = self._take()
        return True

    def _bracket(self) -> bool:
        """Within brackets, neither the delimiter nor a backslash is special."""
        if self._peek() == "^":
            self.at += 1
        if self._peek() == "]":
            self.at += 1
        character = self._take()
        while character != "]":
            if character == "" or character == "\n":
                return False
            if character == "[" and _is_in(self._peek(), ":.="):
                mark = self._take()
                while "a" <= self._peek() <= "z":
                    self.at += 1
                if self._take() != mark or self._take() != "]":
                    return False
            character = self._take()
        return True


def _is_in(character: str, characters: str) -> bool:
    return character != "" and character in characters
