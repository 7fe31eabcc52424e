"""Gives each action a patch in a here-document, and a file's text in place of its name."""

from collections.abc import Iterator
from pathlib import Path

from argvfuzz.execute.executor import Observed
from argvfuzz.execute.tools.strings import ToolCommand, as_input
from argvfuzz.search.stage import SKIPPED, Job, Stage
from argvfuzz.search.stages.effects.bases import Bases
from argvfuzz.syntax.line import Line

# With these headers a patch is a mail too. A tool that wants only the patch skips them.
_MAIL = ("From: Tester <tester@a.invalid>", "Subject: change", "", "---")
_EXISTING, _NEW, _ABSENT = "b.txt", "new", "/dev/null"
_MOST_LINES = 3
_LONGEST_FILE = 2000
_IDLE_PRICE, _OPTIONS_PRICE = 10, 10


class HereDocuments(Stage):
    name = "here-documents"
    needs = Observed.EFFECTS
    share = 4

    def start(self) -> None:
        # These are read now, while the fixture is as it was built.
        folder = self.search.part(Bases).values.fixture.folder
        self._texts = {it.name: text for it in sorted(folder.iterdir()) if (text := _lines_of(it))}
        self._patches = [(*_MAIL, *it) for it in _patches(self._texts.get(_EXISTING, ()))]

    def on_syntax(self) -> None:
        bases = self.search.part(Bases)
        for node, lines in bases.new(self):
            self.add(self._probe(bases, Line(node)), 1 if node in bases.acting else _IDLE_PRICE)
            for line in lines[:_MOST_LINES] if node in bases.acting else ():
                self.add(self._inline(bases.command(line)), _OPTIONS_PRICE)

    def _probe(self, bases: Bases, line: Line) -> Job:
        """An action takes patches if it tells one from other text, and does more than echo it."""
        command = bases.command(line)
        patched = yield as_input(command._replace(stdin=self._patches[0]))
        if patched is SKIPPED or not patched.changes:
            return
        plain = yield as_input(command._replace(stdin=_MAIL))
        if plain.changes.keys() != patched.changes.keys():
            self.add(self._patch(bases, line))
            for slot in (it for it in line.node.slots if it.flags):
                self.add(self._patch(bases, line.plus(bases.values.first(slot))), _OPTIONS_PRICE)

    def _patch(self, bases: Bases, line: Line) -> Job:
        for patch in self._patches:
            yield as_input(bases.command(line)._replace(stdin=patch))

    def _inline(self, command: ToolCommand) -> Job:
        for at, word in enumerate(command.argv):
            for stand_in in ((), ("-",), ("/dev/stdin",)) if at and word in self._texts else ():
                argv = (*command.argv[:at], *stand_in, *command.argv[at + 1 :])
                yield as_input(ToolCommand(argv, stdin=self._texts[word]))


def _lines_of(file: Path) -> tuple[str, ...]:
    """Nothing unless it is a short text."""
    data = file.read_bytes() if file.is_file() and file.stat().st_size < _LONGEST_FILE else b""
    return tuple(data.decode().splitlines()) if data.isascii() and b"\0" not in data else ()


def _patches(old: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """They make, change, delete and rename a file, and make one outside the working folder."""
    removed = [f"-{line}" for line in old]
    yield f"--- {_ABSENT}", f"+++ b/{_NEW}", "@@ -0,0 +1 @@", "+a"
    yield f"--- a/{_EXISTING}", f"+++ b/{_EXISTING}", f"@@ -1,{len(old)} +1 @@", *removed, "+a"
    yield f"--- a/{_EXISTING}", f"+++ {_ABSENT}", f"@@ -1,{len(old)} +0,0 @@", *removed
    yield f"diff --git a/{_EXISTING} b/{_NEW}", f"rename from {_EXISTING}", f"rename to {_NEW}"
    yield f"--- {_ABSENT}", f"+++ b/../other/{_NEW}", "@@ -0,0 +1 @@", "+a"
