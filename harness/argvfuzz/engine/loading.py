"""Limits the time that libFuzzer spends on the stored corpus before it makes its first mutant."""

from collections.abc import Callable
from hashlib import sha1
from time import monotonic_ns  # A target may replace the one in `time`.
from typing import Any

from argvfuzz.engine.shared_stats import JOBS, LOADING_LEFT


class Loading:
    """Says of each stored input whether there is time for it, and notes those that run."""

    def __init__(
        self, header: memoryview, note: Callable[[dict[str, Any]], None], alone: bool
    ) -> None:
        """The workers share the time in `header`. A merge runs `alone`, before or after them."""
        self._header = memoryview(bytearray(header)).cast("q") if alone else header
        self._workers = 1 if alone else header[JOBS]
        self._note = note
        self._since: int | None = None

    def __call__(self, data: bytes) -> bool:
        if not data:  # libFuzzer's own first input.
            return True
        since, self._since = self._since, monotonic_ns()
        # The first always runs: libFuzzer gives up if no input has coverage.
        if since is not None:
            if self._header[LOADING_LEFT] > 0:
                self._header[LOADING_LEFT] -= (self._since - since) // 1000 // self._workers
            if self._header[LOADING_LEFT] <= 0:
                return False
        self._note({"loaded": True, "input": unit_name(data)})
        return True


def unit_name(data: bytes) -> str:
    """libFuzzer's name for an input."""
    return sha1(data, usedforsecurity=False).hexdigest()
