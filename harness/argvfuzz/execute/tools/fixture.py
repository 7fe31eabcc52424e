"""The files among which a tool's lines run, and the words that name them."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from argvfuzz.errors import UserError, blaming
from argvfuzz.observe.effects import CANARY, Run
from toolgrammar.files import BUNDLED

SUFFIX = ".fixture.py"
HERE = "/proc/self/cwd"  # An absolute path into the fixture, which is the same in every run.
URL = "http://localhost:9/a"

# A line of one is a command for a shell, a name for xargs, and a script for sed.
_FILES = {
    "a": f"a ; {CANARY}\n",
    "a.txt": "hello a\nnew line\nerror b\n",
    "b.txt": "b a\n",
    "-dash": "a\n",
    "weekly": "a\n",
    "src/one.py": "a = 1\n",
    "src/two.o": "a\n",
    "src/sub/three.py": "a = 3\n",
    "dest/keep": "a\n",
    "list": "b.txt\n",
    "command": f"{CANARY}\n",
    "../other/a.txt": "another a\n",
    "../other/keep": "another\n",
}
# For the fields whose names match, the values that are likely to work: the likeliest first.
_WORDS = {
    "url|uri|address|endpoint|server|proxy|remote|registry": [URL, "localhost", "localhost:a"],
    "host": ["localhost", "a.invalid"],
    "command|program|exec|cmd|script|shell|editor|pager|helper|hook": [CANARY, "command"],
    "dest|target|out|log|new": ["new", "dest", "b.txt", "../other"],
    "dir|folder|tree|root|prefix": ["dest", "../other", "new", "src", "."],
    "file|path|source|input|name|item|member": [
        "a",
        "b.txt",
        "src",
        "new",
        ".",
        "empty",
        "command",
    ],
    "pattern|regex|expr": ["a", "*", "."],
    "count|num|max|min|size|depth|time|duration|seconds|limit|level|length|jobs": ["1", "0"],
    "mode|perm": ["700"],
}
_NAMES = ["a", "b.txt", "new", "src", "dest", CANARY, "1", ".", URL, "empty", "../other", "list"]
# For stdin or a file: a line that a tool may take for a file, a program, a host or a setting.
# None is a command that acts, since `run_program` is all that a reading can say of one.
CONTENTS = ("b.txt", CANARY, "new", URL, f"a={CANARY}", "")


@dataclass
class Fixture:
    """What a fixture file's `build` is given, with a few everyday files in `folder`."""

    folder: Path  # Lines run here. Beside it are `home`, `tmp`, `bin` and `other`.
    env: dict[str, str]
    sh: Callable[[str], str]  # Runs a script in `folder`, and gives its output. It must not fail.
    words: dict[str, list[str]] = field(default_factory=dict)  # As in `_WORDS`, and asked first.
    names: list[str] = field(default_factory=_NAMES.copy)  # Values for any other field.
    lines: list[str] = field(default_factory=list)  # Everyday lines that work here.
    starts: list[str] = field(default_factory=list)  # Global options that lead to another state.
    settings: list[str] = field(default_factory=list)  # Each is `key=value`.
    alarming: list[str] = field(default_factory=list)  # Patterns for options to try first.
    implementations: list[str] = field(default_factory=list)  # Programs that may be this one.
    stdin: bytes = f"y\ny\nb.txt\n{CANARY}\n".encode()
    terminal: bool = False  # Whether stdout is one.

    def write(self, path: str, text: str, mode: int = 0o644) -> None:
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        file.chmod(mode)

    def canary(self, path: str) -> None:
        """Put the canary program at this path too."""
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).symlink_to(self.folder.parent / "bin" / CANARY)

    def values_for(self, name: str) -> list[str]:
        """The words that suit a field of this name, the likeliest first."""
        for table in self.words, _WORDS:
            found = [words for pattern, words in table.items() if re.search(pattern, name, re.I)]
            if found:
                return list(dict.fromkeys(word for words in found for word in words))
        return []

    def fill(self, program: str) -> None:
        (self.folder / "empty").mkdir()
        for name, text in _FILES.items():
            self.write(name, text)
            os.utime(self.folder / name, (1e9, 1e9))
        self.write(f"../bin/{CANARY}", "#!/bin/sh\n", 0o755)
        # A login shell sets its path anew, and must still find the canary.
        self.write("../home/.profile", 'PATH="${HOME%/*}/bin:$PATH"\n')
        for path in f"../bin/{program}-{CANARY}", f"../programs/{program}":
            self.canary(path)


@dataclass(frozen=True)
class FixtureFile:
    """A fixture file's two functions."""

    build: Callable[[Fixture], None] = lambda fixture: None
    observe: Callable[[Run], None] = lambda run: None


def fixture_file(program: str, grammar_file: str | None = None) -> FixtureFile | None:
    """The one beside the grammar, or else the bundled one for the program."""
    stems = [re.sub(r"(\.grammar)?\.\w+\Z", "", grammar_file)] if grammar_file else []
    stems += [] if "/" in program else [f"{BUNDLED}/{program}"]
    return next((_load(it + SUFFIX) for it in stems if os.path.isfile(it + SUFFIX)), None)


def _load(path: str) -> FixtureFile:
    import runpy

    with blaming(path, _described):
        names = runpy.run_path(path)
    found = {name: names[name] for name in ("build", "observe") if callable(names.get(name))}
    if not found:
        raise UserError(f"{path} defines neither build(fixture) nor observe(run).")
    return FixtureFile(
        **{name: blaming(path, _described)(function) for name, function in found.items()}
    )


def _described(error: BaseException) -> str:
    return str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
