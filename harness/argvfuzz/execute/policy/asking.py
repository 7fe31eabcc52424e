"""Puts lines to a policy."""

import time
from typing import Protocol

from argvfuzz.execute.executor import Executor, Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.timeouts import Timeouts
from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import Failure

BAD_ANSWER = "bad-answer"

_MOST_REMEMBERED = 50_000


class NoVerdict(Exception):
    """The policy did not say yes or no. Without a failure, the sandbox was the cause."""

    def __init__(self, failure: Failure | None, hung: bool = False) -> None:
        self.failure = failure
        self.hung = hung


class Policy(Protocol):
    files: list[str]  # Those that may hold its source.

    def start(self, plain_line: list[str], seconds: float) -> None:
        """Raises UserError if the policy can't be asked about even this line."""

    def allows(self, words: list[str], seconds: float) -> bool:
        """The verdict on a line with its program's name. Raises NoVerdict."""


class Asker(Executor):
    """An outcome's answer is whether the policy allows the line."""

    def __init__(self, policy: Policy, program: str, timeouts: Timeouts, fuzzing: bool) -> None:
        self._policy = policy
        self._program = program
        self._timeouts = timeouts
        self._fuzzing = fuzzing
        self._verdicts: dict[tuple[str, ...], bool | None] = {}

    def run(self, given: Input, limits: Limits) -> Outcome:
        return self._ask([self._program, *given.argv], limits)

    def verdict(self, program: str, argv: list[str]) -> bool | None:
        """The verdict, if there is one, on a line that is derived from an input."""
        key, timeouts = (program, *argv), self._timeouts
        if key not in self._verdicts:
            if self._fuzzing and timeouts.avoids(argv):
                return None
            if len(self._verdicts) > _MOST_REMEMBERED:
                self._verdicts.clear()
            outcome = self._ask(list(key), timeouts.limits())
            timeouts.note(argv, outcome)
            self._verdicts[key] = outcome.answer if isinstance(outcome.answer, bool) else None
        return self._verdicts[key]

    def _ask(self, words: list[str], limits: Limits) -> Outcome:
        start = time.monotonic()
        try:
            allowed = self._policy.allows(words, limits.seconds)
        except NoVerdict as trouble:
            seconds, failure = time.monotonic() - start, trouble.failure
            ending = Ending.DENIED if failure else Ending.REFUSED
            return Outcome(seconds=seconds, failure=failure, hung=trouble.hung, ending=ending)
        ending = Ending.ALLOWED if allowed else Ending.DENIED
        return Outcome(seconds=time.monotonic() - start, answer=allowed, ending=ending)
