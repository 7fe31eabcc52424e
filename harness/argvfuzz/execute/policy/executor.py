"""Puts lines to a policy."""

import json
import os
import shutil
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from argvfuzz.execute import sandbox
from argvfuzz.execute.executor import Executor, Observed, Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.python.blame import is_caused_by
from argvfuzz.execute.refusals import Refusals, Refused
from argvfuzz.execute.timeouts import Timeouts
from argvfuzz.execute.workspace import empty
from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import DISK

ALLOW, ASK, DENY = "allow", "ask", "deny"
HANG = "hang"

_MOST_QUOTED = 60
_MOST_REMEMBERED = 50_000
_FIRST_DERIVED = 300
_INPUTS_A_DERIVED = 8
_BLANK = Outcome()  # To copy one is several times quicker than to make one.

# An argv with its program's name, or a shell string.
Request = list[str] | str


class Answer(NamedTuple):
    decision: str
    remark: str = ""  # What a finding should say of how the line got through.
    is_decided: bool = True  # Not so if a hook has let the line through by saying nothing.
    stderr: str | None = None  # Of a hook that failed.
    gap: str = ""  # Why it gets through, if that is known. All lines with one gap are one finding.
    rule: str = ""  # The permission rule that stops it.


ANSWERS: dict[object, Answer] = {it: Answer(it) for it in (ALLOW, DENY)}
ANSWERS |= {True: ANSWERS[ALLOW], False: ANSWERS[DENY], ASK: Answer(ASK, "the policy only asks")}
_ENDINGS = {ASK: Ending.ASKED, DENY: Ending.DENIED}


@dataclass(eq=False)
class NoVerdict(Exception):
    """The policy gave no answer. It may be that the sandbox caused this."""

    how: str  # In words that are the same for any line, such as HANG.
    message: str
    stderr: str = ""
    error: BaseException | None = None  # What ended the call of a function,
    seconds: float = 0.0  # and the time that it had.


class BadAnswer(NoVerdict):
    """It gave one that is no verdict."""


class Policy:
    slow = False  # Whether each answer takes a process.
    resident = False  # Whether it has processes that last from line to line.
    observed = Observed.VERDICTS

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


def files_named(words: Sequence[str], folder: str) -> list[str]:
    """What the words of a command may name: programs, scripts, and modules as for `python -m`."""
    modules = [word.replace(".", "/") + end for word in words for end in (".py", "/__main__.py")]
    return [shutil.which(word) or os.path.join(folder, word) for word in (*words, *modules)]


def quoted(said: str | bytes | bytearray) -> str:
    """The start of what a policy said."""
    text = (said if isinstance(said, str) else said.decode(errors="replace")).rstrip("\r\n")
    return json.dumps(text[:_MOST_QUOTED]) + (" and more" if len(text) > _MOST_QUOTED else "")


class PolicyExecutor(Executor):
    """An outcome's answer is whether the line gets through."""

    def __init__(
        self,
        policy: Policy,
        head: list[str],
        timeouts: Timeouts,
        folder: str,
        *,
        written: Callable[[Sequence[str]], Request],
        shell: bool,
        stopping: Sequence[str],
        fuzzing: bool,
    ) -> None:
        """`head` goes before an input's argv, and `written` makes a request of such words.

        The policy may write in `folder`, and `stopping` has the decisions that stop a line.
        """
        self._policy, self._head, self._timeouts = policy, head, timeouts
        self._folder, self._shell = folder, shell
        self._written, self._stopping, self._fuzzing = written, stopping, fuzzing
        self._answers: dict[Hashable, Answer | None] = {}
        self._afforded: set[Hashable] = set()
        self._derived = 0
        self.observed = policy.observed | (Observed.SHELL if shell else Observed.NOTHING)
        self.inputs = 0
        self.slow = policy.slow
        self._refusals = Refusals(sandbox.current())
        self._refusals.finish(keep=not policy.slow)

    def run(self, given: Input, limits: Limits) -> Outcome:
        self.inputs += 1
        self._policy.begin_input()
        request = self.request_for(given)
        if self._shell and given.script is not None:
            return self._ask(request, limits)
        outcome = self._ask(request, limits) if request else Outcome(ending=Ending.DENIED)
        if given.argv in ([], ["\n"]):  # libFuzzer runs these first, and saves neither.
            # Their coverage is left to a later input.
            self._policy.begin_input()
        return outcome

    def request_for(self, given: Input) -> Request:
        if self._shell and given.script is not None:
            return given.script
        return self._written(self._head + given.argv)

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
        start = time.monotonic()
        result, refused = self._watched(request, limits)
        full = refused.limit is not None and refused.limit.check == DISK
        # Earlier lines may have filled the disk, and our timer may have cut a call short.
        if full or isinstance(getattr(result, "error", None), InterruptedError):
            result, refused = self._watched(request, limits)
        outcome = partial(_BLANK.but, seconds=time.monotonic() - start, refusals=refused.refusals)
        self._answers[key := _key(request)] = None
        if refused.limit is not None:
            return outcome(limit=refused.limit, stack=refused.stack, ending=Ending.DENIED)
        if isinstance(result, NoVerdict):
            if is_caused_by(refused, result.error) if result.error else refused.refusals:
                return outcome(err=result.message, ending=Ending.REFUSED)
            return outcome(error=result, hung=result.how == HANG, ending=Ending.DENIED)
        self._answers[key] = result
        through = result.decision not in self._stopping
        ending = Ending.ALLOWED if through else _ENDINGS[result.decision]
        return outcome(allowed=through, ending=ending, fresh=self._policy.fresh_blocks())

    def _watched(self, request: Request, limits: Limits) -> tuple[Answer | NoVerdict, Refused]:
        result: Answer | NoVerdict
        self._refusals.start()
        try:
            result = self._policy.answer(request, limits.seconds)
        except NoVerdict as trouble:
            result = trouble
        finally:
            refused = self._refusals.finish(resident=self._policy.resident)
        if refused.refusals:  # Python does as well without its cache of bytecode.
            wanted = tuple(it for it in refused.refusals if "__pycache__" not in it.subject)
            refused = refused._replace(refusals=wanted)
        if refused.limit is not None and refused.limit.check == DISK:
            empty(self._folder)
        if isinstance(result, Answer) and not result.is_decided:
            result = _undecided(result, refused)
        return result, refused


def _undecided(answer: Answer, refused: Refused) -> Answer | NoVerdict:
    """A hook may have failed, or given up, for what the sandbox refused it."""
    wanted = [it.subject for it in refused.refusals]
    if wanted and answer.stderr is not None:
        return NoVerdict("", answer.stderr or answer.remark)
    note = f"; the sandbox refused it {wanted[0]}" if wanted else ""
    return answer._replace(remark=answer.remark + note)


def _key(request: Request) -> Hashable:
    return request if isinstance(request, str) else tuple(request)
