"""A finding as a folder of files and a shell script that repeats it."""

import contextlib
import itertools
import shlex
from collections.abc import Iterable
from pathlib import Path

from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.execute.limits import MEMORY_LIMIT_MB
from argvfuzz.execute.samples import load_samples
from argvfuzz.execute.variables import INHERITED, UNATTENDED
from argvfuzz.inputs.input import Input, bytes_of, is_utf_8
from argvfuzz.observe.access import HOME
from argvfuzz.observe.failure import MEMORY, Failure
from argvfuzz.targets.opening import rules_for
from argvfuzz.targets.settings import ENV, SAMPLES
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.wording import why_confined

SCRIPT = "run.sh"

_HOME, _STDIN = ".run-home", ".run-stdin"
_NAMESAKE = ".run-namesake"  # Stands in for the input's own file of the script's name.
# The folders lie as they do in a run, so that `..` means the same.
_START = f"""\
here=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd) && copy=$(mktemp -d) || exit 125
trap 'chmod -R u+rwX "$copy"; rm -rf "$copy"' EXIT
world=$copy/world
mkdir -p "$world/tmp" && cp -pR "$here" "$world/work" && cd "$world/work" || exit 125
rm {SCRIPT} && mv {_HOME} "$world/home" && mv {_STDIN} "$copy" || exit 125
"""
_OWN_FOLDERS = 'HOME="$world/home" TMPDIR="$world/tmp" PWD="$world/work"'
_NOT_PASSED = ("HOME", "TMPDIR", "XDG_CACHE_HOME", "ARGVFUZZ_WITHOUT")
_SETTINGS = (
    "COLUMNS=80",
    "LINES=24",
    "PYTHONHASHSEED=0",
    "PYTHONUTF8=1",
    "PYTHONBREAKPOINT=0",
    "PYTHONDONTWRITEBYTECODE=1",
)


def write_reproducer(folder: Path, spec: Spec, given: Input, failure: Failure | None) -> None:
    command = spec.kind.command(failure, anywhere=True)
    if command is None:
        raise UserError(
            f"--into is for programs, and this is a finding of {spec.kind.description}."
        )
    if folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder} is not empty. Name a new folder.")
    secrets = spec.secrets  # It watches from now on, and so learns of private samples.
    samples = load_samples(spec[SAMPLES])
    files, folders = samples.with_built_in()
    files |= {name: secrets.hide(data, b"x") for name, data in samples.files.items()}
    for name in (*folders, _HOME):
        (folder / _place(name)).mkdir(parents=True, exist_ok=True)
    for name, data in (files | dict(given.files)).items():
        path = folder / _place(name)
        # A run, too, leaves out a file that has a folder or another file in its way.
        with contextlib.suppress(IsADirectoryError, NotADirectoryError, FileExistsError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            if name in samples.executable:
                path.chmod(0o755)
    (folder / _STDIN).write_bytes(given.stdin or b"")
    namesake = (folder / _NAMESAKE).exists()
    (folder / SCRIPT).write_bytes(_script(command, spec, given, failure, namesake).encode())
    (folder / SCRIPT).chmod(0o755)


def _place(name: str) -> str:
    if name.startswith(HOME):
        return f"{_HOME}/{name.removeprefix(HOME)}"
    return _NAMESAKE + name.removeprefix(SCRIPT) if name.partition("/")[0] == SCRIPT else name


def _script(
    command: list[str], spec: Spec, given: Input, failure: Failure | None, namesake: bool
) -> str:
    reason = why_confined(failure, given)
    how = f"in argvfuzz's sandbox, as {reason}" if reason else "unconfined"
    lines = ["#!/bin/sh", "# Runs the program in a temporary copy of this folder,", f"# {how}."]
    lines.append(_START.rstrip())
    if namesake:
        lines.append(f"mv {_NAMESAKE} {SCRIPT} || exit 125")
    if failure and failure.check == MEMORY and spec.kind.python_code:
        lines.append(f"ulimit -d {2 * MEMORY_LIMIT_MB << 10}")
    start = [*(_confinement(spec) if reason else []), *_environment(spec, given), _line(command)]
    lines.append("program() {\n  " + " \\\n    ".join(start) + ' "$@"\n}')
    lines += [f"program {_line(argv)} </dev/null" for argv in given.before]
    stdin = f'"$copy/{_STDIN}"' if given.stdin else "/dev/null"
    lines.append(f"program {_line(given.argv)} <{stdin}")
    return "".join(f"{line}\n" for line in lines)


def _confinement(spec: Spec) -> list[str]:
    """Where the sandbox is missing, this fails, and so the program is never started."""
    rules = rules_for(spec, "")
    readable = _line(dict.fromkeys([*rules.code, *rules.readable]))
    enter = """sh -c 'cd world/work && exec "$@"' sh"""
    return [f'{_line(sandbox.entrance())} "$copy" {readable} --', enter]


def _environment(spec: Spec, given: Input) -> list[str]:
    """The variables of a run and no others, as one such as XDG_CONFIG_HOME leads to real files."""
    names = [name for name in INHERITED.split() if name not in _NOT_PASSED]
    # A variable of `--env NAME` comes from whoever runs the script.
    names += [name for name in spec[ENV] if name.isidentifier()]
    passed = " ".join(f'${{{name}+"{name}=${name}"}}' for name in names)
    # In a run, stdin is strict and stdout is not. Python has one setting for both.
    errors = "backslashreplace" if is_utf_8(given.stdin) else "strict"
    settings = [*_SETTINGS, *map("=".join, UNATTENDED.items()), f"PYTHONIOENCODING=utf-8:{errors}"]
    settings += [*(it for it in spec[ENV] if "=" in it), *map("=".join, given.env.items())]
    return [f"env -i -- {passed}", _OWN_FOLDERS, _line(settings)]


def _line(words: Iterable[str]) -> str:
    """POSIX sh has no escapes in quotes, so printf makes each character that can't be shown."""

    def piece(plain: bool, characters: Iterable[str]) -> str:
        text = "".join(characters)
        octal = "".join(f"\\{byte:03o}" for byte in bytes_of(text))
        return shlex.quote(text) if plain else f"\"$(printf '{octal}')\""

    runs = (itertools.groupby(word, lambda it: it.isprintable() or it == "\n") for word in words)
    return " ".join("".join(itertools.starmap(piece, each)) or "''" for each in runs)
