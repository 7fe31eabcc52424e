"""Whether a run of a program has stayed near its surface, and what would take it further."""

import re
from dataclasses import dataclass

from argvfuzz.observe.instruments import Depth

_MOSTLY = 0.7  # Of the accepted lines. One error that ends so many is in the way of all else.
# By what the commonest error speaks of. The first that matches is given.
_REMEDIES = {
    r"\b(git|repository)\b": "--example with the commands that set the repository up: 'a && b'",
    r"token|credential|log ?in|logged|api.?key|variable|\b[A-Z]+_[A-Z_]+\b": (
        "--env NAME=VALUE with a made-up value for what it asks for"
    ),
    r"file|config|director|folder|project|found": "--samples FOLDER with the files that it needs",
}
_ALWAYS = (
    "--example with a line that works",
    "argvfuzz record PROGRAM -- COMMAND, with the command that runs its tests",
)


@dataclass(frozen=True)
class Shallowness:
    depth: Depth
    unreached: tuple[str, ...]  # Commands of which the parser accepted no line.
    stuck: tuple[str, ...]  # Those of which it did, and none ended well.

    @property
    def is_shallow(self) -> bool:
        depth = self.depth
        # A checker that says nothing, or exits with 1 for what it finds, has done its work.
        is_blocked = bool(depth.status and depth.message) and depth.share >= _MOSTLY
        return not depth.worked or is_blocked or bool(self.unreached or self.stuck)

    @property
    def remedies(self) -> list[str]:
        said = self.depth.message
        fitting = [
            it for words, it in _REMEDIES.items() if re.search(words, f"{said} {said.lower()}")
        ]
        return [*fitting[:1], *_ALWAYS] if self.is_shallow else []
