"""Holds a reading to what real bash did: each argv, variable and written file must be in it."""

import os
from collections.abc import Iterable, Iterator

from argvfuzz.execute.bash import WRAPPERS, BashTrace
from argvfuzz.inputs.quoting import shell_line
from argvfuzz.observe.failure import Failure
from toolgrammar import Action, Script

UNREAD_COMMAND = "unread-command"
UNREAD_VARIABLE = "unread-variable"
UNREAD_WRITE = "unread-write"

_SHELLS = ("bash", "dash", "sh")
_REAL_FILES = {*WRAPPERS, "exe", "rbash"}
# Given a word that is not yet known, these can start what they like.
_OPEN_ENDED = {*WRAPPERS, "[", "command", "printf", "test", "time", "wait"}
_MOST_WORDS = 256  # The sandbox notes no more of an argv.


def is_comparable(script: Script) -> bool:
    """Whether the reading claims to know all the programs that bash starts."""
    actions = list(_actions(script.commands))
    if any(name in _SHELLS and it.effects and "command" not in it.fields for name, it in actions):
        return False  # A shell reads a file or its input, which is `run_program`.
    if any("/" in name and os.path.basename(name) in _REAL_FILES for name, _ in actions):
        return False  # So is a path, and this one may lead to a program that is no stub.
    if any(name.startswith(("BASH", "SHELLOPTS")) for name in _assigned(script)):
        return False  # Behind `env`, these give an inner bash code, and are `run_program` too.
    if any(_is_login(argv) for argv in script.argvs):
        return False  # The machine's own profile starts programs.
    return script.complete or _OPEN_ENDED.isdisjoint(_programs(script))


def unread(script: Script, trace: BashTrace) -> Iterator[Failure]:
    """An incomplete reading still has to name every program, and to have `write_file`."""
    place = "complete" if script.complete else "incomplete"
    argvs = {argv[:_MOST_WORDS] if script.complete else argv[:1] for argv in script.argvs}
    assigned = _assigned(script)
    for started in trace.started:
        if (started.argv if script.complete else started.argv[:1]) not in argvs:
            message = f"bash ran {shell_line(started.argv)}, which the reading lacks"
            yield _failure(UNREAD_COMMAND, place, message, script)
        for name in started.env.keys() - assigned:
            message = f"bash set the variable {shell_line([name])}, which the reading lacks"
            yield _failure(UNREAD_VARIABLE, place, message, script)
    for path in trace.writes:
        if not _accounts_for(script, path):
            message = f"bash wrote {shell_line([path])}, which the reading lacks"
            yield _failure(UNREAD_WRITE, place, message, script)


def _accounts_for(script: Script, path: str) -> bool:
    # The real `find` writes files itself, and a name under /dev or /proc can stand for any file.
    unnamed = "find" in _programs(script) or any(
        part in ("dev", "proc") for it in script.writes for part in it.split("/")
    )
    if unnamed or not script.complete:
        return "write_file" in script.effects
    # A reading doesn't follow `cd`, so folders are not compared.
    return os.path.basename(path) in {os.path.basename(it.rstrip("/")) for it in script.writes}


def _actions(commands: Iterable[tuple[str, Action]]) -> Iterator[tuple[str, Action]]:
    for program, action in commands:
        yield program, action
        yield from _actions(action.commands)


def _assigned(script: Script) -> set[str]:
    values = (action.fields.get("assignments") for _, action in _actions(script.commands))
    return {word.partition("=")[0] for it in values if isinstance(it, tuple) for word in it}


def _programs(script: Script) -> set[str]:
    return {os.path.basename(argv[0]) for argv in script.argvs}


def _is_login(argv: tuple[str, ...]) -> bool:
    flags = (word for word in argv[1:] if word.startswith(("-", "+")))
    return os.path.basename(argv[0]) in _SHELLS and any("l" in flag for flag in flags)


def _failure(check: str, place: str, message: str, script: Script) -> Failure:
    said = {"argvs": script.argvs, "writes": script.writes, "effects": sorted(script.effects)}
    return Failure(check, place, message, (), readings={"reading": said})
