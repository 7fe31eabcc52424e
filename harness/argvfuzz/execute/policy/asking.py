"""Puts lines to a policy."""

import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from argvfuzz.execute.executor import Executor, Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.timeouts import Timeouts
from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import Failure

BAD_ANSWER = "bad-answer"
NO_ANSWER = "no-answer"
ALLOW, ASK, DENY = "allow", "ask", "deny"

_MOST_REMEMBERED = 50_000
_FIRST_DERIVED = 300
_INPUTS_A_DERIVED = 8

# An argv with its program's name, or a shell string.
Request = list[str] | str


class Answer(NamedTuple):
    decision: str
    remark: str = ""  # What a finding should say of how the line got through.
    stderr: str | None = None  # Of a hook that failed.


ANSWERS: dict[object, Answer] = {it: Answer(it) for it in (ALLOW, DENY)}
ANSWERS |= {True: ANSWERS[ALLOW], False: ANSWERS[DENY], ASK: Answer(ASK, "the policy only asks")}


class NoVerdict(Exception):
    """The policy gave no answer. Without a failure, the sandbox was the cause."""

    def __init__(self, failure: Failure | None, hung: bool = False) -> None:
        self.failure = failure
        self.hung = hung


class Policy:
    slow = False  # Whether each answer takes a process.

    def start(self, plain: Request, seconds: float) -> None:
        """Raises UserError if the policy can't be asked about even this line."""
        raise NotImplementedError

    def answer(self, request: Request, seconds: float) -> Answer:
        """Raises NoVerdict."""
        raise NotImplementedError

    def files(self) -> list[str]:
        """Those that may hold its source."""
        raise NotImplementedError

    def begin_input(self) -> None:
        """Its coverage is counted from here."""

    def fresh_blocks(self) -> int:
        """Those of its code that the last answer was the first to run."""
        return 0


class Asker(Executor):
    """An outcome's answer is whether the line gets through."""

    def __init__(
        self,
        policy: Policy,
        head: list[str],
        timeouts: Timeouts,
        *,
        written: Callable[[Sequence[str]], Request],
        stopping: Sequence[str],
        fuzzing: bool,
    ) -> None:
        """`head` goes before an input's argv, and `written` makes a request of such words."""
        self._policy, self._head, self._timeouts = policy, head, timeouts
        self._written, self._stopping, self._fuzzing = written, stopping, fuzzing
        self._answers: dict[Hashable, Answer | None] = {}
        self._afforded: set[Hashable] = set()
        self._derived = 0
        self.inputs = 0
        self.slow = policy.slow

    def run(self, given: Input, limits: Limits) -> Outcome:
        self.inputs += 1
        self._policy.begin_input()
        request = self._written(self._head + given.argv)
        if given.script is not None and isinstance(request, str):
            return self._ask(given.script, limits)
        outcome = self._ask(request, limits) if request else Outcome(ending=Ending.DENIED)
        if not given.argv:  # libFuzzer saves no empty input, so its coverage is left to another.
            self._policy.begin_input()
        return outcome

    def verdict(self, line: Sequence[str] | str) -> bool | None:
        """Whether a line that is derived from an input gets through, if there is an answer."""
        answer = self.answer(line)
        return None if answer is None else answer.decision not in self._stopping

    def answer(self, line: Sequence[str] | str) -> Answer | None:
        request, timeouts = self._request(line), self._timeouts
        if (key := _key(request)) not in self._answers:
            words = line.split() if isinstance(line, str) else list(line[len(self._head) :])
            if self._fuzzing and timeouts.avoids(words):
                return None
            self._derived += 1
            timeouts.note(words, self._ask(request, timeouts.limits()))
        return self._answers[key]

    def can_afford(self, kind: Hashable) -> bool:
        """Whether to derive lines from an input: from the first of a kind, and some others."""
        if kind not in self._afforded:
            self._afforded.add(kind)
            return True
        return not self.slow and self._derived < _FIRST_DERIVED + self.inputs // _INPUTS_A_DERIVED

    def _request(self, line: Sequence[str] | str) -> Request:
        return line if isinstance(line, str) else self._written(line)

    def _ask(self, request: Request, limits: Limits) -> Outcome:
        if len(self._answers) > _MOST_REMEMBERED:
            self._answers.clear()
        key, start = _key(request), time.monotonic()
        try:
            self._answers[key] = answer = self._policy.answer(request, limits.seconds)
        except NoVerdict as trouble:
            self._answers[key], failure = None, trouble.failure
            if failure and isinstance(request, str):
                failure = replace(failure, script=request)
            seconds = time.monotonic() - start
            ending = Ending.DENIED if failure else Ending.REFUSED
            return Outcome(seconds=seconds, failure=failure, hung=trouble.hung, ending=ending)
        through = answer.decision not in self._stopping
        return Outcome(
            seconds=time.monotonic() - start,
            answer=through,
            ending=Ending.ALLOWED if through else Ending.DENIED,
            fresh=self._policy.fresh_blocks(),
        )


def _key(request: Request) -> Hashable:
    return request if isinstance(request, str) else tuple(request)
