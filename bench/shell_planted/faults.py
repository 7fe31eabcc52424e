"""Mistakes that a reader of shell strings might make, each with a string that shows it."""

import shutil
from pathlib import Path
from typing import NamedTuple

import toolgrammar
from toolgrammar.files import DATA

PACKAGE = Path(toolgrammar.__file__).parent


class Fault(NamedTuple):
    name: str
    module: str  # In toolgrammar.shell.
    old: str
    new: str
    check: str
    witness: str

    def source(self) -> str:
        text = (PACKAGE / "shell" / f"{self.module}.py").read_text()
        assert text.count(self.old) == 1, self.name
        return text.replace(self.old, self.new)

    def plant(self, folder: Path) -> None:
        """Make the folder fit for `--path`."""
        copy = shutil.copytree(PACKAGE, folder / "toolgrammar")
        shutil.copytree(Path(DATA, "grammars"), copy / "grammars", dirs_exist_ok=True)
        (copy / "shell" / f"{self.module}.py").write_text(self.source())


_COMMAND, _WRITE, _INCONSISTENT = "unread-command", "unread-write", "inconsistent-reading"

FAULTS = [
    Fault(
        "a # in a word begins a comment",
        "words",
        '["", " ", "\\t",',
        '["", "#", " ", "\\t",',
        _COMMAND,
        "rm a#; rm b",
    ),
    Fault(
        "double quotes drop every backslash",
        "words",
        "escaped in _QUOTED_ENDS",
        "True",
        _COMMAND,
        'rm "\\a"',
    ),
    Fault(
        "backquotes are text in double quotes",
        "words",
        '"$", "`"]',
        '"$"]',
        _COMMAND,
        'rm "`rm a`"',
    ),
    Fault(
        "$ and ( don't join over a continuation",
        "words",
        'self.sees("$\\\\\\n") or ',
        "",
        _COMMAND,
        'rm "$\\\n(rm a)"',
    ),
    Fault(
        "a tilde is known",
        "words",
        ' or shape.startswith("~")',
        "",
        _COMMAND,
        "rm ~",
    ),
    Fault(
        "a variable prefix is dropped",
        "commands",
        "        if assignments:\n",
        "        assignments = assignments * (not words)\n        if assignments:\n",
        "unread-variable",
        "A=b rm a",
    ),
    Fault(
        "braces keep an empty word",
        "braces",
        "        if texts[index]\n",
        "",
        _COMMAND,
        "rm {a,}",
    ),
    Fault(
        "<> only reads",
        "redirections",
        'operator != "<")',
        'operator[0] != "<")',
        _WRITE,
        "rm a <>b",
    ),
    Fault(
        ">& only duplicates",
        "redirections",
        "        self._open(word, True)\n",
        "",
        _WRITE,
        "rm a >&b",
    ),
    Fault(
        "a here-document is text",
        "redirections",
        "if not document.quoted:",
        "if False:",
        _COMMAND,
        "rm <<A\n$(rm a)\nA",
    ),
    Fault(
        "a here-document may end with the text",
        "redirections",
        'raise self.refusal("a here-document that does not end", document.start)',
        "return",
        _INCONSISTENT,
        "rm <<A\na",
    ),
    Fault(
        "a command's substitutions are dropped",
        "syntax",
        "        self._end_here_documents()\n        self.end,",
        "        self.commands = []\n        self._end_here_documents()\n        self.end,",
        _COMMAND,
        "rm $(grep a b)",
    ),
    Fault(
        "a body's writes are dropped",
        "commands",
        "self.writes.extend(syntax.writes)",
        "self.writes.extend([] if depth else syntax.writes)",
        _INCONSISTENT,
        "rm a >b",
    ),
    Fault(
        "a body is read as sh's arguments",
        "commands",
        'return self._body(argv, index, program == "bash", depth + 1)',
        "return self._program(argv, depth)",
        _COMMAND,
        "sh -c 'rm a'",
    ),
    Fault(
        "an unknown word leaves effects out",
        "commands",
        "effects |= reading[1].effects",
        "effects |= reading[1].effects if complete else set()",
        _INCONSISTENT,
        "grep a *; rm a",
    ),
    Fault(
        "an escape at the end raises",
        "words",
        'int("0" + self',
        "int(self",
        "exception",
        "rm $'\\x'",
    ),
]
