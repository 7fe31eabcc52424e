"""Programs run in the sandbox, with a scratch folder and none of the user's secrets."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL

from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.execute.child import Child
from argvfuzz.inputs.quoting import shell_line

_INHERITED = (
    "PATH",
    "LD_LIBRARY_PATH",
    "LIBRARY_PATH",
    "CPATH",
    "C_INCLUDE_PATH",
    "PKG_CONFIG_PATH",
    "ASAN_SYMBOLIZER_PATH",
)
_LOG_LIMIT = 16 << 20
_PATIENCE = 600
_DISK_MB = 1024
_PATH_IN_WORD = re.compile(r"(?:-[A-Za-z]+)?(/.*)")


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="argvfuzz-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


def started(
    argv: Sequence[str],
    scratch: Path,
    log: Path,
    variables: Mapping[str, str] | None = None,
    code: Sequence[str] = (),
) -> Child:
    """The running program, for a `with` block that ends it and all that it started."""
    if reason := sandbox.unavailable():
        raise UserError(f"Drivers are built and run only in the sandbox, but {reason}.")
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment |= {"HOME": str(scratch), "TMPDIR": str(scratch), "LC_ALL": "C.UTF-8"}
    environment |= variables or {}
    with log.open("wb") as output:
        command = sandbox.command(argv, _rules([*argv, *code], scratch, environment))
        return Child(command, environment, scratch, stdin=DEVNULL, stdout=output, stderr=output)


def line(driver: Path, argv: Sequence[str], variables: Mapping[str, str]) -> str:
    """A shell command that runs a driver in the sandbox, in a folder beside it."""
    folder = driver.with_name("work")
    readable = dict.fromkeys(_rules(argv, folder, variables).code)
    settings = ["env", *map("=".join, variables.items())] if variables else []
    return shell_line([*sandbox.entrance(), str(folder), *readable, "--", *settings, *argv])


def _rules(words: Sequence[str], scratch: Path, environment: Mapping[str, str]) -> sandbox.Rules:
    """Of the user's home it may read the project, and the libraries that it is pointed to."""
    code = ["/", os.getcwd()]
    for name, value in environment.items():
        code += value.split(os.pathsep) if name.endswith("PATH") else []
    for path in (Path(found[1]) for word in words if (found := _PATH_IN_WORD.fullmatch(word))):
        folder = path if path.is_dir() else path.parent
        code += [str(folder), str(folder.parent)]  # A source includes from beside its folder.
    return sandbox.Rules(str(scratch), code=tuple(code), disk_mb=_DISK_MB)


def run(
    argv: Sequence[str], scratch: Path, variables: Mapping[str, str] | None = None
) -> tuple[bool, str]:
    """Whether the program succeeded, and what it printed."""
    log = scratch / "output"
    with started(argv, scratch, log, variables) as process:
        status = process.wait(_PATIENCE)
    if status is None:
        return False, f"{argv[0]} did not finish in {_PATIENCE} seconds."
    return status == 0, read_log(log)


def read_log(log: Path) -> str:
    """The end of a file that confined code wrote."""
    # Confined code can leave a link here, to make us read a file into a prompt.
    if log.is_symlink() or not log.is_file():
        return ""
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - _LOG_LIMIT))
        return file.read().decode("utf-8", "replace")
