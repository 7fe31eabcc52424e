"""The function that needs a driver, behind one protocol for both languages."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from argvfuzz.drivers.verdict import Verdict


@dataclass(frozen=True)
class Draft:
    source: str
    notes: tuple[str, ...] = ()  # What the template couldn't work out.
    guessed: bool = False  # An argument may be outside what the function allows.
    excuses_last: bool = False  # The last draft's failure was its own fault, and is mended here.


@dataclass(frozen=True)
class DriverLanguage:
    name: str
    suffix: str
    comment: str  # What starts a line of comment.
    example_suffixes: tuple[str, ...]
    entry: str  # A word that every driver holds.
    rules: str  # What a model is told about drivers.
    # Finds the one function that a model is asked to rewrite, if it need not give the whole file.
    function: str = ""
    lesson: tuple[str, str] = ("", "")  # Such a request, and a good reply.


Drafts = Generator[Draft, Verdict, None]


class Subject(Protocol):
    language: DriverLanguage
    name: str  # As the user typed it.
    called: str  # As it stands at a call.

    def declaration(self) -> str:
        """How to reach the function, its signature, and the types that it needs."""

    def documentation(self) -> str:
        """Its comment or docstring."""

    def declarations(self, names: Iterable[str]) -> dict[str, str]:
        """The declarations of those names that the library has."""

    def drafts(self, documents: str) -> Drafts:
        """The template's drivers, best first. Each one's verdict is sent back."""

    def commands(self, driver: Path, in_sandbox: bool = False) -> tuple[str | None, str]:
        """The shell commands that build and run a driver."""

    def prepare(self) -> None:
        """Raise UserError if no driver could be validated here."""

    def validate(self, source: str, seconds: float) -> Verdict: ...
