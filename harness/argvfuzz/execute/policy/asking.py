"""Puts lines to a policy, and keeps the ones that it chokes on from using up a run."""

import time
from collections import Counter
from dataclasses import replace
from typing import Protocol

from argvfuzz.observe.failure import Failure

BAD_ANSWER = "bad-answer"

_LOST_SHARE = 0.2
_LEAST_PATIENCE = 0.25
_PATIENCE_AFTER_A_HANG = 25  # In multiples of the time that an answer usually takes.
_MOST_REMEMBERED = 50_000


class NoVerdict(Exception):
    """The policy did not say yes or no. Without a failure, that is not its fault."""

    def __init__(self, failure: Failure | None, hung: bool = False) -> None:
        self.failure = failure
        self.hung = hung


class Policy(Protocol):
    files: list[str]  # Those that may hold its source.

    def start(self, plain_line: list[str], patience: float) -> None:
        """Raises UserError if the policy can't be asked about even this line."""

    def allows(self, words: list[str], patience: float) -> bool:
        """The verdict on a line with its program's name. Raises NoVerdict."""


class Asker:
    def __init__(self, policy: Policy, timeout: float, fuzzing: bool) -> None:
        self._policy = policy
        self._fuzzing = fuzzing
        # The whole input has `timeout`, and a hang has to be noticed and cleared up within that.
        self._patience = timeout / 2
        self._usual = 0.0
        self._has_hung = False
        self._began = time.monotonic()
        self._lost = 0.0  # Seconds spent on lines without a verdict, but for the first hang.
        self._suspicion: Counter[str] = Counter()  # Lines with the word: failed less answered.
        self._verdicts: dict[tuple[str, ...], bool | None] = {}

    def ask(self, program: str, argv: list[str]) -> bool | Failure | None:
        """The verdict on an input, or what went wrong; nothing if the input is passed over."""
        start = time.monotonic()
        wasteful = self._fuzzing and self._lost > (start - self._began) * _LOST_SHARE
        if wasteful and any(self._suspicion[word] > 0 for word in argv):
            return None
        brief = max(_LEAST_PATIENCE, self._usual * _PATIENCE_AFTER_A_HANG)
        patience = min(self._patience, brief) if self._has_hung else self._patience
        try:
            allowed = self._policy.allows([program, *argv], patience)
        except NoVerdict as trouble:
            self._note_trouble(argv, trouble.hung, start)
            return trouble.failure and replace(trouble.failure, argv=tuple(argv))
        self._usual += (time.monotonic() - start - self._usual) / 10
        self._suspicion.subtract(argv)
        if len(self._suspicion) > _MOST_REMEMBERED:
            self._suspicion.clear()
        return allowed

    def _note_trouble(self, argv: list[str], hung: bool, start: float) -> None:
        self._suspicion.update(argv)
        if hung and not self._has_hung:
            self._has_hung, self._began = True, time.monotonic()
        else:
            self._lost += time.monotonic() - start

    def verdict(self, program: str, argv: list[str]) -> bool | None:
        """The verdict, if there is one, on a line that is derived from an input."""
        key = (program, *argv)
        if key not in self._verdicts:
            if len(self._verdicts) > _MOST_REMEMBERED:
                self._verdicts.clear()
            answer = self.ask(program, argv)
            self._verdicts[key] = answer if isinstance(answer, bool) else None
        return self._verdicts[key]
