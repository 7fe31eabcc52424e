"""What the two programs of a compared run agree on as they are opened."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from argvfuzz.observe.changed_lines import ChangedLines


@dataclass
class ComparisonSetup:
    shares_workspace: bool = False  # With another process.
    workspace: Any = None  # The one that two executables in this process take turns with.
    # Of another version: the folder that it is imported from. Of a git revision also the work
    # tree's top, with its own.
    old_root: str = ""
    trees: Sequence[tuple[str, str]] = ()
    # A Python program fills these in.
    root: str = ""
    package: str = ""
    changed_lines: ChangedLines | None = None

    def locate(self, root: str, package: str) -> ChangedLines | None:
        """Say from which folder the program's package is imported."""
        self.root, self.package = root, package
        if self.old_root:
            self.changed_lines = ChangedLines([(root, self.old_root), *self.trees], package)
        return self.changed_lines
