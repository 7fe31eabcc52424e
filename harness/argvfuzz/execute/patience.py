"""Cuts short a parse that spins, so that one hang does not use up a run."""

import atexit
import signal
from collections.abc import Callable
from types import CodeType, FrameType

_TICK = 0.01
_TICKS_OF_A_HANG = 100
_TICKS_OF_A_KNOWN_HANG = 2


class Spinning(BaseException):
    """Ends a parse. It is `known` if an earlier hang was caught in the same function."""

    def __init__(self, known: bool) -> None:
        self.known = known


class Patience:
    """Counts CPU time, as SIGALRM is libFuzzer's. A parse that waits is left to its -timeout."""

    def __init__(self, parse: Callable[[list[str]], object]) -> None:
        self._parse = parse
        self._caught_in: list[CodeType] | None = None  # At each tick of the parse under way.
        self._hangs: set[CodeType] = set()
        self._ticking = False

    def parse(self, argv: list[str]) -> object:
        self._caught_in = []
        try:
            reading = self._parse(argv)
        finally:
            self._caught_in = None
        if not self._ticking:  # The first parse may have a grammar to load.
            self._ticking = True
            signal.signal(signal.SIGVTALRM, self._tick)
            signal.setitimer(signal.ITIMER_VIRTUAL, _TICK, _TICK)
            # Python drops its handlers as it ends; a tick would kill it before a crash is saved.
            atexit.register(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
        return reading

    def _tick(self, number: int, frame: FrameType | None) -> None:
        caught = self._caught_in
        if caught is None or frame is None:
            return
        caught.append(frame.f_code)
        if len(caught) >= _TICKS_OF_A_KNOWN_HANG and frame.f_code in self._hangs:
            raise Spinning(known=True)
        if len(caught) >= _TICKS_OF_A_HANG:
            self._hangs.update(caught)
            raise Spinning(known=False)
