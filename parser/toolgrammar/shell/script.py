"""What reading a shell string yields, unless it is Unmodeled."""

from typing import Any, NamedTuple

from toolgrammar.reading import Action


class Script(NamedTuple):
    """All that a string may do, whichever of its commands succeed."""

    commands: tuple[tuple[str, Action], ...]  # The program and the reading of each.
    effects: frozenset[str]
    complete: bool  # False if some word, or what a command reads, is not known until it runs.
    argvs: tuple[tuple[str, ...], ...]  # Of every command, those inside others included.
    writes: tuple[str, ...]  # The files that redirections write.

    def as_dict(self) -> dict[str, Any]:
        commands = [{"program": program, **action.as_dict()} for program, action in self.commands]
        data: dict[str, Any] = {"commands": commands, "effects": sorted(self.effects)}
        return data if self.complete else data | {"complete": False}
