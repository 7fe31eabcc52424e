"""Turns a recorded call into an input, whose files lie in the scratch folder."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from argvfuzz.inputs.input import Input, bytes_of, is_utf_8, text_of
from argvfuzz.observe.access import HOME
from argvfuzz.recording.calls import RecordedCall
from argvfuzz.recording.inside.journal import is_within

# Test runners, shells and make set these for their own ends. The scratch folders replace others.
_NOT_THE_TESTS = re.compile(
    r"(PYTEST|COV_CORE|COVERAGE|TOX|NOX|UV|PIP|LD|AM|BASH|ARGVFUZZ)_.*|PYTHON.*|MAKE.*|\w+SAN_OPTIONS"
    r"|MFLAGS|PATH|HOME|USERPROFILE|(OLD)?PWD|SHLVL|_|TMP(DIR)?|TEMP|VIRTUAL_ENV|LC_CTYPE"
    r"|COLUMNS|LINES"
)
_PATH_START = r"(?:(?<![\w./~-])|(?<=^-\w))"  # Also after a short flag.
_NAME = r"""[^/\s"'<>:;,=|&()\[\]{}\\]+"""
# The folder of one test: as pytest makes it, or as mkdtemp does.
_TEST_FOLDER = rf"(?:/pytest-of-[^/]+/pytest-\d+)?(?:/popen-gw\d+)?/{_NAME}"
_KEEPS_FOLDER = ".keep"  # An input has no folder without a file.


@dataclass(frozen=True)
class Machine:
    project: str
    temporary: Sequence[str]
    may_keep: Callable[[str, bool], bool]  # Gets a file's path, and whether the tests wrote it.


def as_input(call: RecordedCall, machine: Machine) -> Input:
    files = {it: data for it, data in call.files.items() if machine.may_keep(it, it in call.new)}
    env = {name: it for name, it in call.env.items() if not _NOT_THE_TESTS.fullmatch(name)}
    words = [_without_climbing(word, call) for word in call.words]
    texts = [*words, *env.values(), *map(text_of, (call.stdin, *files.values()))]
    roots = _Roots(call, machine, texts, files)
    placed = {name: roots.in_data(data) for it, data in files.items() for name in roots.names(it)}
    for name in (name for folder in call.folders for name in roots.names(folder)):
        is_plain = name != os.curdir and not name.startswith(HOME) and name not in placed
        if is_plain and not any(it.startswith(f"{name}/") for it in placed):
            placed[f"{name}/{_KEEPS_FOLDER}"] = b""
    return Input(
        [*map(roots.in_text, words)],
        placed,
        roots.in_data(call.stdin) or None,
        {name: roots.in_text(value) for name, value in env.items()},
    )


def _without_climbing(word: str, call: RecordedCall) -> str:
    """`../data/a` would leave the scratch folder."""
    flag, name = re.findall(r"(?s)^(-[\w-]+=|)(.*)", word)[0]
    path = os.path.normpath(os.path.join(call.folder, name))
    is_known = path in call.files or path in call.folders
    return flag + path if is_known and os.pardir in name.split("/") else word


class _Roots:
    """The folders that become the scratch folder, or folders in it where names would clash."""

    def __init__(
        self, call: RecordedCall, machine: Machine, texts: list[str], files: Iterable[str]
    ) -> None:
        self._folder, self._home = call.folder, call.env.get("HOME") or None
        self._text = "\n".join(texts)
        named = [machine.project] if machine.project in self._text else []
        for temporary in machine.temporary:
            pattern = f"(?m){_PATH_START}{re.escape(temporary)}{_TEST_FOLDER}"
            for found in re.findall(pattern, self._text):
                is_folder = f"{found}/" in self._text or found in call.folders
                named += [found if is_folder else os.path.dirname(found)]
        self._prefixes = {call.folder: ""}
        self._prefixes |= {root: "" for root in named if not is_within(root, call.folder)}
        taken: dict[str, str] = {}
        for path in sorted(files, key=lambda it: not is_within(it, call.folder)):
            root, name = self._root_of(path), self._name_of(path)
            if root and name and taken.setdefault(name, root) != root:
                self._prefixes[root] = f"folder{[*self._prefixes].index(root)}/"
        roots = "|".join(map(re.escape, sorted({*self._prefixes} - {"/"}, key=len, reverse=True)))
        self._pattern = re.compile(
            rf"(?m){_PATH_START}({roots or '(?!)'})(?:/+(?={_NAME})|(?![\w.-]))"
        )

    def names(self, path: str) -> list[str]:
        """A file that the call can't have been led to is part of the program, and has none."""
        name, home = self._name_of(path), self._home
        if home is None or not is_within(path, home) or path == home:
            return [name] if name else []
        is_near = is_within(path, self._folder) and is_within(self._folder, home)
        in_home = HOME + os.path.relpath(path, home)
        if path in self._text or (is_near and name in self._text.split("\n")):
            return [name or in_home]
        return [in_home, *([name] if name and (is_near or home in self._text) else [])]

    def in_text(self, text: str) -> str:
        def relative(found: re.Match[str]) -> str:
            prefix = self._prefixes[found[1]]
            return prefix if found[0].endswith("/") else prefix.rstrip("/") or os.curdir

        return self._pattern.sub(relative, text)

    def in_data(self, data: bytes) -> bytes:
        """A binary file would break if a part of it changed its length."""
        return (
            bytes_of(self.in_text(text_of(data))) if is_utf_8(data) and b"\0" not in data else data
        )

    def _root_of(self, path: str) -> str | None:
        return max((it for it in self._prefixes if is_within(path, it)), key=len, default=None)

    def _name_of(self, path: str) -> str | None:
        root = self._root_of(path)
        return root and os.path.normpath(self._prefixes[root] + os.path.relpath(path, root))
