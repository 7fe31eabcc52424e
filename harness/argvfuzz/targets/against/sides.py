"""A side of the comparison that is opened in this process, and one that is in another."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from argvfuzz.execute.child import NoAnswer
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.relay import STARTUP_SECONDS, Relay
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import TIMEOUT, Identity
from argvfuzz.observe.results import Result
from argvfuzz.oracles.against.side import SideOutcome

if TYPE_CHECKING:
    from argvfuzz.targets.pipeline import Pipeline
    from argvfuzz.targets.spec import Spec

_SERVER = "argvfuzz.engine.other_program"
_BEARABLE_REFRESH = 0.1
# A factor and seconds added to the time limit, so that the other process's own watchdog fires
# first. That one counts neither imports nor time lost to other processes.
_PATIENCE, _GRACE = 4, 5.0


class LocalSide:
    def __init__(self, name: str, spec: "Spec", pipeline: "Pipeline", *, aside: bool) -> None:
        """With `aside`, its runs leave its coverage alone."""
        self.name, self._pipeline, self._executor = name, pipeline, pipeline.executor
        self._run = self._executor.run_aside if aside else self._executor.run
        self._refreshed = False
        self.words: Sequence[str] = [spec.name, *self._executor.own_words()]

    def run(
        self, given: Input, limits: Limits, *, fresh: bool = False, seed: int = 0
    ) -> SideOutcome:
        if fresh:  # Even a slow import is repeated once, to expose values chosen at random there.
            self._executor.refresh(_BEARABLE_REFRESH if self._refreshed else math.inf)
            self._refreshed = True
        return SideOutcome.of(self._run(given, replace(limits, progressing=bool)))

    def failures(self, given: Input) -> list[Identity]:
        return [failure.identity for failure in self._pipeline.failures(given)]


class RemoteSide:
    """A Python program needs an interpreter to itself. Make this before the process is confined."""

    def __init__(self, name: str, spec: "Spec", scratch: str, *, fuzzing: bool) -> None:
        self.name, self._timeout = name, spec.timeout
        opening = {"target": spec.as_json(os.sep), "fuzzing": fuzzing}
        self._relay = Relay(_SERVER, [scratch], opening)
        self.words: Sequence[str] = ()

    def start(self) -> tuple[str, str]:
        """Gives its package, and the folder that this has come from."""
        greeting = self._relay.ask(None, STARTUP_SECONDS)
        self.words = greeting["words"]
        return greeting["package"], greeting["root"]

    def run(
        self, given: Input, limits: Limits, *, fresh: bool = False, seed: int = 0
    ) -> SideOutcome:
        numbers = limits.seconds, limits.sleep, limits.megabytes, limits.utmost, limits.patience
        request = {"argv": given.argv, **given.parts(), "limits": numbers, "fresh": fresh}
        seconds = limits.seconds * _PATIENCE * (1 + len(given.before)) + _GRACE + limits.patience
        try:
            result, *rest = self._relay.ask(request, seconds, seed)
        except NoAnswer as silence:
            crash = TIMEOUT if silence.check == TIMEOUT else "crash"
            return SideOutcome(Result(1, "", {}, {}), crash=crash)
        return SideOutcome(Result(*result), *rest)

    def failures(self, given: Input) -> list[Identity]:
        try:
            request = {"argv": given.argv, **given.parts()}
            found = self._relay.ask(request, self._timeout * _PATIENCE + _GRACE)
        except NoAnswer as silence:
            return [Identity(silence.check, "")]
        return [Identity(*it) for it in found]


def answer(side: LocalSide, request: dict[str, Any]) -> object:
    """The far end of `RemoteSide`."""
    given = Input.from_parts(request["argv"], request)
    if "limits" not in request:
        return side.failures(given)
    seconds, sleep, megabytes, utmost, patience = request["limits"]
    limits = Limits(seconds, sleep, megabytes, utmost=utmost, patience=patience)
    return side.run(given, limits, fresh=request["fresh"])
