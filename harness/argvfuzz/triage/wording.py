"""How a finding is put to a person, in a terminal, a page or a CI service."""

import re

from argvfuzz.execute.samples import FILES, FOLDERS
from argvfuzz.inputs.input import Input, is_utf_8
from argvfuzz.inputs.quoting import bare_command, first_few, fits_a_line, input_lines, listed
from argvfuzz.observe.failure import (
    DISK,
    ESCAPES,
    LOOKS,
    MEMORY,
    PROCESSES,
    RUNS_OTHERS,
    TIMEOUT,
    WRITES,
    Failure,
)
from argvfuzz.targets.spec import Spec

PREEXISTING = "It is preexisting: the other program fails in the same way."

_MOST_NAMED = 3
_HAZARDS = {
    ESCAPES: "it reaches outside its folder",
    WRITES: "it changes files",
    RUNS_OTHERS: "it starts other programs",
    LOOKS: "it would act on the files of your own folder",
}
# A path that is absolute, climbs up or is another user's home: alone, in a list or after a flag.
_OUTWARD_PATH = re.compile(r"""(^|[\s=,:;@"']|^-\w+)(/|~\w)|(^|\W|^-\w+)\.\.(/|$|\s|["'])""")


def headline(failure: Failure) -> str:
    return failure.message.partition("\n")[0]


def why_unconfirmed(confirmed: bool | None) -> str:
    if confirmed is None:
        return "The run ended before it was tried in a fresh process."
    return "It did not fail again in a fresh process."


def command_lines(failure: Failure, given: Input, spec: Spec) -> list[str]:
    """A command to type, if that is harmless. Otherwise the input as data."""
    shown, command = failure.shown_by(given), spec.kind.command(failure)
    if command is None or why_not_bare(failure, shown):
        return input_lines(spec.kind.program, shown)
    if spec.kind.python_code and not is_utf_8(shown.stdin):
        # In some locales Python lets such bytes through.
        shown = shown.replace(env={"PYTHONIOENCODING": "utf-8:strict", **shown.env})
    return [bare_command(command, shown)]


def second_input_lines(failure: Failure, given: Input, program: str) -> list[str]:
    """The input that the first was compared with, less the parts that both have."""
    if (other := failure.other_input) is None:
        return []
    shared = given.parts()
    own = {name: part for name, part in other.parts().items() if shared.get(name) != part}
    return input_lines(program, Input.from_parts(other.argv, own))


def why_not_bare(failure: Failure, given: Input) -> str | None:
    """Why a program's input can't be run in the user's own folder."""
    if given.files or given.before or not fits_a_line(given):
        return "it is more than a command line"
    if reason := why_confined(failure, given):
        return reason
    return next((_HAZARDS.get(it, it) for it in failure.hazards or ()), None)


def why_confined(failure: Failure | None, given: Input) -> str | None:
    """Why a program's input can't be run even in a throwaway folder, unless in the sandbox."""
    if failure is not None and failure.check in (DISK, PROCESSES, MEMORY):
        return "it uses up the machine's disk, processes or memory"
    if failure is None or failure.hazards is None:
        return "what it does to files is not known"
    if failure.check == TIMEOUT or failure.frequency:
        return "it may go on past the point where it was seen to stop"
    if ESCAPES in failure.hazards:
        return _HAZARDS[ESCAPES]
    # The sandbox doesn't tell of every read that it refuses, and what is read may be changed.
    if any(map(_OUTWARD_PATH.search, given.texts())):
        return "it names a path outside its folder"
    return None


def caution(failure: Failure, given: Input, spec: Spec) -> str | None:
    """Says why a program's input is shown as data."""
    reason = spec.kind.command(failure) and why_not_bare(failure, failure.shown_by(given))
    return f"This is no command to paste, as {reason}. Replay it instead." if reason else None


def short_line(failure: Failure, given: Input, program: str) -> str:
    """The line alone and as data, with the names of the input's other parts."""
    line = input_lines(program, failure.shown_by(given))[-1]
    parts = [name for name in given.parts() if name != "script"]
    return f"{line}  (with {listed(parts)})" if parts else line


def needed_samples(failure: Failure, given: Input, spec: Spec) -> str | None:
    """Says why the command may not fail in an empty folder."""
    if spec.kind.command(failure) is None:
        return None
    words = "\0".join(word for argv in (*given.before, failure.argv) for word in argv)
    named = [name for name in (*FILES, *FOLDERS) if name in words and name not in given.files]
    needs = list(dict.fromkeys([*(failure.needs or ()), *named]))
    shown = first_few(["the files of its folder" if it == "." else it for it in needs], _MOST_NAMED)
    return f"It needs {shown}; replay --into DIR writes the files." if needs else None
