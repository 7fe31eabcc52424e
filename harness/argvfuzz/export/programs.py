"""What an export does for a target that starts a program: has it built, or carries it along."""

import os
import re
import shlex
import shutil
from pathlib import Path

from argvfuzz.errors import UserError
from argvfuzz.execute import child
from argvfuzz.execute.executable import files
from argvfuzz.export.bundle import Bundle
from argvfuzz.export.packing import local_path_in
from argvfuzz.targets.settings import AGAINST
from argvfuzz.targets.spec import Spec

_ASKING_SECONDS = 30.0


def check(spec: Spec, build_command: str | None) -> None:
    """Raise UserError unless another machine can come by the target's program."""
    kind = spec.kind
    if kind.tool:
        _check_tool(kind.tool)
    if not kind.executable:
        if build_command is not None:
            raise UserError(f"--build-command is for an executable, not for {kind.description}.")
    elif not Path(kind.executable).resolve().is_relative_to(Path(spec.folder).resolve()):
        raise UserError(
            f"{spec.name} can't be exported: {kind.executable} is not in the current folder."
            " Export it from the root of the project that builds it."
        )
    elif not (build_command or "").strip():
        raise UserError(
            f"{spec.name} can't be exported as it is, since it was built for this machine. Give the"
            " command that builds it, such as --build-command 'make CC=$CC'."
        )
    elif local := local_path_in(f"{build_command}/ " + f"{build_command}".replace(" ", "/"), spec):
        raise UserError(
            f"--build-command names {local}, which no other machine has. Write its paths as seen"
            " from the current folder."
        )


def steps(spec: Spec, build_command: str | None, bundle: Bundle) -> tuple[str, dict[str, str]]:
    """The template of the target's own part of the build, if it has one, and its values."""
    kind = spec.kind
    if kind.executable:
        paths = [kind.executable, *_built_too(spec)]
        folder, here = bundle.take_source(spec.folder, paths), os.path.realpath(spec.folder)
        programs = {it: os.path.relpath(os.path.realpath(it), here) for it in paths}
        return "program.sh", {
            "FOLDER": shlex.quote(os.path.relpath(folder, bundle.root)),
            "PROGRAMS": shlex.join(programs.values()),
            "STALE": shlex.join(name for it, name in programs.items() if not files.is_script(it)),
            "COMMAND": build_command or "",
        }
    if not kind.tool:
        return "", {}
    path, name = shutil.which(kind.tool) or "", shlex.quote(kind.tool)
    if not bundle.find(path) and (package := _package_of(path)):
        return "package.sh", {"TOOL": name, "PACKAGE": shlex.quote(package)}
    copy = os.path.relpath(bundle.take(path), bundle.root)
    return "tool.sh", {"TOOL": name, "COPY": shlex.quote(os.path.join(os.curdir, copy))}


def _built_too(spec: Spec) -> list[str]:
    """The program that it is compared with, if that is compiled."""
    other = spec[AGAINST]
    return [other] if os.path.isfile(other) and files.is_compiled(other) else []


def _check_tool(program: str) -> None:
    path = shutil.which(program)
    if path and files.is_script(path) and not files.is_shell_script(path):
        raise UserError(
            f"{program} can't be exported: it is a script, and a bot has neither its interpreter"
            " nor its modules."
        )


def _package_of(path: str) -> str | None:
    """Debian's package. The image has its own build of it, for its own C library."""
    if (query := shutil.which("dpkg-query")) is None:
        return None
    real = os.path.realpath(path)
    # A package may have put into /bin what is now in /usr/bin.
    ended = child.run([query, "-S", real, real.removeprefix("/usr")], {}, seconds=_ASKING_SECONDS)
    found = re.search(r"(?m)^([a-z0-9][a-z0-9+.-]+)(?::\w+)?: /", os.fsdecode(ended.out))
    return found[1] if found else None
