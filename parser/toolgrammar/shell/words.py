"""One word of a shell string: its quoting, and the expansions in it."""

from typing import Final

from toolgrammar.shell.cursor import Cursor

# In a word's shape, a character that means nothing to the shell. No string that is read holds it.
QUOTED: Final = "\0"

DIGITS: Final = frozenset("0123456789")
NAME: Final = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")
WORD_ENDS: Final = frozenset(["", " ", "\t", "\n", ";", "&", "|", "(", ")", "<", ">"])

_PLAIN_ENDS: Final = WORD_ENDS | frozenset("\\'\"$`")
_QUOTED_ENDS: Final = frozenset(["", "\\", '"', "$", "`"])
_SPECIAL_PARAMETERS: Final = DIGITS | frozenset("@*#?-$!")
# What `${name` may go on with. The other operators assign, or evaluate a value as code.
_OPERATORS: Final = (":-", ":+", ":?", "-", "+", "?", "#", "%", "/", "^", ",")
_OPERAND: Final = NAME | frozenset(" #%*+,-./:=?@^~")
_ESCAPES: Final = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"))  # noqa: B905
_OCTAL: Final = frozenset("01234567")
_HEXADECIMAL: Final = DIGITS | frozenset("abcdefABCDEF")


class Word:
    """`text` has no quotes, and expansions as they are written.

    `shape` is as long, with QUOTED for all that is quoted or expanded. Both have QUOTED for a
    pair of quotes, since even an empty pair keeps `i''f` from being a reserved word.
    """

    def __init__(self, text: str, shape: str, start: int, expands: bool) -> None:
        self.text = text
        self.shape = shape
        self.start = start
        self.expands = expands  # It holds a parameter or a substitution.

    def value(self) -> str:
        return self.text.replace(QUOTED, "")

    def assigned(self) -> str:
        """The variable, if the word has the form `name=value` or `name+=value`."""
        equals = self.shape.find("=")
        name = self.shape[:equals].removesuffix("+") if equals > 0 else ""
        return name if name.isascii() and name.isidentifier() else ""

    def is_known(self, globbed: bool) -> bool:
        """Whether the word's value is what the program gets."""
        shape = self.shape
        if self.expands or shape.startswith("~"):
            return False
        if ("=~" in shape or ":~" in shape) and self.assigned():
            return False
        if not globbed:
            return True
        bracket = shape.find("[")
        return not ("*" in shape or "?" in shape or 0 <= bracket < self.text.rfind("]"))


class Parts:
    """A word while it is being read."""

    def __init__(self) -> None:
        self.text: list[str] = []
        self.shape: list[str] = []
        self.expands = False

    def plain(self, text: str) -> None:
        self.text.append(text)
        self.shape.append(text)

    def quoted(self, text: str) -> None:
        self.text.append(text)
        self.shape.append(QUOTED * len(text))

    def expansion(self, text: str) -> None:
        self.quoted(text)
        self.expands = True


class Words(Cursor):
    def substitution(self, closer: str) -> None:
        """Read the commands from here on, and the `)` or backquote after them."""
        raise NotImplementedError

    def printed(self, start: int) -> str | None:
        """What the `$( )` from `start` to here gives, if its text alone says so."""
        raise NotImplementedError

    def sees_word(self) -> bool:
        return self.peek() not in WORD_ENDS or self.sees("<(") or self.sees(">(")

    def sees_parenthesis(self) -> bool:
        return self.peek() == "(" or self.sees("<(") or self.sees(">(")

    def word(self) -> Word:
        start = self.at
        parts = Parts()
        if self.take("<(") or self.take(">("):
            self.need_bash("a process substitution", start)
            self._parenthesized(parts, start)
        while self.peek() not in WORD_ENDS:
            self._part(parts)
        if self.sees_parenthesis():
            raise self.refusal("a word that goes on with a parenthesis", start)
        return Word("".join(parts.text), "".join(parts.shape), start, parts.expands)

    def _part(self, parts: Parts) -> None:
        start = self.at
        char = self.peek()
        if char == "\\":
            escaped = self.peek(1)
            if not escaped:
                raise self.refusal("a backslash at the end", start)
            self.at += 2
            if escaped != "\n":
                parts.quoted(escaped)
        elif char == "'":
            self.at += 1
            self.at = self.find("'")
            parts.quoted(QUOTED + self.text[start + 1 : self.at])
            self._close("'", start)
        elif char == '"':
            self.at += 1
            parts.quoted(QUOTED)
            self.expandable(parts)
            self._close('"', start)
        elif self.take("$'"):
            self._ansi_c(parts, start)
        elif self.sees('$"'):
            raise self.refusal("a translated string", start)
        elif char == "$" or char == "`":
            if not self._expansion(parts):
                parts.plain("$")
        else:
            while self.peek() not in _PLAIN_ENDS:
                self.at += 1
            parts.plain(self.text[start : self.at])

    def _close(self, quote: str, start: int) -> None:
        if not self.take(quote):
            raise self.refusal("a quote that is not closed", start)

    def expandable(self, parts: Parts) -> None:
        """Text as it stands in double quotes, up to the next one."""
        while True:
            start = self.at
            while self.peek() not in _QUOTED_ENDS:
                self.at += 1
            parts.quoted(self.text[start : self.at])
            char = self.peek()
            if char == "" or char == '"':
                return
            if self.take("$("):
                self._parenthesized(parts, self.at - 2, True)
            elif char != "\\":
                if not self._expansion(parts):
                    parts.quoted("$")
            elif not self.take("\\\n"):
                escaped = self.peek(1)
                special = escaped != "" and escaped in _QUOTED_ENDS
                parts.quoted(escaped if special else "\\")
                self.at += 2 if special else 1

    def _ansi_c(self, parts: Parts, start: int) -> None:
        self.need_bash("$'...'", start)
        parts.quoted(QUOTED)
        while self.peek() != "" and self.peek() != "'":
            char = self.peek()
            self.at += 1
            parts.quoted(self._escape() if char == "\\" else char)
        self._close("'", start)

    def _escape(self) -> str:
        """What follows a backslash in `$'...'`, if it is the same in every locale."""
        start = self.at - 1
        char = self.peek()
        if char in _ESCAPES:
            self.at += 1
            return _ESCAPES[char]
        hexadecimal = self.take("x")
        first = self.at
        digits = _HEXADECIMAL if hexadecimal else _OCTAL
        while self.at < start + 4 and self.peek() in digits:
            self.at += 1
        code = int("0" + self.text[first : self.at], 16 if hexadecimal else 8)
        if code < 2 or code > 126:
            raise self.refusal("an escape that is not plain ASCII", start)
        return chr(code)

    def _expansion(self, parts: Parts) -> bool:
        """Read from a `$` or backquote. False if it was a `$` that stands for itself."""
        start = self.at
        if self.take("`"):
            self.substitution("`")
        elif self.take("$("):
            self._parenthesized(parts, start)
            return True
        elif self.take("${"):
            self._braced(start)
        elif self.sees("$["):
            raise self.refusal("arithmetic", start)
        elif self.sees("$\\\n") or self.sees("$$(") or self.sees("$${"):
            raise self.refusal("a $ whose meaning depends on what follows", start)
        else:
            self.at += 1
            if not self._parameter():
                return False
        parts.expansion(self.text[start : self.at])
        return True

    def _parenthesized(self, parts: Parts, start: int, quoted: bool = False) -> None:
        if self.sees("(") or self.sees("\\\n"):
            raise self.refusal("arithmetic", start)
        self.substitution(")")
        # Without quotes, even known output is split into words and globbed.
        printed = self.printed(start) if quoted else None
        if printed is None:
            parts.expansion(self.text[start : self.at])
        else:
            parts.quoted(printed)

    def _parameter(self) -> bool:
        if self.peek() in _SPECIAL_PARAMETERS:
            self.at += 1
            return True
        return self.skip(NAME) != ""

    def _braced(self, start: int) -> None:
        """`${name}`, `${#name}`, or `${name` with an operator, plain text and `$name`s."""
        length = self.peek(1) in NAME and self.take("#")
        named = self.skip(NAME) != "" or self.take("@") or self.take("*") or self.take("?")
        if named and not length and self.text.startswith(_OPERATORS, self.at):
            self.skip(_OPERAND)
            while self.peek(1) in NAME and self.take("$"):
                self.skip(_OPERAND)
        if not named or not self.take("}"):
            raise self.refusal("this form of ${...}", start)
