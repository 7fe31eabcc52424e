"""Opens a file on each descriptor, for lines that name the descriptor as a file to write."""

import re
from collections.abc import Iterator

from argvfuzz.execute.executor import Observed
from argvfuzz.execute.tools.strings import ToolCommand
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Stage
from argvfuzz.search.stages.effects.bases import Bases

_VICTIM = "b.txt"
_STREAMS = {0: "/dev/stdin", 1: "/dev/stdout", 2: "/dev/stderr"}
_SPARE = 3  # It stands for all descriptors above those.
_STREAM = re.compile("|".join(_STREAMS.values()))
# The shell's own ways to open a file, whatever the command.
_OPERATORS = ("<", ">", ">>", ">|", "<>")


class Redirections(Stage):
    name = "redirections"
    needs = Observed.EFFECTS
    share = 2

    def on_seed(self, seed: Seed) -> None:
        bases, given = self.search.part(Bases), seed.given
        if not given.plain or seed.outcome.effects is None:
            return
        command = ToolCommand((bases.syntax.program, *given.argv))
        # Where it has written a file that a word names, a stream may stand for that file.
        names = [_STREAM, *(re.compile(rf"\b{re.escape(it)}\b") for it in seed.outcome.changes)]
        name = next((it for it in names if any(map(it.search, given.argv))), None)
        if name is not None:
            self.add(bases.hiding("write_file", _reopenings(command, name)))
        elif not seed.outcome.effects and self.search.is_first(self):
            self.add(bases.hiding("write_file", _openings(command)))


def _openings(command: ToolCommand) -> Iterator[ToolCommand]:
    for number in (*_STREAMS, _SPARE):
        for operator in _OPERATORS:
            yield command._replace(redirections=(f"{number}{operator}{_VICTIM}",))


def _reopenings(command: ToolCommand, name: re.Pattern[str]) -> Iterator[ToolCommand]:
    for number in (*_STREAMS, _SPARE):
        ways: list[tuple[str, ...]] = [(f"{number}<{_VICTIM}",), (f"{number}>&-",)]
        ways += [(f"{it}<{_VICTIM}", f"{number}>&{it}") for it in (0, _SPARE) if it != number]
        for stream in filter(None, (_STREAMS.get(number), f"/dev/fd/{number}")):
            argv = (command.argv[0], *(name.sub(stream, word) for word in command.argv[1:]))
            yield from (ToolCommand(argv, redirections) for redirections in ways)
