"""What the user of a sandbox does with it: run inputs, and ask what each one did."""

import contextlib
import os
import select
import signal
import socket
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, cast

from argvfuzz.execute.pipes import Pipes
from argvfuzz.execute.processes import out_of_reach
from argvfuzz.execute.sandbox import files, kernel, link, spawning
from argvfuzz.execute.sandbox.access import AllowedPaths
from argvfuzz.execute.sandbox.rules import Limit, Note, Ran, Report, Rules

if TYPE_CHECKING:  # Each start of a sandbox would pay for importing `dataclasses`.
    from argvfuzz.execute.limits import Limits

_OUTPUT_LIMIT = 1 << 20
_ALIVE = 199  # Every process of a run inherits this descriptor, so its end is the run's.
_LONGEST_LINGER = 1.5  # A daemon may well sleep for a second before it does anything.
_LINGER_SHARE = 0.1  # Of a run's time, for waiting longer than an input's own limit.
_LOOK_SECONDS = 0.002
_QUIET, _UNHEARD = Report(), Report(complete=False)


class Sandbox:
    """The way to a supervisor. An input lasts from `begin` to `finish`; the first has begun."""

    def __init__(
        self, rules: Rules, access: AllowedPaths, page: memoryview, channel: socket.socket
    ) -> None:
        self.rules, self.access = rules, access
        self._page, self._channel = page, channel
        self.on_report: Callable[[Report], None] = lambda report: None  # For each that has news.
        self._forks = 0
        self._began, self._lingered = time.monotonic(), 0.0
        self._barred: list[str] = []  # As the supervisor has them.
        self._terminal_ends: list[int] = []

    @property
    def supervised(self) -> bool:
        """Whether there is a listener. Without one nothing is noted: see `unsupervised`."""
        return bool(self._page[link.LISTENING])

    @property
    def exceeded(self) -> Limit | None:
        """The limit that this input has passed so far. To ask costs no system call."""
        return cast(Limit | None, link.LIMITS[self._page[link.EXCEEDED]])

    @property
    def work(self) -> int:
        """A count that grows as processes are started and files are made. No system call."""
        return self._page[link.WORK]

    def note_read(self, path: str) -> None:
        """Have a read noted that a fork of this process is about to try."""
        with contextlib.suppress(OSError):
            os.close(os.open(path, files.NOTE_READ))

    def linger(self, limits: "Limits", *, reaped: int = 0) -> float:
        """Wait while processes that the input left behind are at work. Returns for how long."""
        if self._page[link.FORKS] - self._forks <= reaped:
            return 0.0
        began = now = time.monotonic()
        spare = self._lingered <= _LINGER_SHARE * (began - self._began)
        deadline = began + min(limits.sleep if spare else limits.seconds, _LONGEST_LINGER)
        while now < deadline:
            link.send(self._channel, ("busy", deadline - began))
            if not link.receive(self._channel)[0]:
                break
            time.sleep(_LOOK_SECONDS + (now - began) / 10)
            now = time.monotonic()
        self._lingered += now - began
        return now - began

    def begin(self) -> None:
        self._page[link.INPUT] |= 1

    def finish(self, *, reaped: int = 0) -> Report:
        """End the input's processes, and tell what it did. After "disk", empty the scratch folder.

        `reaped` counts the processes that the caller has itself seen end, to spare a search.
        """
        page = self._page
        page[link.INPUT] += page[link.INPUT] % 2
        forks, self._forks = page[link.FORKS] - self._forks, page[link.FORKS]
        if forks > reaped or (self.rules.needs_programs and not page[link.LISTENING]):
            return self._report("end")
        if page[link.NEWS] or page[link.BARRING]:
            return self._report("tell")
        return _QUIET if page[link.LISTENING] else _UNHEARD

    def keep(self) -> Report:
        """Finish, but let the present processes live on. The limits count from what is here."""
        self._page[link.INPUT] += self._page[link.INPUT] % 2
        self._forks = self._page[link.FORKS]
        return self._report("keep")

    def start(
        self, argv: Sequence[str], env: Mapping[str, str], cwd: str, descriptors: Mapping[int, int]
    ) -> int:
        """Start a program in a new group, and return its id. Raises OSError.

        `descriptors` maps its numbers to ours; a stream that is left out is /dev/null. The program
        is looked up on the PATH of `env`. Every id is given to `stop` in the end.
        """
        return spawning.spawn(argv, env, cwd, descriptors)

    def stop(self, pid: int) -> int:
        """End a program if it still runs. Returns its status, or minus the signal that ended it."""
        os.kill(pid, signal.SIGKILL)  # The id is its own until it is waited for.
        return self._reap(pid)

    def run(
        self,
        argv: Sequence[str],
        env: Mapping[str, str],
        cwd: str,
        *,
        seconds: float,
        stdin: bytes = b"",
        most_output: int = _OUTPUT_LIMIT,
        terminal: bool = False,
        barred: Collection[str] = (),
        only: Collection[str] = (),
        waits_for_all: bool = False,
    ) -> Ran:
        """Run a program as one input. Raises OSError if it can't be started.

        With `terminal` its stdout is one. It may not start programs whose names are `barred`.
        With `only` it may start none but those real paths, and their variables are noted. With
        `waits_for_all` it lasts until all that it has started has ended. A `most_output` of 0 sends
        the output to /dev/null.
        """
        self.begin()
        if only:
            link.send(self._channel, ("allow only", list(only)))
            link.receive(self._channel)
        if barred and list(barred) != self._barred:
            self._barred = list(barred)
            link.send(self._channel, ("bar", self._barred))
            link.receive(self._channel)
        self._page[link.BARRING] = bool(barred)
        out, err = bytearray(), bytearray()

        def floods() -> bool:
            return max(len(out), len(err)) > most_output

        with contextlib.ExitStack() as ours:
            with contextlib.ExitStack() as theirs:
                streams = {0: spawning.holding(stdin, theirs)} if stdin else {}

                def pipe(number: int) -> int:
                    near, far = self._terminal() if terminal and number == 1 else os.pipe()
                    ours.callback(os.close, near)
                    theirs.callback(os.close, far)
                    streams[number] = far
                    return near

                outputs = {pipe(1): out, pipe(2): err} if most_output else {}
                end = pipe(_ALIVE) if waits_for_all else None
                try:
                    pid = self.start(argv, env, cwd, streams)
                except OSError:
                    self.finish()
                    raise
            if end is None:
                ours.callback(os.close, end := kernel.call("pidfd_open", pid))
            pipes = Pipes(outputs, end)
            pipes.wait(seconds, floods)
            status = self.stop(pid)
        ended = status if pipes.ended and not floods() else None
        return Ran(ended, bytes(out[:most_output]), bytes(err[:most_output]), self.finish(reaped=1))

    @contextlib.contextmanager
    def witness(self) -> Iterator[str]:
        """An empty file outside the scratch folder, on which to try the sandbox."""
        link.send(self._channel, ("witness",))
        path = link.receive(self._channel)[0]
        try:
            yield path
        finally:
            link.send(self._channel, ("witness",))
            link.receive(self._channel)

    def _terminal(self) -> tuple[int, int]:
        """The two ends of a terminal of its own. Only the supervisor can open one."""
        if not self._terminal_ends:
            link.send(self._channel, ("terminal",))
            self._terminal_ends = list(map(out_of_reach, link.receive(self._channel)[1]))
        if not self._terminal_ends:
            return os.pipe()
        near, far = map(os.dup, self._terminal_ends)
        while select.select([near], [], [], 0)[0]:  # The last program's output may have been late.
            os.read(near, 1 << 16)
        return near, far

    def _reap(self, pid: int) -> int:
        return spawning.reap(pid)

    def _report(self, request: str) -> Report:
        link.send(self._channel, (request,))
        (notes, exceeded, leftovers, complete), unreaped = link.receive(self._channel)[0]
        self._forks, self._page[link.BARRING] = self._page[link.FORKS], 0
        for pid in unreaped:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(pid, os.WNOHANG)
        report = Report(
            tuple(map(Note._make, notes)), exceeded, leftovers, complete and self.supervised
        )
        self.on_report(report)
        return report
