"""Runs a target's checks in a process of its own, which may hang, crash or run out of memory."""

import contextlib
import json
import os
import re
import select
import signal
import subprocess
import sysconfig
import tempfile
import threading
import time
from collections.abc import Mapping
from typing import Any, Self

from argvfuzz.errors import Cancelled, UserError
from argvfuzz.execute.limits import MEMORY_LIMIT_MB
from argvfuzz.execute.processes import SAMPLE_SIGNAL, Group, python_module
from argvfuzz.inputs.codec import encode_input
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import MEMORY, SIGNAL, TIMEOUT, Failure, frame_name, is_ours
from argvfuzz.targets.spec import Spec

STARTUP_LIMIT = 120.0

_TICK = 0.02
_STACK_SAMPLES = 15
_FRAME = re.compile(r'^  File "(.*)", line (\d+|\?+) in (.*)$', re.MULTILINE)
_SANITIZER_SUMMARY = re.compile(r"^SUMMARY: (\w+: [\w-]+)(?:.* in (\S+))?", re.MULTILINE)
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


class _NoAnswer(Exception):
    def __init__(self, check: str, message: str) -> None:
        self.check = check
        self.message = message


class Checker:
    """Starts its process on first use, keeps it between calls, and replaces it when it dies."""

    def __init__(
        self,
        spec: Spec,
        environment: Mapping[str, str] | None = None,
        cancel: threading.Event | None = None,
    ) -> None:
        self._spec = spec
        self._environment = environment or {}
        self._cancel = cancel or threading.Event()
        self._resources = contextlib.ExitStack()
        self._group: Group | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.restart()

    def restart(self) -> None:
        """Give the next line a fresh process."""
        self._resources.close()
        self._group = None

    def failures(self, given: Input, timeout: float | None = None) -> list[Failure]:
        group = self._group or self._start()
        for file in (self._stacks, self._log):
            file.truncate(0)
        try:
            with contextlib.suppress(BrokenPipeError):
                self._requests.write(encode_input(given).hex().encode() + b"\n")
            reply = self._reply(group, timeout or self._spec.timeout)
        except _NoAnswer as silence:
            failure = self._explain(silence, given.argv)
            self.restart()
            return [failure]
        return [Failure.from_json(item) for item in reply]

    def _start(self) -> Group:
        keep = self._resources.enter_context
        scratch = keep(tempfile.TemporaryDirectory(prefix="argvfuzz-", ignore_cleanup_errors=True))
        self._stacks = keep(tempfile.TemporaryFile("a+b", buffering=0))  # noqa: SIM115
        self._log = keep(tempfile.TemporaryFile("a+b", buffering=0))  # noqa: SIM115
        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        self._requests = keep(open(requests, "wb", buffering=0))  # noqa: SIM115
        self._replies = keep(open(replies, "rb", buffering=0))  # noqa: SIM115
        theirs = (their_requests, their_replies, self._stacks.fileno())
        command = [
            *python_module("argvfuzz.triage.serving"),
            *(json.dumps(self._spec.as_json("/")), scratch, *map(str, theirs)),
        ]
        group = Group(command, self._environment, theirs, stderr=self._log)
        self._resources.callback(group.end)
        os.close(their_requests)
        os.close(their_replies)
        try:
            self._reply(group, STARTUP_LIMIT)
        except _NoAnswer as silence:
            output = _text(self._log)[-2000:]
            self.restart()
            message = f"{self._spec.name} can't be loaded: {silence.message}\n{output}"
            raise UserError(message.strip()) from None
        self._group = group
        return group

    def _reply(self, group: Group, limit: float) -> Any:
        start = time.monotonic()
        line = b""
        while not line.endswith(b"\n"):
            if select.select([self._replies], [], [], _TICK)[0]:
                chunk = self._replies.read(1 << 16)
                if not chunk:
                    raise _NoAnswer(SIGNAL, _ending(group))
                line += chunk
                continue
            waited = time.monotonic() - start
            if self._cancel.is_set():
                raise Cancelled
            if group.process.poll() is not None:
                raise _NoAnswer(SIGNAL, _ending(group))
            if group.resident_mb() > MEMORY_LIMIT_MB:
                _sample_stacks(group)
                raise _NoAnswer(MEMORY, f"it used more than {MEMORY_LIMIT_MB} MB")
            if waited > limit:
                _sample_stacks(group)
                raise _NoAnswer(TIMEOUT, f"it was still running after {limit:g} s")
        reply = json.loads(line)
        if isinstance(reply, str):
            self.restart()
            raise UserError(reply)
        return reply

    def _explain(self, silence: _NoAnswer, argv: list[str]) -> Failure:
        frames = _lasting_frames(_text(self._stacks))
        own = [frame for frame in frames if not _is_standard(frame[0])] or frames
        place = frame_name(own[-1][0], own[-1][2]) if own else ""
        message = silence.message
        trace = "".join(f'  File "{file}", line {line}, in {name}\n' for file, line, name in frames)
        if report := _SANITIZER_SUMMARY.search(log := _text(self._log)):
            message, place, trace = report[1], report[2] or place, log[: report.end()]
        return Failure(silence.check, place, message, tuple(argv), traceback=trace or None)


def _sample_stacks(group: Group) -> None:
    """Only after the verdict: a signal cuts a sleep short."""
    for _ in range(_STACK_SAMPLES):
        group.process.send_signal(SAMPLE_SIGNAL)
        time.sleep(0.01)


def _ending(group: Group) -> str:
    with contextlib.suppress(subprocess.TimeoutExpired):
        group.process.wait(2)
    group.end()
    status = group.process.returncode
    if status >= 0:
        return f"the process ended with status {status}"
    return f"the process was killed: {signal.strsignal(-status)}"


def _text(file: Any) -> str:
    return os.pread(file.fileno(), 1 << 20, 0).decode(errors="replace")


def _is_standard(filename: str) -> bool:
    return filename.startswith(("<", _STANDARD_LIBRARY)) and "site-packages" not in filename


def _lasting_frames(dumps: str) -> list[tuple[str, str, str]]:
    """The target's calls that are on every sampled stack, outermost first.

    A loop is caught in a different callee each time; the function that loops is always there.
    """
    stacks = [_FRAME.findall(dump)[::-1] for dump in dumps.split("(most recent call first)")[1:]]
    # A stack may be half written, or be taken after the signal has ended the wait.
    stacks = [stack for stack in stacks if stack and stack[0] == stacks[0][0]]
    stacks = [stack for stack in stacks if not is_ours(stack[-1][0])] or stacks
    lasting = []
    for frames in zip(*stacks, strict=False):
        if len({(file, name) for file, _, name in frames}) > 1:
            break
        lasting.append(frames[0])
    return [frame for frame in lasting if not is_ours(frame[0]) and "runpy" not in frame[0]]
