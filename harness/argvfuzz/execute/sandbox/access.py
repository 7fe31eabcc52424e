"""Which files confined code may read and write."""

import contextlib
import glob
import os
import pwd
import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from argvfuzz.execute.sandbox.rules import Rules

_CHECKOUT = os.path.abspath(os.path.join(__file__, *[os.pardir] * 5))
_SYSTEM = """/bin /sbin /lib /lib32 /lib64 /libx32 /usr /etc /opt /proc /sys /nix /gnu /snap
    /var/lib /var/cache /run/current-system /home/linuxbrew /dev/random /dev/urandom"""
_SINKS = ("/dev/null", "/dev/zero", "/dev/full")
# What the programs in a `bin` folder need of its neighbours. The rest may hold credentials.
_BESIDE_PROGRAMS = "bin lib lib64 libexec include pyvenv.cfg versions version plugins installs"


class AllowedPaths(NamedTuple):
    """Real paths, each with a slash at its end. The methods take real paths too."""

    scratch: str
    writable: Sequence[str]
    readable: Sequence[str]
    listable: Sequence[str]

    def in_scratch(self, path: str) -> bool:
        return f"{path}/".startswith(self.scratch)

    def may_write(self, path: str) -> bool:
        return f"{path}/".startswith(tuple(self.writable))

    def may_read(self, path: str) -> bool:
        if f"{path}/".startswith((*self.readable, *self.writable)):
            return True
        return f"{path}/".startswith(tuple(self.listable)) and os.path.isdir(path)


def access_of(rules: Rules) -> AllowedPaths:
    """What the rules come to, with this process's interpreter, path and home."""
    user_homes = homes()
    code = _real([*rules.code, *_python()])
    readable = _real(rules.readable)
    for path in dict.fromkeys([*_real([*_SYSTEM.split(), *_programs_on_path()]), *code]):
        readable += _around(user_homes, path)
    for home in user_homes.intersection(code):
        readable += _modules_in(home)
    # Python lists a folder to import from it.
    listable = [path for path in code if any(_holds(path, home) for home in user_homes)]
    writable = _prefixes(map(os.path.realpath, [rules.scratch, *rules.writable, *_SINKS]))
    return AllowedPaths(writable[0], writable, _prefixes(readable), _prefixes(listable))


def _around(homes: set[str], path: str) -> Iterator[str]:
    """The path; or, if it holds the user's home, all else in it."""
    if not any(_holds(path, home) for home in homes):
        yield path
    elif path not in homes:
        for inner in glob.glob(f"{glob.escape(path)}/*"):
            if not os.path.islink(inner) and inner != "/dev":
                yield from _around(homes, inner)


def code_of(command: str | Sequence[str], folder: str = os.curdir) -> tuple[str, ...]:
    """Where the code of a command is: its programs, and the other files that it names."""
    try:
        words = shlex.split(command) if isinstance(command, str) else command
    except ValueError:
        return ()  # That is reported when the command is started.
    named = [os.path.join(folder, os.path.expanduser(word)) for word in words]
    files = [*named, *filter(None, (shutil.which(word) for word in words if "/" not in word))]
    return tuple(path for file in files if os.path.isfile(file) for path in _installation(file))


def rustup_home() -> str:
    """Where the toolchains are, for which the programs beside `rustup` only stand in."""
    return os.environ.get("RUSTUP_HOME") or f"{pwd.getpwuid(os.getuid()).pw_dir}/.rustup"


def _installation(file: str, depth: int = 3) -> Iterator[str]:
    """The file and its folder, the package or environment that it is part of, its interpreter."""
    for path in {os.path.abspath(file), os.path.realpath(file)}:
        yield from (path, *_with_neighbours(os.path.dirname(path)))
        if package := re.match(r".*?/node_modules(?=/)", path):
            yield package[0]
    if os.path.exists(os.path.join(os.path.dirname(file), "rustup")):
        yield rustup_home()
    try:
        with open(file, "rb") as script:
            first = re.match(rb"#! *(?:\S*/env +(?:-S +)?)?(\S+)", script.read(512))
    except OSError:
        return
    if first and depth and (interpreter := shutil.which(os.fsdecode(first[1]))):
        yield from _installation(interpreter, depth - 1)


def _programs_on_path() -> Iterator[str]:
    for folder in os.get_exec_path():
        if os.path.isabs(folder):
            yield from _with_neighbours(folder.rstrip("/") or "/")


def _with_neighbours(folder: str) -> Iterator[str]:
    yield folder
    parent, name = os.path.split(folder)
    if name == ".bin" or parent.endswith(".tools"):  # The second is what an export carries.
        yield parent
    elif name in ("bin", "sbin", "shims"):
        yield from (f"{parent}/{neighbour}" for neighbour in _BESIDE_PROGRAMS.split())
        yield from editable_projects(glob.glob(f"{glob.escape(parent)}/lib/python*/site-packages"))


def _python() -> Iterator[str]:
    yield from (sys.prefix, sys.base_prefix, sys.exec_prefix, sys.base_exec_prefix, *sys.path)
    yield os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    # In a checkout, the bundled grammars and their cases are beside the source roots.
    yield from (f"{_CHECKOUT}/{name}" for name in ("grammars", "corpus"))
    yield from filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(":"))
    yield from editable_projects(sys.path)


def editable_projects(import_path: Iterable[str]) -> Iterator[str]:
    """The projects that are installed from where they are, which the path doesn't always name."""
    for folder in import_path:
        for origin in glob.glob(f"{glob.escape(folder)}/*.dist-info/direct_url.json"):
            with open(origin, errors="replace") as file:
                text = file.read()
            if re.search(r'"editable": *true', text):
                yield from map(unquote, re.findall(r'"file://([^"]+)"', text))


def _modules_in(home: str) -> list[str]:
    """What may be read of a home that is itself the project folder."""
    folder = glob.escape(home)
    packages = map(os.path.dirname, glob.glob(f"{folder}/*/__init__.py"))
    files = [glob.glob(f"{folder}/{name}") for name in ("*.py", "*.grammar.*", "pyproject.toml")]
    return _real([*packages, *(file for found in files for file in found)])


def homes() -> set[str]:
    found = [os.environ.get("HOME", "")]
    with contextlib.suppress(KeyError):
        found.append(pwd.getpwuid(os.getuid()).pw_dir)
    # A system account's home may be `/` or `/bin`.
    return set(_real(filter(None, found))) - {"/", *_real(["/bin", "/sbin", "/usr/sbin"])}


def _real(paths: Iterable[str]) -> list[str]:
    present = (path for path in dict.fromkeys(paths) if os.path.exists(path or "."))
    return list(dict.fromkeys(map(os.path.realpath, present)))


def _prefixes(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"{path.rstrip('/')}/" for path in paths)


def _holds(folder: str, path: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")
