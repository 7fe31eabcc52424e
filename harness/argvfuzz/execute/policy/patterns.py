"""Claude Code's permission patterns, such as `Bash(git log:*)`.

Its documentation leaves some matches open, and its releases differ in them. So a pattern says both
whether it surely matches a command, and whether it may.
"""

import fnmatch
import functools
import glob
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

# Words with one meaning to any reader of the shell, and single spaces between them.
_WORD = r"""(?:[\w@%+=:,./^-]|'[ -&(-~]*'|"[^"$`\\!\x00-\x1f]*")+"""
_SIMPLE = re.compile(rf"{_WORD}(?: {_WORD})*", re.ASCII)
_LONGEST = 10_000  # A longer command is not analysed, and always prompts.
# Rules see through these wrappers, or may do so.
_STRIPPED = frozenset(
    [
        "timeout",
        "time",
        "nice",
        "nohup",
        "stdbuf",
        "command",
        "builtin",
        "noglob",
        "xargs",
        "eval",
        "exec",
        "trap",
        "coproc",
    ]
)


class SimpleCommand(NamedTuple):
    text: str
    words: list[str]

    @property
    def is_wrapped(self) -> bool:
        """Whether rules may be matched against a later part of it."""
        first, *rest = self.words
        has_flags = first == "xargs" and "".join(rest[:1]).startswith("-")
        return "=" in first or (first in _STRIPPED and not has_flags)

    def readings(self) -> Iterator[str]:
        """Each text that a rule may be matched against."""
        yield self.text
        for start in range(len(self.words) if self.is_wrapped else 1):
            yield " ".join(self.words[start:])
            yield shlex.join(self.words[start:])


def simple_command(script: str) -> SimpleCommand | None:
    """Nothing if the string has more of the shell's syntax than quotes."""
    if len(script) > _LONGEST or not script.isascii() or not _SIMPLE.fullmatch(script):
        return None
    return SimpleCommand(
        script, shlex.split(script) if re.search("['\"]", script) else script.split()
    )


@dataclass(frozen=True)
class Pattern:
    written: str  # As in the file.
    body: str  # What stands in its brackets; `*` if it has none.

    @classmethod
    def of(cls, body: str) -> "Pattern":
        return cls(f"Bash({body})", body)

    @property
    def parts(self) -> list[str]:
        """The texts between its wildcards."""
        return re.sub(r":\*\Z", " *", self.body).split("*")

    def surely_matches(self, text: str) -> bool:
        return bool(self._sure.match(text))

    def may_match(self, command: SimpleCommand) -> bool:
        return any(map(self._possible.match, command.readings()))

    @functools.cached_property
    def _sure(self) -> re.Pattern[str]:
        parts = self.parts
        if "\\" in self.body or (self.body.endswith(":*") and len(parts) > 2):
            return _either()
        # A last wildcard after a space may be left out, if it is the only one.
        is_prefix = len(parts) == 2 and parts[0].endswith(" ") and not parts[1]
        return _either(parts, *[[parts[0][:-1]]] * is_prefix)

    @functools.cached_property
    def _possible(self) -> re.Pattern[str]:
        body = " ".join(self.body.replace("\\", "").split())
        # Without its word boundary, `:*` is a plain prefix.
        bodies = re.sub(r" ?:\*\Z", "*", body), body.removesuffix(" *")
        unquoted = (re.sub("['\"]", "", it) for it in bodies)
        return _either(*(it.split("*") for it in (*bodies, *unquoted)))


def _either(*choices: list[str]) -> re.Pattern[str]:
    """fnmatch's expressions don't backtrack, however many wildcards there are."""
    globs = dict.fromkeys("*".join(map(glob.escape, parts)) for parts in choices)
    return re.compile("|".join(map(fnmatch.translate, globs)) or "(?!)")
