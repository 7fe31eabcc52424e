"""Lists, pipelines and groups. Which commands run is not judged, so they yield one flat list."""

from typing import Final

from toolgrammar.reading import Cause, Unmodeled
from toolgrammar.shell.braces import MAX_EXPANDED, brace_lists, expand, expanded_size
from toolgrammar.shell.cursor import MAX_LENGTH, MAX_NESTING, Refusal
from toolgrammar.shell.redirections import Descriptors, Redirections
from toolgrammar.shell.words import NAME, WORD_ENDS, Word

_RESERVED: Final = frozenset(
    "! [[ ]] { } case coproc do done elif else esac fi for function if in select then until "  # noqa: SIM905
    "while".split()
)
# A command follows each of the first, and redirections or an operator each of the second.
_OPENING: Final = frozenset(["do", "elif", "else", "if", "then", "until", "while"])
_CLOSING: Final = frozenset(["done", "fi", "for", "select"])


class Command:
    """A simple command that has more than redirections."""

    def __init__(self) -> None:
        self.assignments: list[Word] = []
        self.words: list[Word] = []
        self.fed = False  # The string gives it input.
        self.overtakes = False  # It may run before one that stands earlier has ended.


class Syntax(Redirections):
    def __init__(self, text: str, bash: bool, expanded: int, descriptors: Descriptors) -> None:
        super().__init__(text, bash, descriptors)
        self.failure: Unmodeled | None = None  # The first.
        self.forked = False  # Some command so far runs in the background.
        self.commands: list[Command] = []  # Those of a substitution before the one that holds it.
        self.expanded = expanded  # Characters that braces have given.
        self.nesting = 0

    def script(self) -> None:
        """Read as far as that is possible. What was read before a failure is kept."""
        try:
            self.check_characters()
        except Refusal as refusal:
            self._fail(refusal)
            if len(self.text) > MAX_LENGTH:
                return
            place = refusal.args[0].index
            self.end = max(0, *[self.text.rfind(separator, 0, place) for separator in "\n;&|"])
        try:
            self._list("")
            self._end_here_documents()
        except Refusal as refusal:
            self._fail(refusal)

    def _fail(self, refusal: Refusal) -> None:
        if self.failure is None:
            self.failure = refusal.args[0]

    def substitution(self, closer: str) -> None:
        start = self.at - 1
        end, pending = self.end, self.pending
        outside, in_parentheses = self.pending_outside, self.in_parentheses
        self.pending = []
        self.pending_outside = outside or len(pending) > 0
        self.in_parentheses = closer == ")"
        if closer == "`":
            self.end = self.find("`")
            # Bash removes some backslashes here before it reads the commands.
            if self.find("\\") < self.end:
                raise self.refusal("a backslash within backquotes", self.find("\\"))
        self._nested("" if closer == "`" else closer, start)
        self._end_here_documents()
        self.end, self.pending = end, pending
        self.pending_outside, self.in_parentheses = outside, in_parentheses
        if not self.take(closer):
            raise self.refusal("a substitution that is not closed", start)

    def _end_here_documents(self) -> None:
        if self.pending:
            raise self.refusal("a here-document that does not end", self.pending[0].start)

    def _nested(self, closer: str, start: int) -> bool:
        if self.nesting == MAX_NESTING:
            raise self.refusal(f"{MAX_NESTING} levels of nesting", start, Cause.SHELL_LIMIT)
        self.nesting += 1
        found = self._list(closer)
        self.nesting -= 1
        return found

    def _list(self, closer: str) -> bool:
        """Read up to the closer or the end, and say whether there was a command."""
        found = False
        while True:
            self._line_breaks()
            if self._closes(closer):
                return found
            found = True
            self._pipeline()
            while self.operator("&&") or self.operator("||"):
                self._line_breaks()
                self._pipeline()
            self.forked = self.forked or self.peek() == "&"
            separated = self.operator(";") or self.operator("&") or self.peek() == "\n"
            if not separated and (closer == "}" or not self._closes(closer)) and self.peek():
                raise self.refusal("a syntax error", self.at)

    def _closes(self, closer: str) -> bool:
        char = self.peek()
        return char == "" or (char == closer and (closer == ")" or self.peek(1) in WORD_ENDS))

    def _line_breaks(self) -> None:
        self.blanks()
        while self.newline():
            self.blanks()

    def _keyword(self, word: str) -> bool:
        found = self.take(word + " ") or self.take(word + "\t")
        if found:
            self.blanks()
        return found

    def _keyword_of(self, keywords: frozenset[str]) -> bool:
        """A condition or loop fails the reading, but the commands in it still have effects."""
        start = self.at
        if self.skip(NAME) in keywords and self.peek() in WORD_ENDS:
            self._fail(self.refusal("a reserved word", start))
            self.blanks()
            return True
        self.at = start
        return False

    def _pipeline(self) -> None:
        start = self.at
        self._keyword("!")
        if self._keyword("time"):
            self.need_bash("time", start)
            self._keyword("-p")
        self._command(True)
        while self.peek() == "|" and self.peek(1) != "|":
            if self.operator("|&"):
                self.need_bash("|&", self.at - 2)
            else:
                self.operator("|")
            self._line_breaks()
            piped = len(self.commands)
            self._command(False)
            for command in self.commands[piped:]:
                command.fed = command.overtakes = True

    def _command(self, first: bool) -> None:
        start = self.at
        while self._keyword_of(_OPENING):
            self._line_breaks()
            start = self.at
        if self._keyword_of(_CLOSING):
            self._words(Command(), False)
        elif self.sees("(("):
            raise self.refusal("arithmetic", start)
        elif self.operator("("):
            self._group(")", start)
        elif self.sees("{ ") or self.sees("{\t") or self.sees("{\n"):
            self.at += 1
            self._group("}", start)
        else:
            self._simple(first)

    def _group(self, closer: str, start: int) -> None:
        first, fed = len(self.commands), False
        if not self._nested(closer, start) or not self.take(closer):
            raise self.refusal("a group that is empty or not closed", start)
        self.blanks()
        while self.sees_redirection() or self.sees_word():
            word = self.word() if self.sees_word() else None
            if word is not None and not self.is_descriptor(word):
                raise self.refusal("a syntax error", word.start)
            fed = self.redirection("" if word is None else word.shape) or fed
            self.blanks()
        for command in self.commands[first:] if fed else []:
            command.fed = True

    def _simple(self, first: bool) -> None:
        start = self.at
        command = Command()
        self._words(command, first)
        if self.at == start:
            raise self.refusal("a missing command", start)
        if command.words or command.assignments:
            command.overtakes = self.forked
            self.commands.append(command)

    def _words(self, command: Command, first: bool) -> None:
        start = self.at
        named = False
        while self.sees_redirection() or self.sees_word():
            word = self.word() if self.sees_word() else None
            if word is None or self.is_descriptor(word):
                command.fed = self.redirection("" if word is None else word.shape) or command.fed
            elif not named and word.assigned():
                command.assignments.append(word)
            else:
                # Elsewhere in a pipeline, `time` is a program.
                reserved = word.shape in _RESERVED or (first and word.shape == "time")
                if reserved and word.start == start:
                    raise self.refusal("a reserved word", start)
                # In a command's first word, bash reads on to the `]` of `name[`, past blanks.
                if not named and "[" in word.shape and word.shape != "[":
                    raise self.refusal("a bracket in a program's name", word.start)
                named = True
                command.words.extend(self._expanded(word))
            self.blanks()

    def _expanded(self, word: Word) -> list[Word]:
        lists = brace_lists(word.shape)
        if lists is None:
            raise self.refusal("braces other than a plain list", word.start)
        if not lists:
            return [word]
        self.need_bash("a list in braces", word.start)
        self.expanded += expanded_size(word, lists)
        if self.expanded > MAX_EXPANDED:
            limit = f"{MAX_EXPANDED:,} characters from braces"
            raise self.refusal(limit, word.start, Cause.SHELL_LIMIT)
        return expand(word, lists)
