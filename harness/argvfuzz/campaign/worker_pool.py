"""The libFuzzer processes of one target, and what they print."""

import contextlib
import re
import signal
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from subprocess import DEVNULL

import psutil

from argvfuzz.campaign.zygotes import Forked, Zygotes
from argvfuzz.engine.staging import Staging
from argvfuzz.execute.child import Child
from argvfuzz.execute.processes import python_environment

_STATUS = re.compile(rb"^#\d+\t\w+ +cov: (\d+) ft: (\d+) corp: (\d+)", re.MULTILINE)
_LARGEST_LOG = 16 << 20
_TAIL = 3000


class WorkerPool:
    def __init__(self, staging: Staging, zygotes: Zygotes | None, forks: bool) -> None:
        self._forks = forks
        self._zygotes = zygotes
        self._staging = staging
        self._log: Path | None = None
        self._unlogged = b""
        self._logged = 0
        self._workers: list[Child | Forked] = []
        self.has_loaded = False  # Whether a worker has got through the corpus, and said so.
        self.edges = 0
        self.features = 0
        self.useful_inputs = 0  # Those of the corpus that libFuzzer holds on to.
        self.tail = b""  # The last of the output, for when a worker can't start.

    @property
    def logging(self) -> bool:
        return self._log is not None

    def start_log(self, log: Path) -> None:
        """Keep the output in this file, from its beginning."""
        self._log = log
        _write(log, "wb", self._unlogged)

    def __len__(self) -> int:
        return len(self._workers)

    def start(self, arguments: Sequence[str]) -> None:
        if self._zygotes is not None:
            self._workers.append(self._zygotes.fork(self._staging, arguments))
            return
        command = [str(self._staging.launcher), *arguments]
        environment = python_environment(self._staging.spec.variables())
        self._workers.append(Child(command, environment, stdin=DEVNULL, stdout=DEVNULL))

    def poll(self) -> list[int]:
        """Read what the workers have printed, and return the status of each that has ended."""
        statuses = []
        for worker in list(self._workers):
            if (status := worker.wait(0)) is not None:
                self._workers.remove(worker)
                worker.end()
                statuses.append(status)
            # A secret can be recognised only in a whole line.
            end = worker.log.rfind(b"\n") + 1 if status is None else len(worker.log)
            self._read(self._staging.spec.secrets.hide(bytes(worker.log[:end])))
            del worker.log[:end]
        return statuses

    def run(self, arguments: Sequence[str], limit: float, cancel: threading.Event) -> bool:
        """Whether one process ends well within the limit."""
        deadline = time.monotonic() + limit
        self.start(arguments)
        while not (statuses := self.poll()) and time.monotonic() < deadline:
            if cancel.wait(0.02):
                break
        self.end()
        return statuses == [0]

    def abort(self) -> None:
        """Have libFuzzer save the input that each worker is running, as it does for a crash."""
        for worker in self._workers:
            with contextlib.suppress(psutil.Error):
                first = psutil.Process(worker.pid)
                # A zygote and the parent of -fork run no input themselves.
                delegates = isinstance(worker, Forked) or self._forks
                for process in first.children(recursive=True) if delegates else [first]:
                    process.send_signal(signal.SIGABRT)

    def end(self) -> None:
        while self._workers:
            self._workers.pop().end()

    def _read(self, output: bytes) -> None:
        if not output:
            return
        self.tail = (self.tail + output)[-_TAIL:]
        self.has_loaded |= b"\tINITED" in output
        for edges, features, useful in _STATUS.findall(output):
            self.edges = max(self.edges, int(edges))
            self.features = max(self.features, int(features))
            self.useful_inputs = int(useful)
        if self._log is None:
            self._unlogged = (self._unlogged + output)[-_LARGEST_LOG:]
            return
        self._logged += len(output)
        # Past its limit the log starts again, since its end says the most.
        self._logged, mode = (self._logged, "ab") if self._logged < _LARGEST_LOG else (0, "wb")
        _write(self._log, mode, output)


def _write(log: Path, mode: str, output: bytes) -> None:
    try:
        with open(log, mode) as file:
            file.write(output)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(log)) from error
