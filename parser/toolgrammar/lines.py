"""Whole command lines, for which the grammars are picked by the programs' names."""

from collections.abc import Sequence
from functools import lru_cache

from toolgrammar.grammar import Grammar, Programs, as_list
from toolgrammar.reader import program_name
from toolgrammar.reading import Action, Cause, Unmodeled
from toolgrammar.shell.script import Script

_programs = lru_cache(maxsize=16)(Programs)


def parse(argv: Sequence[str], grammars: Sequence[Grammar] = ()) -> Action | Unmodeled:
    """Read an argv that begins with its program. `grammars` come before the bundled ones."""
    program, *args = as_list(argv) or [""]
    reading = _programs(tuple(grammars)).read([program_name(program), *args], 0)
    return Unmodeled(Cause.NO_GRAMMAR, None, program) if reading is None else reading


def read(text: str, grammars: Sequence[Grammar] = ()) -> Script | Unmodeled:
    """Read a string as `bash -c` would. No string makes this raise."""
    from toolgrammar.shell.commands import Commands  # One who reads only argvs never loads it.

    return Commands(_programs(tuple(grammars)).reader).read(text)
