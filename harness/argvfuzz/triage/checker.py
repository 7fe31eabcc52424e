"""Runs a target's checks in a process of its own, which may hang, crash or run out of memory."""

import contextlib
import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

from argvfuzz.errors import Cancelled, UserError
from argvfuzz.execute.channel import STILL_WORKING, Channel
from argvfuzz.execute.child import NoAnswer
from argvfuzz.execute.limits import MEMORY_LIMIT_MB
from argvfuzz.inputs.codec import encode_input
from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import SIGNAL, TIMEOUT, Failure, Identity
from argvfuzz.observe.identity import died, stopped
from argvfuzz.targets.settings import ENV
from argvfuzz.targets.spec import Spec
from argvfuzz.triage import forking, serving

STARTUP_LIMIT = 120.0

_STACK_SAMPLES = 15
_FIRST_LOOK = 0.25
_GRACE = 0.5
_LEAST_SHARE = 0.05  # Of a core. A process that gets less is waiting, not starved.
_MOST_EXTENSIONS = 5
_LEAVING_SECONDS = 1.0


class Checker:
    """Starts its process on first use, keeps it between calls, and replaces it when it dies."""

    def __init__(
        self,
        spec: Spec,
        environment: Mapping[str, str] | None = None,
        cancel: threading.Event | None = None,
        spares: list[Channel] | None = None,
    ) -> None:
        """`spares` is shared by checkers with the same environment, and its owner closes them.

        They are processes that can fork a fresh one, which is far quicker than to start one.
        """
        # Only the sandbox ends all that a target has started, while that process lives on.
        self._spares = spares if spec.sandbox and spec.kind.foreign else None
        self._spec = spec
        self._timeout = spec.timeout
        self._environment = environment
        self._cancel = cancel
        self._channel: Channel | None = None
        # How far the last input got, and the target's last words or what was refused.
        self.ending, self.said = Ending.ACCEPTED, ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.restart()

    def restart(self) -> None:
        """Give the next line a fresh process."""
        if self._channel and self._spares is not None:
            with contextlib.suppress(NoAnswer, UserError, Cancelled):
                if self._channel.ask(forking.LEAVE, _LEAVING_SECONDS) is forking.LEAVE:
                    self._spares.append(self._channel)
                    self._channel = None
        self._end()

    def _end(self) -> None:
        channel, self._channel = self._channel, None
        if channel:
            channel.close()

    def failures(self, given: Input, timeout: float | None = None) -> list[Failure]:
        return self._ask(given, timeout, None)

    def seek(self, given: Input, sought: Identity) -> list[Failure]:
        """As `failures`, but a Python program is imported anew only once this one has shown."""
        return self._ask(given, None, sought)

    def _ask(self, given: Input, timeout: float | None, sought: Identity | None) -> list[Failure]:
        seconds = timeout or self._spec.kind.input_seconds
        megabytes, self.ending = MEMORY_LIMIT_MB, Ending.ACCEPTED
        if self._spec.kind.keeps_limits:
            if seconds != self._timeout:
                self.restart()
            self._timeout, seconds, megabytes = seconds, STARTUP_LIMIT + 10 * seconds, 0
        try:
            channel = self._channel or self._start()
            channel.child.log.clear()
            request = encode_input(given).hex(), sought
            if timeout or self._spec.kind.keeps_limits:
                reply = channel.ask(request, seconds, megabytes)
            else:
                reply = _patiently(channel, request, seconds)
        except NoAnswer as silence:
            failure = _explain(channel, silence, seconds)
            self._end()
            return [replace(failure, argv=tuple(given.argv))]
        except (UserError, Cancelled):
            self._end()
            raise
        self.ending, self.said = Ending(reply.get("ending", Ending.ACCEPTED)), reply.get("said", "")
        return [Failure.from_json(item) for item in reply["failures"]]

    def _start(self) -> Channel:
        spec, server = self._spec, serving if self._spares is None else forking
        settings = spec[ENV], spec.secrets, self._environment, self._cancel
        channel = self._spares.pop() if self._spares else Channel(server.__name__, *settings)
        self._channel = channel
        try:
            channel.ask(self._spec.replace(timeout=self._timeout).as_json("/"), STARTUP_LIMIT)
        except NoAnswer as silence:
            cause = _explain(channel, silence, STARTUP_LIMIT).message
            output = channel.secrets.hide(bytes(channel.child.log))[-2000:].decode(errors="replace")
            raise UserError(
                f"{self._spec.name} can't be loaded: {cause}\n{output}".strip()
            ) from None
        return channel


def _patiently(channel: Channel, request: object, seconds: float) -> Any:
    """Time that the process loses to others on a busy machine doesn't count."""
    with contextlib.suppress(NoAnswer):
        return channel.ask(request, _FIRST_LOOK)
    # The target's own watchdog knows more, such as whether a wait was asked for, so it goes first.
    left, worked = seconds + _GRACE - _FIRST_LOOK, channel.child.cpu_seconds()
    for _ in range(_MOST_EXTENSIONS):
        try:
            return _while_working(channel, left, seconds + _GRACE)
        except NoAnswer as silence:
            before, worked = worked, channel.child.cpu_seconds()
            starved = _LEAST_SHARE * left < worked - before < left - _FIRST_LOOK
            if silence.check != TIMEOUT or not starved:
                raise
            left -= worked - before
    return channel.ask(None, left)


def _while_working(channel: Channel, seconds: float, more: float) -> Any:
    """Wait for the answer, and for `more` each time that the target's watchdog asks for it."""
    while True:
        try:
            return channel.ask(None, seconds)
        except NoAnswer as silence:
            if silence.check != TIMEOUT or STILL_WORKING not in channel.child.log:
                raise
            channel.child.log.clear()
            seconds = more


def _explain(channel: Channel, silence: NoAnswer, seconds: float) -> Failure:
    child = channel.child
    if silence.check == SIGNAL:
        child.wait(2)
        child.end()
    else:
        child.sample_stacks(_STACK_SAMPLES)
    log = channel.secrets.hide(bytes(child.log))
    if silence.check == SIGNAL:
        return died(child.wait(0) or 0, log)
    if silence.check == TIMEOUT:
        return stopped(TIMEOUT, f"it was still running after {seconds:g} s", log)
    return stopped(silence.check, f"it used more than {MEMORY_LIMIT_MB} MB", log)
