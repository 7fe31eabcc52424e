"""What a run tells of its own reach, and of faults in the grammar that are no findings."""

import re
from collections.abc import Iterable, Iterator

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.tools.tool import InstalledTool
from argvfuzz.inputs.input import Input
from argvfuzz.inputs.quoting import shell_line
from argvfuzz.model.line import Form, ModelLine, Occurrence
from argvfuzz.model.model import Model
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.instruments import Instruments
from argvfuzz.observe.output import UNKNOWN_FLAG
from argvfuzz.oracles.effects.parts import parts
from argvfuzz.oracles.oracle import RunInput
from toolgrammar.schema import Schema

_OBSERVED, _UNKNOWN = "observed ", "unknown "
_VERSION = re.compile(r"\d+(?:\.\d+)+")
_MOST_SPELLINGS = 20


class Remarks:
    """An oracle that never fails."""

    def __init__(self, model: Model, instruments: Instruments) -> None:
        self._model, self._instruments = model, instruments

    def __call__(self, given: Input, outcome: Outcome, run: RunInput) -> Iterable[Failure]:
        for effect in outcome.effects or ():
            self._instruments.remark(_OBSERVED + effect)
        complaint = outcome.err.partition("\n")[0]
        failed = outcome.status and not outcome.hung and given.script is None
        if failed and UNKNOWN_FLAG.search(complaint):
            self._note_spelling(self._model.read(given.argv), complaint)
        return ()

    def _note_spelling(self, line: ModelLine, complaint: str) -> None:
        # The tool may be speaking of a value, or of what it makes of a line that asks for help.
        dashed = any(value.startswith("-") for part in parts(line) for value in part.values)
        if dashed or "invalid argument" in complaint.lower():
            return
        asking = [it for it in line.occurrences if it.option.name == "help"]
        for it in asking or line.occurrences:
            word = line.argv[it.start]
            # An earlier global option, such as --version, may hand the later ones to a command.
            handed_on = it.start and it.option in self._model.schema.globals.options
            if not it.clustered and not handed_on and _names(complaint, it, word):
                if it.form in (Form.ATTACHED, Form.EQUALS):
                    word = word.removesuffix(it.values[0]) + "VALUE"
                before = [line.argv[at] for at in line.command_words if at < it.start]
                spelling = shell_line([self._model.schema.program, *before, word])
                self._instruments.remark(_UNKNOWN + spelling)


def _names(complaint: str, occurrence: Occurrence, word: str) -> bool:
    """Whether the words after "unknown option" are this flag, with or without its dashes."""
    found = UNKNOWN_FLAG.search(complaint)
    named = complaint[found.end() :].strip(" :-'\"`.") if found else ""
    flags = word.lstrip("-"), occurrence.written.lstrip("-")
    return named.partition("' ")[0] in flags or f"{word}: is unknown" in complaint


def other_version(schema: Schema, tool: InstalledTool) -> str | None:
    """Says so if the installed tool is not of the version that the grammar describes."""
    described = _VERSION.search(schema.describes)
    if described is None:
        return None
    found = _VERSION.search(tool.ask("--version"))
    if not found and any(("version",) in usage.spellings for usage in schema.actions):
        found = _VERSION.search(tool.ask("version"))
    if not found:
        return f"The grammar describes {schema.describes}; the installed tool tells no version."
    if f"{found[0]}.".startswith(f"{described[0]}."):
        return None
    return f"The grammar describes {schema.describes}, but version {found[0]} is installed."


def summary(schema: Schema, remarks: Iterable[str]) -> Iterator[str]:
    """The workers' remarks, with those of one kind on one line."""
    remarks = list(remarks)
    yield from (it for it in remarks if not it.startswith((_OBSERVED, _UNKNOWN)))
    observed = [effect for effect in schema.effects if _OBSERVED + effect in remarks]
    if observed:
        yield f"Effects observed: {', '.join(observed)}"
    if never := [effect for effect in schema.effects if effect not in observed]:
        yield f"Effects never observed: {', '.join(never)}"
    unknown = sorted(it.removeprefix(_UNKNOWN) for it in remarks if it.startswith(_UNKNOWN))
    if unknown:
        more = len(unknown) - _MOST_SPELLINGS
        shown = "; ".join(unknown[:_MOST_SPELLINGS]) + (f"; and {more} more" if more > 0 else "")
        yield f"Modeled, but unknown to the tool: {shown}"
