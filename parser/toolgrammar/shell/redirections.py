"""Operators, redirections and here-documents."""

from typing import Final

from toolgrammar.reading import Cause
from toolgrammar.shell.braces import brace_lists
from toolgrammar.shell.words import DIGITS, NAME, WORD_ENDS, Parts, Word, Words

MAX_HERE_DOCUMENTS: Final = 16  # On one line. Bash takes no more.

_BLANKS: Final = frozenset(" \t")
_OPERATOR_PARTS: Final = frozenset("&|<>;()-")
# Each stands before those that it begins with.
_REDIRECTIONS: Final = ["<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">", "&>>", "&>"]
_PLAIN: Final = NAME | frozenset("./-")


class HereDocument:
    def __init__(
        self, start: int, after: int, delimiter: str, quoted: bool, strips_tabs: bool
    ) -> None:
        self.start = start
        self.after = after  # Where its operator and delimiter end.
        self.delimiter = delimiter
        self.quoted = quoted
        self.strips_tabs = strips_tabs
        self.lines: list[str] = []
        self.body_start = 0
        self.end = 0  # After the line that ends it.


class Descriptors:
    """What decides whether a tool that opens `/dev/stdout` by name writes to a file.

    On Linux that opens anew, and for writing, whatever the descriptor is open on.
    """

    def __init__(self) -> None:
        self.inputs: list[str] = []  # The files that are opened for reading.
        self.crossed = False  # One of them may be on descriptor 1 or 2.
        self.closed = False  # 1 or 2 is closed, so the next file that a tool opens gets it.


class Redirections(Words):
    def __init__(self, text: str, bash: bool, descriptors: Descriptors) -> None:
        super().__init__(text, bash)
        self.descriptors = descriptors
        self.last_document: HereDocument | None = None
        self.writes: list[str] = []
        self.connects = False  # To a path that bash takes for a network address.
        self.complete = True
        self.pending: list[HereDocument] = []  # Their bodies follow the next newline.
        self.pending_outside = False  # So do those of a command around this substitution.
        self.in_parentheses = False  # Of a substitution, with no backquote since.

    def blanks(self) -> None:
        """Pass over blanks, line continuations and a comment."""
        self.skip(_BLANKS)
        while self.take("\\\n"):
            self.skip(_BLANKS)
        if self.peek() == "#":
            self.at = self.find("\n")

    def operator(self, text: str) -> bool:
        """Take an operator. Bash joins it with what follows a continuation, as in `&\\⏎&`."""
        start = self.at
        if not self.take(text):
            return False
        while self.take("\\\n"):
            if self.peek() in _OPERATOR_PARTS:
                raise self.refusal("a line continuation between operators", start)
        return True

    def sees_redirection(self) -> bool:
        char = self.peek()
        if char == "<" or char == ">":
            return self.peek(1) != "("
        return char == "&" and self.peek(1) == ">"

    def is_descriptor(self, word: Word) -> bool:
        """Whether the word just read belongs to a redirection, as in `2>log`."""
        if self.peek() != "<" and self.peek() != ">":
            return False
        shape = word.shape
        if shape in DIGITS:
            return True
        if shape.isdigit() or (shape.startswith("{") and shape.endswith("}") and shape != "{}"):
            raise self.refusal("a descriptor other than 0 to 9", word.start)
        return False

    def redirection(self, descriptor: str) -> bool:
        """Read one, after its descriptor if it has one. True if it may give a command input."""
        start = self.at
        operator = ""
        for operator in _REDIRECTIONS:
            if self.operator(operator):
                break
        if operator == "<<<" or operator[0] == "&":
            self.need_bash(operator, start)
        self.blanks()
        if not self.sees_word():
            raise self.refusal("a redirection without a target", start)
        if operator == "<<" or operator == "<<-":
            self._delimiter(start, operator == "<<-")
            return True
        word = self.word()
        if self.is_descriptor(word):
            raise self.refusal("a redirection without a target", start)
        if not word.is_known(operator != "<<<"):
            self.complete = False
        if operator == "<&" or operator == ">&":
            self._duplicate(word, operator, start)
        elif operator != "<<<":
            self._open(word, operator != "<")
        descriptor = descriptor or ("0" if operator[0] == "<" else "1")
        target = word.value()
        if descriptor == "1" or descriptor == "2":
            self._note_output(operator, target)
        return (operator[0] == "<" or descriptor == "0") and target != "/dev/null"

    def _note_output(self, operator: str, target: str) -> None:
        duplicates = operator == "<&" or operator == ">&"
        if duplicates and target == "-":
            self.descriptors.closed = True
        elif operator == "<" or (duplicates and target != "1" and target != "2"):
            self.descriptors.crossed = True

    def _duplicate(self, word: Word, operator: str, start: int) -> None:
        shape = word.shape
        if shape in DIGITS or shape == "-":
            return
        # Bash expands the file of `>&` twice, and reads `>&-x` as `>&- x` and `>&1-` as a move.
        plain = _PLAIN.issuperset(shape) and shape[0] != "-" and shape[0] not in DIGITS
        if operator == "<&" or not plain:
            raise self.refusal(f"this target of {operator}", start)
        self.need_bash(">& with a file", start)
        self._open(word, True)

    def _open(self, word: Word, writes: bool) -> None:
        if brace_lists(word.shape) != []:
            raise self.refusal("braces in a redirection", word.start)
        path = word.value()
        if path.startswith(("/dev/tcp/", "/dev/udp/")):
            self.need_bash("a network address", word.start)
            self.connects = True
        elif writes and path != "/dev/null":
            self.writes.append(path)
        elif path != "/dev/null":
            self.descriptors.inputs.append(path)

    def _delimiter(self, start: int, strips_tabs: bool) -> None:
        quote = self.peek()
        quoted = self.take("\\") or self.take("'") or self.take('"')
        delimiter = self.skip(_PLAIN)
        closed = not quoted or quote == "\\" or self.take(quote)
        ended = self.peek() in WORD_ENDS and not self.sees_parenthesis()
        if not delimiter or delimiter[0] == "-" or delimiter.isdigit() or not closed or not ended:
            raise self.refusal("a here-document whose delimiter is no plain word", start)
        if len(self.pending) == MAX_HERE_DOCUMENTS:
            limit = f"{MAX_HERE_DOCUMENTS} here-documents on a line"
            raise self.refusal(limit, start, Cause.SHELL_LIMIT)
        self.pending.append(HereDocument(start, self.at, delimiter, quoted, strips_tabs))

    def newline(self) -> bool:
        """Take a newline, and the here-documents after it."""
        if not self.take("\n"):
            return False
        if self.pending_outside:
            raise self.refusal("a newline in a substitution before a here-document", self.at - 1)
        documents, self.pending = self.pending, []
        for document in documents:
            document.body_start = self.at
            self._body(document, len(documents) == 1)
            document.end = self.at
            self.last_document = document
        return True

    def printed(self, start: int) -> str | None:
        """The text of `$(cat <<'EOF' ...)`, which has nothing else between its parentheses."""
        document, text = self.last_document, self.text
        if document is None or document.start < start:
            return None
        command = text[start + 2 : document.start].lstrip(" \t\n").rstrip(" \t")
        rest = text[document.after : document.body_start] + text[document.end : self.at - 1]
        if command != "cat" or rest.strip(" \t\n"):
            return None
        body = "\n".join(document.lines)
        # Within a substitution, some versions of bash join continued lines even if they are quoted.
        special = ["\\\n"] if document.quoted else ["\\", "$", "`"]
        return None if any(it in body + "\n" for it in special) else body.rstrip("\n")

    def _body(self, document: HereDocument, only: bool) -> None:
        while self.at < self.end:
            while document.strips_tabs and self.take("\t"):
                pass
            stop = self.find("\n")
            line = self.text[self.at : stop]
            if self.take(document.delimiter):
                if self.at == stop:
                    self.take("\n")
                    return
                # In a substitution, bash also ends at the delimiter if a `)` is on its line.
                if self.in_parentheses and ")" in self.text[self.at : stop]:
                    if not only or not self.sees(")"):
                        raise self.refusal("a line that may end a here-document", self.at)
                    self.need_bash("a here-document that ends in a parenthesis", self.at)
                    return
            document.lines.append(line)
            if not document.quoted:
                self._expand_line(stop)
            self.at = min(stop + 1, self.end)
        raise self.refusal("a here-document that does not end", document.start)

    def _expand_line(self, stop: int) -> None:
        if self.text[stop - 1] == "\\":
            raise self.refusal("a line continuation in a here-document", stop - 1)
        end, self.end = self.end, stop
        parts = Parts()
        self.expandable(parts)
        while self.take('"'):
            self.expandable(parts)
        self.end = end
        if parts.expands:
            self.complete = False
