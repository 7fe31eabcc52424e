"""What an awk program does, told from its tokens.

awk may be mawk, gawk or another. Where they would cut the text into different tokens, the program
is unreadable. A method that reads returns False there.
"""

from typing import Final

from toolgrammar.schema import Deed

# What the last token was, which decides what a slash or a newline means.
_OPERATOR: Final = 0  # A slash begins a regular expression.
_OPERAND: Final = 1  # A slash divides.
_DOUBTFUL: Final = 2  # Awks disagree on a slash.
_CONDITION: Final = 3  # A keyword whose parentheses a statement follows.

_CONDITIONS: Final = frozenset(["if", "while", "for", "switch"])
_KEYWORDS: Final = frozenset(
    [
        "BEGIN",
        "BEGINFILE",
        "END",
        "ENDFILE",
        "break",
        "case",
        "continue",
        "default",
        "delete",
        "do",
        "else",
        "exit",
        "func",
        "function",
        "getline",
        "in",
        "length",
        "next",
        "nextfile",
        "print",
        "printf",
        "return",
    ]
)
_BLANKS: Final = " \t\r"
_DIGITS: Final = "0123456789"
_NAME: Final = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"
_STREAMS: Final = ("/dev/stdout", "/dev/stderr", "/dev/null")
_PAIRS: Final = ("&&", "||", "|&", ">>", ">=", "<=", "++", "--")


def read_awk(text: str) -> set[Deed] | None:
    """None if the program can't be read."""
    program = AwkProgram(text)
    return program.deeds if program.tokens() else None


class Nesting:
    """A statement, or what stands within one pair of parentheses or brackets."""

    def __init__(self, is_condition: bool) -> None:
        self.is_condition = is_condition
        self.prints = False  # A `>` redirects.
        self.gets = False  # A `<` does.


class AwkProgram:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.last = _OPERATOR
        self.last_slash = text.rfind("/")
        self.nesting = [Nesting(False)]
        self.deeds: set[Deed] = set()

    def tokens(self) -> bool:
        while self._skip(_BLANKS):
            if not self._token(self._peek()):
                return False
        return len(self.nesting) == 1

    def _peek(self) -> str:
        return self.text[self.at] if self.at < len(self.text) else ""

    def _skip(self, characters: str) -> str:
        while self.at < len(self.text) and self.text[self.at] in characters:
            self.at += 1
        return self._peek()

    def _token(self, first: str) -> bool:
        if first in _DIGITS or first == ".":
            return self._number()
        if first in _NAME:
            start = self.at
            self._skip(_NAME)
            self._name(self.text[start : self.at])
            return True
        if first == '"':
            self.last = _OPERAND
            return self._string() is not None
        if first == "/" and self.last != _OPERAND:
            return self.last == _OPERATOR and self._regex()
        if first == "/" and self.at < self.last_slash and self.text[self.at + 1] == "=":
            return False  # Unless it follows a variable, gawk begins a regular expression here.
        if first == "#":
            end = self.text.find("\n", self.at)
            self.at = len(self.text) if end < 0 else end
            return True
        if first == "\\":
            # Only after a blank or a comma is it certain that a continuation parts two tokens.
            self.at += 2
            return self.text[max(self.at - 3, 0) : self.at] in (" \\\n", "\t\\\n", ",\\\n")
        pair = self.text[self.at : self.at + 2]
        symbol = pair if pair in _PAIRS else first
        self.at += len(symbol)
        return self._symbol(symbol)

    def _number(self) -> bool:
        following = self._skip(_DIGITS + ".")
        if following == "e" or following == "E":
            self.at += 1
            if self._peek() == "+" or self._peek() == "-":
                self.at += 1
            start = self.at
            following = self._skip(_DIGITS)
            if self.at == start:
                return False
        self.last = _OPERAND
        return following == "" or following not in _NAME  # Where 0x1fprint ends is uncertain.

    def _name(self, name: str) -> None:
        if name == "system" or name == "extension":
            self.deeds.add(Deed.RUN)
        elif name == "ARGV" or name == "SYMTAB":
            self.deeds.add(Deed.NETWORK)  # These can name an input, and gawk has /inet/tcp/...
        elif name == "print" or name == "printf":
            self.nesting[-1].prints = True
        elif name == "getline":
            self.nesting[-1].gets = True
        if name in _CONDITIONS:
            self.last = _CONDITION
        else:
            self.last = _DOUBTFUL if name in _KEYWORDS else _OPERAND

    def _symbol(self, symbol: str) -> bool:
        here, before = self.nesting[-1], self.last
        self.last = _OPERATOR
        if symbol == "(" or symbol == "[":
            self.nesting.append(Nesting(before == _CONDITION))
        elif symbol == ")" or symbol == "]":
            if len(self.nesting) == 1:
                return False
            self.last = _DOUBTFUL if self.nesting.pop().is_condition else _OPERAND
        elif symbol in (";", "{", "}") or (symbol == "\n" and before == _OPERAND):
            here.prints = here.gets = False
        elif symbol == "|" or symbol == "|&":
            self.deeds.add(Deed.RUN)
            if symbol == "|&":
                self.deeds.add(Deed.NETWORK)
        elif symbol == ">>" or (symbol == ">" and here.prints):
            self._redirection(True)
        elif symbol == "<" and here.gets:
            self._redirection(False)
        elif symbol in ("++", "--", "$"):
            self.last = _DOUBTFUL
        else:
            return symbol in _PAIRS or symbol in "\n+-*/%^!<>=~?:,"
        return True

    def _redirection(self, writes: bool) -> None:
        """Look at the file's name. Any but a plain string may be a socket of gawk's."""
        start = self.at
        name = self._string() if self._skip(_BLANKS) == '"' else None
        following = self._skip(_BLANKS)
        self.at = start
        # `getline < "a" > 0` compares the result, but after `print` a comparison is the name.
        ends = following in "\n;})" or (following == ">" and not writes)
        is_known = name is not None and "\\" not in name and ends
        if name is None or not is_known or name.startswith("/inet"):
            self.deeds.add(Deed.NETWORK)
        if writes and not (is_known and name in _STREAMS):
            self.deeds.add(Deed.WRITE)

    def _string(self) -> str | None:
        """The text between the quotes."""
        self.at += 1
        start = self.at
        while self._peek() != '"':
            if not self._pass_character():
                return None
        self.at += 1
        return self.text[start : self.at - 1]

    def _regex(self) -> bool:
        self.at += 1
        while self._peek() != "/":
            if not (self._bracket() if self._peek() == "[" else self._pass_character()):
                return False
        self.at += 1
        self.last = _DOUBTFUL
        return True

    def _bracket(self) -> bool:
        """An awk that ends a regular expression at a slash in brackets then refuses it as unclosed.

        After a `]` it might not, so there a slash is unreadable.
        """
        start = self.at
        self.at += 2 if self.text.startswith("[^", start) else 1
        may_be_closed = self._peek() == "]"
        self.at += int(may_be_closed)
        while self._peek() != "]":
            pair = self.text[self.at : self.at + 2]
            if pair == "[." or pair == "[=" or (may_be_closed and pair.startswith("/")):
                return False
            may_be_closed = may_be_closed or pair == "[:" or pair == "\\]"
            if pair == "[:":
                self.at += 2
                self._skip(_NAME)
                if not self.text.startswith(":]", self.at):
                    return False
                self.at += 2
            elif not self._pass_character():
                return False
        self.at += 1
        return True

    def _pass_character(self) -> bool:
        """One character of a string or regular expression, with its backslash if it has one."""
        if self._peek() == "\\":
            self.at += 1
        character = self._peek()
        self.at += len(character)
        return character != "" and character != "\n"
