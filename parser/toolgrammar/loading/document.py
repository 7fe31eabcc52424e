"""A YAML or TOML file, and the problems found in it."""

import os
import stat
from collections.abc import Iterable

from toolgrammar.errors import GrammarError, did_you_mean
from toolgrammar.files import SUFFIXES
from toolgrammar.loading.node import MAX_BYTES, Malformed, Node

MAX_PROBLEMS = 1000
_MAX_COMPARISONS = 100_000  # Of names, in all searches for a near one.


class Document:
    def __init__(self, path: str, root: Node | None = None) -> None:
        """With a `root`, the file is not read."""
        self.path = path
        self.problems: list[tuple[int, str]] = []
        self.comparisons = 0
        self.root = root or self._parse(read_text(path))

    def report(self, line: int, message: str) -> None:
        self.problems.append((line, message))
        if len(self.problems) > MAX_PROBLEMS:
            self.raise_problems()

    def suggest(self, name: str, known: Iterable[str]) -> str:
        if self.comparisons > _MAX_COMPARISONS:
            return ""
        names = list(known)
        self.comparisons += len(names)
        return did_you_mean(name, names)

    def raise_problems(self) -> None:
        """Raise GrammarError with all that has been reported, if anything has."""
        problems = sorted(dict.fromkeys(self.problems[:MAX_PROBLEMS]), key=lambda found: found[0])
        messages = [f"{self.path}:{line}: {message}" for line, message in problems]
        if len(self.problems) > MAX_PROBLEMS:
            messages.append(f"{self.path}: stopped at the limit of {MAX_PROBLEMS:,} errors.")
        if messages:
            raise GrammarError(*messages)

    def _parse(self, text: str) -> Node:
        try:
            if self.path.lower().endswith(".toml"):
                from toolgrammar.loading.toml_nodes import toml_nodes

                root = toml_nodes(text)
            else:
                from toolgrammar.loading.yaml_nodes import yaml_nodes

                root = yaml_nodes(text, self.problems)
        except Malformed as error:
            raise GrammarError(f"{self.path}:{error.line}: {error}.") from None
        if root is None:
            raise GrammarError(f"{self.path}: the file is empty.")
        return root


def read_text(path: str) -> str:
    try:
        mode = os.stat(path).st_mode
        if not stat.S_ISREG(mode):
            what = "a directory" if stat.S_ISDIR(mode) else "a device or pipe"
            raise GrammarError(f"{path}: this is {what}, not a file.")
        if not path.lower().endswith(SUFFIXES):
            raise GrammarError(f"{path}: the name must end in .yaml, .yml or .toml.")
        with open(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise GrammarError(f"{path}: {error.strerror}.") from None
    except ValueError as error:
        raise GrammarError(f"{path!r} is not a path: {error}.") from None
    if len(data) > MAX_BYTES:
        raise GrammarError(f"{path}: the file is larger than the limit of {MAX_BYTES >> 20} MiB.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise GrammarError(f"{path}:{line}: the text is not UTF-8. Save it as UTF-8.") from None
