"""The error for a grammar or corpus file that can't be used."""

from collections.abc import Iterable


class GrammarError(Exception):
    """Each argument is one problem, as `file:line: key.path what is wrong`."""

    def __str__(self) -> str:
        return "\n".join(self.args)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, that suggests the nearest known name; or nothing."""
    import difflib

    near = difflib.get_close_matches(name[:100], list(known), n=1)
    return f' Did you mean "{near[0]}"?' if near else ""


def quoted(text: str) -> str:
    """Text from a file or an argv, short and printable enough for a message."""
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[:80])
    return f'"{shown}..."' if len(text) > 80 else f'"{shown}"'
