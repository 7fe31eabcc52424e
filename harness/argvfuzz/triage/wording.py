"""How a finding is put to a person, in a terminal, a page or a CI service."""

from argvfuzz.execute.samples import FILES, FOLDERS
from argvfuzz.inputs.input import Input
from argvfuzz.inputs.quoting import input_lines, listed
from argvfuzz.observe.failure import Failure
from argvfuzz.targets.spec import Spec

_MOST_NAMED = 3


def headline(failure: Failure) -> str:
    return failure.message.partition("\n")[0]


def command_lines(failure: Failure, given: Input, spec: Spec) -> list[str]:
    """What to type to see the failure."""
    return input_lines(spec.kind.command(failure) or spec.kind.program, failure.shown_by(given))


def short_line(failure: Failure, given: Input, program: str) -> str:
    """The command alone, with the names of the input's other parts."""
    line = input_lines(program, failure.shown_by(given).replace(stdin=None))[-1]
    parts = [name for name in given.parts() if name != "script"]
    return f"{line}  (with {listed(parts)})" if parts else line


def needed_samples(failure: Failure, given: Input, spec: Spec) -> str | None:
    """Says why the command may not fail in an empty folder."""
    if spec.kind.command(failure) is None:
        return None
    words = "\0".join(word for argv in (*given.before, failure.argv) for word in argv)
    named = [name for name in (*FILES, *FOLDERS) if name in words and name not in given.files]
    needs = list(dict.fromkeys([*(failure.needs or ()), *named]))
    shown = ["the files of its folder" if it == "." else it for it in needs[:_MOST_NAMED]]
    shown += [f"{len(needs) - _MOST_NAMED} more"] * (len(needs) > _MOST_NAMED)
    return f"It needs {listed(shown)}; replay --into DIR writes the files." if needs else None
