"""The settings that say what a target is, and those that every kind of target has."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


def always(value: str) -> bool:
    return True


def never(value: str) -> bool:
    return False


@dataclass(frozen=True)
class Setting(Generic[T]):
    """A key of a stored target. Its default gives its type: text, texts, a number or a switch."""

    name: str
    default: T
    help: str = ""  # With one, it is an option of the command line too.
    metavar: str | None = None
    is_path: Callable[[str], bool] = never  # A path is stored as seen from the project.
    is_command: bool = False  # A command line whose words may be paths.
    says_what: bool = True  # Whether it says what is tested, rather than how.
    excuses: bool = False  # Its values name failures that are none, in earlier findings too.

    @property
    def flag(self) -> str:
        return ("--no-" if self.default is True else "--") + self.name.replace("_", "-")

    def moved(self, value: T, move: Callable[[str], str]) -> object:
        """The value, with each path in it passed through `move`."""
        if isinstance(value, tuple):
            return tuple(move(item) if self.is_path(item) else item for item in value)
        return move(value) if value and isinstance(value, str) and self.is_path(value) else value


PATH: Setting[tuple[str, ...]] = Setting(
    "path",
    (),
    "Put this at the front of the target's import path.",
    "DIR",
    is_path=always,
    says_what=False,
)
# Where the user stood: importable, and the folder of a command.
FOLDER = Setting("folder", os.curdir, is_path=always, says_what=False)
TIMEOUT = Setting("timeout", 5.0, "An input that takes longer is a hang.", says_what=False)
SANDBOX = Setting("sandbox", True, "Run the target with all of your rights.", says_what=False)
ENV: Setting[tuple[str, ...]] = Setting(
    "env",
    (),
    "Give the target this variable. The value of a NAME alone is never stored.",
    "NAME[=VALUE]",
    says_what=False,
)
ALLOW_READ: Setting[tuple[str, ...]] = Setting(
    "allow_read",
    (),
    "Let the target read this file or folder too.",
    "PATH",
    is_path=always,
    says_what=False,
)

# For kinds whose target is a whole program.
SAMPLES: Setting[tuple[str, ...]] = Setting(
    "samples",
    (),
    "Copy this file, or what this folder holds, into the scratch folder.",
    "PATH",
    is_path=always,
)
EXAMPLE: Setting[tuple[str, ...]] = Setting(
    "example", (), "Start from this line, without the program's name.", "LINE", says_what=False
)
ONLY: Setting[tuple[str, ...]] = Setting(
    "only", (), "Fuzz only this subcommand.", "COMMAND", says_what=False
)
SKIP: Setting[tuple[str, ...]] = Setting(
    "skip", (), "Never use this subcommand or flag.", "COMMAND_OR_FLAG", says_what=False
)
NO_PROJECT = Setting(
    "no_project", False, "Take nothing from the project's docs and tests.", says_what=False
)
AGAINST = Setting(
    "against",
    "",
    "Compare with this executable or script, folder or git revision.",
    "OTHER",
    is_path=lambda value: not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", value),
)
GUIDANCE = (SAMPLES, EXAMPLE, ONLY, SKIP, NO_PROJECT)

COMMON = (PATH, FOLDER, TIMEOUT, SANDBOX, ENV, ALLOW_READ)
