"""What a policy's verdicts have shown so far. The stages of this folder share it."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.rng import Rng
from argvfuzz.syntax.policy.grammars import Grammars, ProgramLine
from argvfuzz.syntax.policy.mentions import Mentions

_LONGEST_NOTED = 12
_DENIED_SHARE = 0.2  # To read a line takes longer than a quick policy takes to deny it.

Key = tuple[str, ...]


class Boundary:
    """A denied line is near the boundary if the policy allows another line of its action."""

    def __init__(
        self, grammars: Grammars, forbidden: Sequence[str], mentions: Mentions, rng: Rng, slow: bool
    ) -> None:
        self.grammars, self.forbidden, self.mentions = grammars, forbidden, mentions
        self.slow = slow  # Whether each verdict takes a process.
        self.denied: list[ProgramLine] = []  # The plain lines that matter and were stopped.
        # Stages add themselves to these, to be told:
        self.on_verdict: list[Callable[[ProgramLine, bool], None]] = []  # of a line that was read,
        self.on_permitted: list[Callable[[ProgramLine], None]] = []  # an action's first allowed,
        self.on_denied: list[Callable[[ProgramLine], None]] = []  # a new member of `denied`,
        self.on_near: list[Callable[[ProgramLine], None]] = []  # and one that proves to be near.
        self._rng = rng
        self._permitted: set[Key] = set()
        self._far: dict[Key, list[ProgramLine]] = {}

    def input(self, words: Sequence[str]) -> Input:
        return Input(self.grammars.argv(words))

    def line(self, given: Input) -> ProgramLine | None:
        """Nothing for a shell string, or the line of a program that has no grammar."""
        return self.grammars.read(self.grammars.head + given.argv) if given.script is None else None

    def kind(self, found: ProgramLine) -> Key | None:
        """Nothing for a line that doesn't matter: it is unmodeled, left out, or harmless."""
        line = found.line
        if line.cause is not None or not self.grammars.admits(found):
            return None
        if not self.forbidden:
            return found.program, line.reading.action, *(it.program for it in line.commands)
        sources = (self.grammars.source(found, effect) for effect in self.forbidden)
        return next((source[:3] for source in sources if source), None)

    def mattering(self, lines: Iterable[ProgramLine]) -> Iterator[Input]:
        return (self.input(it.words) for it in lines if self.kind(it) is not None)

    def is_usable(self, found: ProgramLine) -> bool:
        """Whether it is modeled, and short enough to build on."""
        return found.line.cause is None and len(found.line.argv) <= _LONGEST_NOTED

    def is_near(self, found: ProgramLine) -> bool:
        return self.side(found) in self._permitted

    def side(self, found: ProgramLine) -> Key:
        """Where an allowed line has to be for this one to be near the boundary."""
        assert found.line.layout is not None
        usage = found.line.layout.usage
        by_action = not set(usage.adds).isdisjoint(self.forbidden)
        return (found.program,) if by_action else (found.program, usage.name)

    def note(self, given: Input, outcome: Outcome) -> None:
        """For every input, whoever made it."""
        allowed = outcome.allowed
        if allowed is None or not (allowed or self.slow or self._rng.chance(_DENIED_SHARE)):
            return
        if (found := self.line(given)) is None:
            return
        if allowed and self.is_usable(found):
            self._permit(found)
        for listener in self.on_verdict:
            listener(found, allowed)

    def add_denied(self, found: ProgramLine) -> None:
        self.denied.append(found)
        _tell(self.on_denied, found)
        if self.is_near(found):
            _tell(self.on_near, found)
        else:
            self._far.setdefault(self.side(found), []).append(found)

    def _permit(self, found: ProgramLine) -> None:
        action = found.program, found.line.reading.action
        if action not in self._permitted:
            self._permitted |= {action, action[:1]}
            _tell(self.on_permitted, found)
            for denied in (*self._far.pop(action, ()), *self._far.pop(action[:1], ())):
                _tell(self.on_near, denied)


def _tell(listeners: Iterable[Callable[[ProgramLine], None]], found: ProgramLine) -> None:
    for listener in listeners:
        listener(found)
