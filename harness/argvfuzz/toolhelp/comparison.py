"""One grammar against the installed tool, command by command."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.inputs.quoting import printable
from argvfuzz.toolhelp.audit import Audit
from argvfuzz.toolhelp.description import Description, Help
from argvfuzz.toolhelp.git import GitHelp
from argvfuzz.toolhelp.scope import CommandOptions, scopes
from argvfuzz.toolhelp.tool import Tool
from toolgrammar import Grammar


@dataclass(frozen=True)
class HelpComparison:
    tool: str  # With its version.
    differences: list[str]
    unchecked: list[str]


def compare(grammar: Grammar) -> HelpComparison:
    """Compare the grammar with the program of its name on PATH, which only describes itself."""
    program = grammar.program
    if shutil.which(program) is None:
        raise UserError(f"{grammar.path}: {program} is not on PATH. Install it to compare the two.")
    commands = scopes(grammar.schema)
    with help_of(program) as (tool, source):
        title = title_of(program, source.version())
        if all(usage.verbatim for usage in grammar.schema.actions):
            return HelpComparison(title, [], ["its flags, which the grammar reads as operands"])
        audits = _audits(tool, source, commands)
        if all(audit.described.silent for audit in audits):
            said = tool.ask("--help").strip().rpartition("\n")[2][:200] or "nothing"
            raise UserError(
                f"{grammar.path}: nothing could be checked, as no flags were found in the help of"
                f" {program}. To --help it says: {said}"
            )
        differences = [line for audit in audits for line in audit.differences()]
        unchecked = [line for audit in audits for line in audit.unchecked()]
    if silent := [audit.name for audit in audits if audit.described.silent]:
        unchecked.append(f"no flags were found in the help of {', '.join(silent)}")
    if any(scope.abbreviations for scope in commands):
        unchecked.append(f"whether {program} takes abbreviations at all")
    return HelpComparison(title, [*map(printable, differences)], [*map(printable, unchecked)])


@contextlib.contextmanager
def help_of(program: str) -> Iterator[tuple[Tool, Help]]:
    """For a program that is on the PATH."""
    if reason := sandbox.unavailable():
        raise UserError(f"Can't ask {program} for its help, which is only done confined: {reason}.")
    with tempfile.TemporaryDirectory(prefix="argvfuzz-") as scratch:
        tool = Tool(program, Path(shutil.which(program) or program), Path(scratch))
        with contextlib.closing(tool):
            yield tool, GitHelp(tool) if program == "git" else Help(tool)


def title_of(program: str, version: str) -> str:
    if not version:
        return f"{program} (version unknown)"
    version = printable(version)
    return version if program.lower() in version.lower() else f"{program} ({version})"


def _audits(tool: Tool, source: Help, commands: list[CommandOptions]) -> list[Audit]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        root, *others = pool.map(source.describe, [scope.command for scope in commands])
    rows = [row for described in others for row in described.options]
    pairs = frozenset(frozenset(row.flags) for row in rows if len(row.flags) > 1)
    return [
        Audit(tool, commands[0], _with_globals(root, commands[0], others), frozenset()),
        *(Audit(tool, *each, pairs) for each in zip(commands[1:], others, strict=True)),
    ]


def _with_globals(
    root: Description, scope: CommandOptions, others: list[Description]
) -> Description:
    """Some tools list a flag that every command takes only in the help of the commands."""
    flags = [flag for option in scope.own if option.anywhere for flag in option.flags]
    rows = [
        replace(row, flags=(flag,))
        for flag in flags
        if not root.listing(flag)
        for described in others
        for row in described.listing(flag)
    ]
    return replace(root, options=(*root.options, *rows))
