"""A finding as a folder of files and a shell script, which need no argvfuzz."""

import itertools
import shlex
from collections.abc import Iterable
from pathlib import Path

from argvfuzz.errors import UserError
from argvfuzz.execute.samples import load_samples
from argvfuzz.inputs.input import Input, bytes_of
from argvfuzz.observe.access import HOME
from argvfuzz.observe.failure import Failure
from argvfuzz.targets.settings import ENV, SAMPLES
from argvfuzz.targets.spec import Spec

SCRIPT = "run.sh"

_HOME, _STDIN = ".run-home", ".run-stdin"
_START = f"""\
#!/bin/sh
# Runs the program, unconfined, in a temporary copy of this folder. Read the last lines first.
here=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd) && copy=$(mktemp -d) || exit 125
trap 'rm -rf "$copy"' EXIT
cp -pR "$here" "$copy/work" && cd "$copy/work" && mkdir "$copy/tmp" || exit 125
rm {SCRIPT} && mv {_HOME} {_STDIN} "$copy" || exit 125
export HOME="$copy/{_HOME}" TMPDIR="$copy/tmp" COLUMNS=80 LINES=24 PYTHONHASHSEED=0 PYTHONUTF8=1
"""


def write_reproducer(folder: Path, spec: Spec, given: Input, failure: Failure | None) -> None:
    command = spec.kind.command(failure, anywhere=True)
    if command is None:
        raise UserError(
            f"--into is for programs, and this is a finding of {spec.kind.description}."
        )
    if folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder} is not empty. Name a new folder.")
    samples = load_samples(spec[SAMPLES])
    files, folders = samples.with_built_in()
    files |= {
        name.replace(HOME, f"{_HOME}/", name.startswith(HOME)): data
        for name, data in given.files.items()
    }
    if SCRIPT in files:
        raise UserError(f"The input has a file named {SCRIPT}, which is the reproducer's own name.")
    files |= {_STDIN: given.stdin or b"", SCRIPT: _script(command, spec, given).encode()}
    for name in (*folders, _HOME):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
        if name == SCRIPT or name in samples.executable:
            (folder / name).chmod(0o755)


def _script(command: list[str], spec: Spec, given: Input) -> str:
    # A variable of `--env NAME` comes from whoever runs the script.
    variables = [*(it for it in spec[ENV] if "=" in it), *map("=".join, given.env.items())]
    start = ["env", "--", *variables, *command] if variables else command
    lines = [f"{_line([*start, *argv])} </dev/null" for argv in given.before]
    lines.append(f'cat "$copy/{_STDIN}" | {_line([*start, *given.argv])}')
    return _START + "".join(f"{line}\n" for line in lines)


def _line(words: Iterable[str]) -> str:
    """POSIX sh has no escapes in quotes, so printf makes each character that can't be shown."""

    def piece(plain: bool, characters: Iterable[str]) -> str:
        text = "".join(characters)
        octal = "".join(f"\\{byte:03o}" for byte in bytes_of(text))
        return shlex.quote(text) if plain else f"\"$(printf '{octal}')\""

    runs = (itertools.groupby(word, lambda it: it.isprintable() or it == "\n") for word in words)
    return " ".join("".join(itertools.starmap(piece, each)) or "''" for each in runs)
