"""The Python that a script names in its first lines, and its libraries. Nothing is run to tell."""

import functools
import glob
import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from argvfuzz.errors import UserError

_OURS = "{}.{}".format(*sys.version_info)
# pip starts a script through sh where the interpreter's path is long or has a space.
_THROUGH_SH = re.compile(r"""#!/bin/sh\n'{3}exec' ["']?(/.*?)["']? "\$0" """)
_DIRECTLY = re.compile(r"#! *(\S*/env +(?:-S +)?)?(\S+)")
_LIBRARIES = (
    "{home}/.local/lib/python{version}/site-packages",
    "{prefix}/local/lib/python{version}/dist-packages",
    "{prefix}/lib/python{version}/site-packages",
    "{prefix}/lib/python3/dist-packages",
)


@dataclass(frozen=True)
class Interpreter:
    path: str
    version: str
    libraries: tuple[str, ...]  # None of them is on this process's own import path.
    pinned: bool  # The script names this one, and not whichever is on the PATH.

    @property
    def is_foreign(self) -> bool:
        """Compiled libraries load only in the version of Python that they were built for."""
        return self.pinned and self.version != _OURS

    def editable_sources(self) -> Iterator[str]:
        for folder in self.libraries:
            for file in glob.glob("*.dist-info/direct_url.json", root_dir=folder):
                with open(os.path.join(folder, file), "rb") as origin:
                    url = str(json.load(origin).get("url"))
                yield from [unquote(url.removeprefix("file://"))] * url.startswith("file://")

    def require_ours(self, script: str) -> None:
        if not self.is_foreign:
            return
        pipx = re.search(r"/pipx/venvs/([^/]+)/bin/", self.path)
        python = shlex.quote(self.path)
        install = f"pipx inject {pipx[1]}" if pipx else f"{python} -m pip install"
        if tuple(map(int, self.version.split("."))) < (3, 11):
            raise UserError(
                f"{script} runs on Python {self.version}, and argvfuzz needs 3.11 or later. Install"
                f" the program beside argvfuzz: {shlex.quote(sys.executable)} -m pip install NAME"
            )
        raise UserError(
            f"{script} runs on Python {self.version}, and this argvfuzz on {_OURS}. Install"
            f" argvfuzz beside it, and run it from there:\n  {install} PATH_OF_ARGVFUZZ\n"
            f"  {python} -m argvfuzz run {shlex.quote(script)}"
        )


def python_command(absolute: bool) -> str:
    """What starts this Python from a shell."""
    found = "" if absolute else shutil.which("python3") or ""
    return (
        "python3" if os.path.dirname(found) == os.path.dirname(sys.executable) else sys.executable
    )


def is_python_script(path: str) -> bool:
    return os.path.isfile(path) and (path.endswith(".py") or _named_in(path) is not None)


@functools.cache  # It is asked again once the sandbox hides the answer.
def interpreter_of(script: str) -> Interpreter | None:
    """Nothing if it is this one, or is not on this machine."""
    name = _named_in(script)
    path = name and shutil.which(name)
    if not name or not path:
        return None
    prefix, home = os.path.dirname(os.path.dirname(path)), os.path.expanduser("~")
    if virtual := os.path.exists(f"{prefix}/pyvenv.cfg"):
        versions = re.findall(r"python(\d+\.\d+)", " ".join(os.listdir(f"{prefix}/lib")))
    else:
        prefix = os.path.dirname(os.path.dirname(os.path.realpath(path)))
        versions = re.findall(r"python(\d+\.\d+)", os.path.basename(os.path.realpath(path)))
    if not versions or os.path.realpath(prefix) == os.path.realpath(sys.prefix):
        return None
    folders = [it.format(home=home, prefix=prefix, version=versions[0]) for it in _LIBRARIES]
    libraries = filter(os.path.isdir, folders[virtual:] if versions[0] == _OURS else ())
    return Interpreter(path, versions[0], tuple(libraries), pinned=os.path.isabs(name))


def _named_in(script: str) -> str | None:
    try:
        with open(script, encoding="utf-8-sig", errors="surrogateescape") as file:
            start = file.read(1000)
    except OSError:
        return None
    found = _THROUGH_SH.match(start) or _DIRECTLY.match(start)
    name = found.groups()[-1] if found else ""
    return name if re.match(r"python|pypy", os.path.basename(name)) else None
