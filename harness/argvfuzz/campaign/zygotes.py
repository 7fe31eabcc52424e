"""The supervisor's side of `engine.zygote`: workers that start without importing anything."""

import contextlib
import json
from collections.abc import Sequence

from argvfuzz.engine import zygote
from argvfuzz.engine.builds import Build
from argvfuzz.engine.staging import Staging
from argvfuzz.execute.child import Child, NoAnswer
from argvfuzz.execute.processes import python_environment, python_module
from argvfuzz.observe.failure import TIMEOUT
from argvfuzz.targets.spec import Spec


class Zygotes:
    """For targets of one kind, whose settings differ in their subject alone."""

    def __init__(self, spec: Spec, build: Build) -> None:
        self._environment = python_environment(spec.variables() | build.environment())
        python = python_module(zygote.__name__, self._environment)
        self._command = [*python, json.dumps(spec.as_json("/"))]
        self._idle: list[Child] = []

    def fork(self, staging: Staging, arguments: Sequence[str]) -> "Forked":
        parent = self._idle.pop() if self._idle else Child(self._command, self._environment)
        request = [str(staging.temporary), str(staging.launcher), *arguments]
        return Forked(parent, json.dumps(request).encode() + b"\n", self._idle)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().end()


class Forked:
    """A worker, with what a pool uses of `Child`. `pid` and `log` are its zygote's."""

    def __init__(self, parent: Child, request: bytes, idle: list[Child]) -> None:
        self._parent, self._request, self._idle = parent, request, idle
        self.pid, self.log = parent.pid, parent.log
        self._status: int | None = None
        self.wait(0)

    def wait(self, seconds: float) -> int | None:
        request, self._request = self._request, b""
        try:
            while self._status is None:
                with contextlib.suppress(ValueError):  # Python's start-up may have printed a line.
                    self._status = int(self._parent.ask(request, seconds))
                request = b""
        except NoAnswer as silence:
            return None if silence.check == TIMEOUT else self._parent.wait(1) or 1
        return self._status

    def end(self) -> None:
        """A worker that still runs takes its zygote with it."""
        if self._status is None:
            self._parent.end()
        else:
            self._idle.append(self._parent)
