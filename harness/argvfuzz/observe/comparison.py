"""What the two programs of a compared run agree on as they are opened."""

from dataclasses import dataclass
from typing import Any

from argvfuzz.observe.changed_lines import ChangedLines


@dataclass
class Comparison:
    shares_workspace: bool = False  # With another process.
    workspace: Any = None  # The one that two executables in this process take turns with.
    old_root: str = ""  # The folder from which another version is imported.
    trees: tuple[str, str] | None = None  # The tops of the work tree and of a git revision.
    # A Python program fills these in.
    root: str = ""
    package: str = ""
    changed_lines: ChangedLines | None = None

    def locate(self, root: str, package: str) -> ChangedLines | None:
        """Say from which folder the program's package is imported."""
        self.root, self.package = root, package
        if self.old_root:
            folders = [(root, self.old_root), *filter(None, [self.trees])]
            self.changed_lines = ChangedLines(folders, package, is_goal=bool(self.trees))
        return self.changed_lines
