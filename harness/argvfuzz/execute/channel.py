"""Messages of JSON to and from a child that is one of our modules, and may hold a target."""

import contextlib
import faulthandler
import os
import resource
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from json import dumps, loads  # A target may replace those in `json`.
from posix import _exit  # A target replaces the one in `os`.
from typing import Any, NoReturn

from argvfuzz.errors import UserError
from argvfuzz.execute.child import Child
from argvfuzz.execute.limits import MEMORY_LIMIT_MB
from argvfuzz.execute.processes import (
    SAMPLE_SIGNAL,
    out_of_reach,
    python_environment,
    python_module,
)
from argvfuzz.execute.variables import Secrets, passed

STILL_WORKING = b"(still working)\n"

Responder = Callable[[Iterator[Any]], Iterator[object]]

_log: int | None = None  # In a child that is served.
_MARK = b"\x1e"  # Begins a message. Python's start-up may have printed something else.


class Channel:
    """Starts a module that calls `serve`, with a scratch folder of its own."""

    def __init__(
        self,
        module: str,
        passed_on: Sequence[str],
        secrets: Secrets,
        environment: Mapping[str, str] | None = None,
        cancel: threading.Event | None = None,
    ) -> None:
        """`passed_on` has the values of `--env`. No message from the child shows a secret."""
        self.secrets = secrets
        environment = {**passed(passed_on), **(environment or {})}
        with contextlib.ExitStack() as stack:
            folder = tempfile.TemporaryDirectory(prefix="argvfuzz-", ignore_cleanup_errors=True)
            command = [*python_module(module, environment), stack.enter_context(folder)]
            child = Child(command, python_environment(environment), cancel=cancel)
            self.child = stack.enter_context(child)
            self.close = stack.pop_all().close

    def ask(self, request: object, seconds: float, megabytes: int = MEMORY_LIMIT_MB) -> Any:
        return exchange(self.child, request, seconds, megabytes, self.secrets.hide_in)


def exchange(
    child: Child,
    request: object,
    seconds: float,
    megabytes: int = 0,
    hide: Callable[[Any], Any] = lambda message: message,
) -> Any:
    """Send a request unless it is None, and take the next message. Raises as `Child.ask`."""
    data, marked = b"" if request is None else _encoded(request), b""
    while not marked:
        line = child.ask(data, seconds, megabytes=megabytes)
        data, (_, marked, text) = b"", line.partition(_MARK)
    message = hide(loads(text))
    if isinstance(message, str):
        raise UserError(message)
    return message


def serve(answers: Responder) -> NoReturn:
    """Be the child of a Channel, whose pipes are this process's standard streams."""
    global _log
    requests, replies, _log = (out_of_reach(os.dup(number)) for number in range(3))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for number in 0, 1:
        os.dup2(nowhere, number)
    os.close(nowhere)
    serve_on(answers, requests, replies, _log)


def serve_on(answers: Responder, requests: int, replies: int, log: int) -> NoReturn:
    """Give a function the requests, and send what it yields. Text is an error."""
    _dump_stacks_to(log)
    with open(requests, "rb") as lines, open(replies, "wb") as out:
        try:
            for message in answers(loads(line[1:]) for line in lines):
                out.write(_encoded(message))
                out.flush()
        except UserError as error:
            out.write(_encoded(str(error)))
    _exit(0)  # The target's threads and exit handlers are not waited for.


def ask_for_time() -> None:
    """Tell the parent, if one waits for an answer, that the input is getting somewhere."""
    if _log is not None:
        os.write(_log, STILL_WORKING)


def _dump_stacks_to(log: int) -> None:
    """Log the stack on a fatal signal, and when the parent samples it."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.enable(log, all_threads=False)
    faulthandler.register(SAMPLE_SIGNAL, log, all_threads=False)


def _encoded(message: object) -> bytes:
    return _MARK + dumps(message, default=repr).encode() + b"\n"
