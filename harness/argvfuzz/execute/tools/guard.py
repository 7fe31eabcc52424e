"""Two guards for generated lines: the sandbox is proved, and their words stay at home."""

import os
import re
import sys
from collections.abc import Iterable, Sequence

from argvfuzz.errors import UserError
from argvfuzz.execute.sandbox import Sandbox, unsupervised
from argvfuzz.execute.tools.fixture import HERE
from argvfuzz.execute.tools.strings import ToolCommand, split_redirection
from argvfuzz.execute.variables import inherited
from argvfuzz.inputs.input import Input, bytes_of, text_of
from toolgrammar import Action, Script
from toolgrammar.schema import Language

NEVER_RUN = ("sudo", "sudoedit", "su", "doas", "pkexec")
MOST_STEPS_UP = 3  # A fixture lies deeper than this in the scratch folder.

_SCRIPTED = tuple(language.value for language in Language)
_HARMLESS_PATH = re.compile(
    rf"""(?:file:(?://)?)?{HERE}(?=/|\Z)|/dev/(?:null|stdout|stderr|stdin|fd/\d)(?=["\n]|\Z)"""
)
_AUTHORITY = re.compile(r"(?<!:)://(?:[^/@\s]*@)?([^/:\s]*)|\w@([^/:@{\s]+):")
_ABSOLUTE = re.compile(r"(?:^(?:-\w+)?|[\s=:,;@'\"<>|&(])(?:/|~[^/\s])")
# In a script a slash is mostly a delimiter. These are the places where it begins a file's name.
_ABSOLUTE_IN_SCRIPT = re.compile(
    r'[wWrR]\s*/(?![;\s]|\Z)|[<>]\s*"/|/(?:bin|boot|dev|etc|home|lib|mnt|opt|proc|root|run|sys|tmp|usr|var)\b'
)
_NAMED_HOST = re.compile(
    r"\d+(?:\.\d+){3}|\[[\da-f:]+\]|\w\.(?:com|net|org|io|dev|edu|gov)\b", re.I
)
_HOST_FIELD = re.compile(r"url|uri|host|server|proxy|address|endpoint", re.I)
_REMOTE_FIELD = re.compile(r"remote|repo|archive|file", re.I)
_ATTEMPTS = """
import _socket, sys
for attempt in lambda: open(sys.argv[1], "a").write("x"), _socket.socket:
    try:
        attempt()
    except PermissionError:
        print("refused")
"""


def may_run(program: str, argv: Sequence[str], reading: object) -> bool:
    """Whether the second guard lets a line through. `reading` is the grammar's."""
    found = commands(program, reading)
    if any(name in NEVER_RUN for name, _ in found):
        return False
    fields = [
        (name, word)
        for _, action in found
        for name, value in action.fields.items()
        for word in (value if isinstance(value, tuple) else [value])
        if isinstance(word, str)
    ]
    return _stays_inside(argv, fields, scripts=any(name in _SCRIPTED for name, _ in found))


def may_give(given: Input) -> bool:
    """The same for an input's variables, stdin and files: a tool may take words from any."""
    texts = map(text_of, [given.stdin or b"", *given.files.values()])
    lines = (line for text in texts for line in re.split(r"[\0\n]", text) if line)
    variables = _stays_inside(list(given.env.values()), given.env.items(), scripts=False)
    return variables and all(_stays_inside([line], (), scripts=False) for line in lines)


def may_run_string(string: Sequence[ToolCommand], reading: Script) -> bool:
    """The same for a shell string: its commands, the files that it opens and the input it gives."""
    targets = [split_redirection(it)[1] for command in string for it in command.redirections]
    # One command may leave the next a link or a folder to go up from, so their steps add up.
    words = [*targets, *(word for command in string for word in command.argv)]
    inner = [word for argv in reading.argvs for word in argv[1:]]
    given = Input([], stdin=bytes_of("\n".join(line for it in string for line in it.stdin)))
    found = [it for command in reading.commands for it in commands(*command)]
    scripts = any(name in _SCRIPTED for name, _ in found)
    return (
        all(may_run(name, (), action) for name, action in reading.commands)
        and _stays_inside(words, (), scripts)
        and all(_stays_inside([word], (), scripts) for word in inner)
        and _stays_inside([*targets, *reading.writes], (), scripts=False)
        and may_give(given)
    )


def commands(program: str, reading: object) -> list[tuple[str, Action]]:
    """The program and reading of a line and of each command in it, outermost first."""
    if not isinstance(reading, Action):
        return []
    return [(program, reading), *(it for inner in reading.commands for it in commands(*inner))]


def _stays_inside(argv: Sequence[str], fields: Iterable[tuple[str, str]], scripts: bool) -> bool:
    """Whether each path is in the scratch folder, and each host is this one or none.

    `fields` has the name and value of each field. With `scripts` some words are sed or awk.
    """
    if sum(word.count("..") for word in argv) > MOST_STEPS_UP:
        return False
    for word in argv:
        word = _HARMLESS_PATH.sub("x", word)
        hosts = [found[1] if found[2] is None else found[2] for found in _AUTHORITY.finditer(word)]
        if not all(map(_is_harmless_host, hosts)) or _NAMED_HOST.search(word):
            return False
        if (_ABSOLUTE_IN_SCRIPT if scripts else _ABSOLUTE).search(word.replace("://", "x")):
            return False
    return all(_names_no_other_host(name, value, scripts) for name, value in fields)


def _names_no_other_host(name: str, value: str, scripts: bool) -> bool:
    """A tool takes a bare word for a host in some fields, and `host:path` in others."""
    if scripts and _REMOTE_FIELD.search(name) and value.startswith("/"):
        return bool(_HARMLESS_PATH.match(value))
    if "://" in value or "::" in value or _HARMLESS_PATH.match(value):
        return True
    host, colon, _ = value.partition("/")[0].partition(":")
    if _HOST_FIELD.search(name):
        return host in ("", ".", "..") or _is_harmless_host(host)
    return not (colon and host and _REMOTE_FIELD.search(name)) or _is_harmless_host(host)


def _is_harmless_host(host: str) -> bool:
    return host.rpartition("@")[2] == "localhost" or host.endswith(".invalid")


def prove(box: Sandbox) -> None:
    """Raise UserError unless a program in the sandbox is refused a write outside, and a socket."""
    if not box.supervised:
        raise UserError(f"--installed can't watch a tool here: {unsupervised()}.")
    with box.witness() as path:
        argv = [sys.executable, "-I", "-S", "-c", _ATTEMPTS, path]
        ran = box.run(argv, inherited(), box.access.scratch, seconds=120)
        intact = os.path.getsize(path) == 0
    noted = {note.act for note in ran.report.refusals}
    if not intact or ran.out.split() != [b"refused"] * 2 or not {"write", "network"} <= noted:
        raise UserError(
            "The sandbox did not refuse both a write outside its folder and a network socket, "
            f"so no line is run. {ran.err.decode(errors='replace')[-500:]}".strip()
        )
