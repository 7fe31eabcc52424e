"""A position in a shell string, and the limits on reading one."""

from typing import Final

from toolgrammar.reading import Cause, Unmodeled

MAX_LENGTH: Final = 131_072  # Characters. Linux passes no longer argument to `bash -c`.
MAX_NESTING: Final = 16  # Of subshells, groups and substitutions.


class Refusal(Exception):
    """Ends the reading of a string. Its one argument is the Unmodeled."""


class Cursor:
    def __init__(self, text: str, bash: bool) -> None:
        self.text = text
        self.bash = bash  # Otherwise the shell is `sh`, which may be bash or dash.
        self.at = 0
        self.end = len(text)  # Earlier within backquotes and a here-document's line.

    def peek(self, ahead: int = 0) -> str:
        """A character, or the empty string at the end."""
        index = self.at + ahead
        return self.text[index] if index < self.end else ""

    def sees(self, text: str) -> bool:
        return self.text.startswith(text, self.at, self.end)

    def take(self, text: str) -> bool:
        found = self.sees(text)
        if found:
            self.at += len(text)
        return found

    def skip(self, characters: frozenset[str]) -> str:
        """Pass over a run of these characters, and return it."""
        start = self.at
        while self.peek() in characters:
            self.at += 1
        return self.text[start : self.at]

    def find(self, text: str) -> int:
        """Where the text next stands, or else the end."""
        index = self.text.find(text, self.at, self.end)
        return self.end if index < 0 else index

    def refusal(self, what: str, index: int, cause: Cause = Cause.SHELL_SYNTAX) -> Refusal:
        return Refusal(Unmodeled(cause, index, self.text[index : index + 24], what))

    def need_bash(self, what: str, index: int) -> None:
        if not self.bash:
            raise self.refusal(f"{what}, which one sh reads unlike another", index)

    def check_characters(self) -> None:
        """Bash drops NUL and uses two other controls as marks; a terminal acts on the rest."""
        text = self.text
        if len(text) > MAX_LENGTH:
            raise self.refusal(f"{MAX_LENGTH:,} characters", MAX_LENGTH, Cause.SHELL_LIMIT)
        if text.replace("\n", "").isprintable():
            return
        for index in range(len(text)):
            code = ord(text[index])
            if (code < 32 and code != 9 and code != 10) or code == 127:
                raise self.refusal("a control character", index)
            if 0xD800 <= code <= 0xDFFF:
                raise self.refusal("a byte that is not UTF-8", index)
