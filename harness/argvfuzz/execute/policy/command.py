"""A policy in any language: `--policy-command COMMAND`."""

import contextlib
import json
import shlex
import signal

from argvfuzz.errors import UserError
from argvfuzz.execute.child import Child, NoAnswer
from argvfuzz.execute.policy.executor import (
    ANSWERS,
    HANG,
    Answer,
    BadAnswer,
    NoVerdict,
    Policy,
    Request,
    files_named,
    quoted,
)
from argvfuzz.inputs.quoting import printable
from argvfuzz.observe.failure import TIMEOUT

_ANSWERS = {json.dumps(word): answer for word, answer in ANSWERS.items()}
_ANSWERS |= {word: answer for word, answer in ANSWERS.items() if isinstance(word, str)}
_PROTOCOL = (
    "A policy command keeps reading one JSON value a line, and answers each with one line, which it"
    ' flushes: true, false, "allow", "ask" or "deny".'
)
_LONGEST_REPLY = 4096
_STDERR_SHOWN = 1500


class CommandPolicy(Policy):
    resident = True

    def __init__(self, command: str, folder: str) -> None:
        self._name = f'The policy command "{command}"'
        self._folder = folder
        try:
            self._command = shlex.split(command)
        except ValueError as error:
            raise UserError(f"{self._name} can't be split into words: {error}.") from None
        self._child: Child | None = None
        self._plain_line: Request = []
        self._starting_seconds = 0.0

    def files(self) -> list[str]:
        words = [part for word in self._command for part in word.split()]
        return files_named(words, self._folder)

    def start(self, plain: Request, seconds: float) -> None:
        self._plain_line, self._starting_seconds = plain, seconds
        try:
            self._restart()
        except NoVerdict as trouble:
            raise UserError(self._unfit(trouble)) from None

    def _unfit(self, trouble: NoVerdict) -> str:
        headline = f"{self._name} failed on {json.dumps(self._plain_line)}: {trouble.message}."
        said = trouble.stderr and f"stderr:\n{trouble.stderr}"
        advice = _PROTOCOL if trouble.how != "start" else None
        return printable("\n".join(filter(None, (headline, said, advice))))

    def answer(self, request: Request, seconds: float) -> Answer:
        child = self._child or self._restart()
        try:
            return self._ask(child, request, seconds)
        except NoVerdict:
            # Now, so that the time it takes is held against the line that caused it.
            with contextlib.suppress(NoVerdict):
                self._restart()
            raise

    def _restart(self) -> Child:
        try:
            self._child = child = Child(self._command, cwd=self._folder)
        except OSError as error:
            message = f"it can't be started: {error.filename}: {error.strerror}"
            raise NoVerdict("start", message) from None
        # Twice, since a hook that is written to be run for each line answers only once.
        for _ in range(2):
            self._ask(child, self._plain_line, self._starting_seconds)
        return child

    def _ask(self, child: Child, request: Request, seconds: float) -> Answer:
        child.log.clear()
        try:
            reply = child.ask(json.dumps(request).encode() + b"\n", seconds, longest=_LONGEST_REPLY)
        except NoAnswer as silence:
            if silence.check == TIMEOUT:
                begun = f", only {quoted(child.out)} with no line end" if child.out else ""
                message = f"the program gave no answer within {seconds:.2g} s{begun}"
                raise NoVerdict(HANG, message, self._dismiss(child)) from None
            ending = _ending(child.wait(0.5, _LONGEST_REPLY))
            message = f"the program {ending} instead of answering"
            raise NoVerdict(ending, message, self._dismiss(child)) from None
        verdict = _ANSWERS.get(reply.decode("utf-8-sig", "replace").strip())
        if verdict is None:
            message = f"the program answered {quoted(reply)}, which is neither true nor false,"
            message += " nor allow, ask or deny"
            raise BadAnswer("nonsense", message, self._dismiss(child))
        if child.out:
            message = f"the program answered with more than one line: {quoted(reply + child.out)}"
            raise BadAnswer("flood", message, self._dismiss(child))
        return verdict

    def _dismiss(self, child: Child) -> str:
        """Gives the end of its stderr."""
        child.end()
        self._child = None
        return child.log[-_STDERR_SHOWN:].decode(errors="replace").strip()


def _ending(status: int | None) -> str:
    if status is None:
        return "closed its stdout"
    if status < 0:
        return f"was killed ({signal.strsignal(-status)})"
    return f"exited with status {status}"
