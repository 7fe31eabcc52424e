"""What a program took from outside its command line, and what it left."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

HOME = "~/"  # Begins the name of a file in the scratch home folder.
EVERY_VARIABLE = "*"

_VARIABLE = re.compile(r"[A-Za-z_]\w{0,80}", re.ASCII)
# These change how any program starts, or where its scratch folder is.
_NOT_ITS_OWN = re.compile(r"PATH|HOME|PWD|TMPDIR|(LD_|PYTHON|\w+SAN_|MALLOC_|ARGVFUZZ).*|_.*")


@dataclass(frozen=True)
class Access:
    """Files have the names that an input gives them. The order is that of the first access."""

    read: tuple[str, ...] = ()
    sought: tuple[str, ...] = ()  # Looked for, and not there.
    listed: tuple[str, ...] = ()  # Folders.
    executed: tuple[str, ...] = ()  # Run as code, so what is wrong with them is not its fault.
    variables: tuple[str, ...] = ()  # With `EVERY_VARIABLE` if it went through them all.
    stdin: bool = False
    written: Mapping[str, bytes] = field(default_factory=dict)  # New and changed files.

    def after(self, earlier: "Access") -> "Access":
        """With what an earlier step of the same run, such as an import, has asked for."""
        if not earlier.sought and not earlier.variables:
            return self
        sought, variables = earlier.sought + self.sought, earlier.variables + self.variables
        return replace(self, sought=sought, variables=variables)


def name_of(path: str, work: str, home: str) -> str | None:
    """An input's name for a path, given from `work`; nothing if an input can't put a file there."""
    path = os.path.normpath(os.path.join(work, path))
    if path == work:
        return os.curdir
    for folder, prefix in ((work, ""), (home, HOME)):
        if path.startswith(folder + os.sep) and "\0" not in path:
            return prefix + path[len(folder) + 1 :]
    return None


def path_of(name: str, work: str, home: str) -> str:
    return f"{home}/{name.removeprefix(HOME)}" if name.startswith(HOME) else f"{work}/{name}"


def is_programs_own(variable: str) -> bool:
    """Whether an input may set a variable that the program reads."""
    return bool(_VARIABLE.fullmatch(variable)) and not _NOT_ITS_OWN.fullmatch(variable)
