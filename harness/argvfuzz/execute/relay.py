"""Lets a confined process use children that have sandboxes of their own.

It can neither start nor end those, so a process that is forked beforehand does both for it.
"""

import functools
import os
from collections.abc import Iterator, Sequence
from typing import Any

from argvfuzz.errors import UserError
from argvfuzz.execute.channel import exchange, serve_on
from argvfuzz.execute.child import Child, NoAnswer
from argvfuzz.execute.processes import python_module

STARTUP_SECONDS = 120.0


class Relay:
    """Make it before this process is confined. There is one child for each hash seed."""

    def __init__(self, module: str, words: Sequence[str], opening: object) -> None:
        """The module calls `serve`. Each child is sent `opening` first, and greets in answer."""
        command = [*python_module(module), *words]
        self._relay = Child(
            functools.partial(serve_on, functools.partial(_relay, command, opening))
        )

    def ask(self, request: object, seconds: float, seed: int = 0) -> Any:
        """The answer, or without a request the greeting. Raises NoAnswer and UserError.

        After NoAnswer the next request gets a new child.
        """
        try:
            check, answer = exchange(self._relay, [seed, seconds, request], float("inf"))
        except NoAnswer:
            raise UserError("The process that runs the other program has ended.") from None
        if check:
            raise NoAnswer(check)
        return answer


def _relay(command: list[str], opening: object, requests: Iterator[Any]) -> Iterator[object]:
    children: dict[int, tuple[Child, object]] = {}
    for seed, seconds, request in requests:
        if seed not in children:
            children[seed] = _start(command, opening, seed)
        child, greeting = children[seed]
        try:
            answer = None, greeting if request is None else exchange(child, request, seconds)
        except NoAnswer as silence:
            children.pop(seed)[0].end()
            yield silence.check, None
        else:
            yield answer


def _start(command: list[str], opening: object, seed: int) -> tuple[Child, object]:
    child = Child(command, {**os.environ, "PYTHONHASHSEED": str(seed)})
    try:
        return child, exchange(child, opening, STARTUP_SECONDS)
    except NoAnswer:
        said = child.log[-2000:].decode(errors="replace")
        raise UserError(f"The other program can't be loaded.\n{said}".strip()) from None
