"""Runs a program that has our runtime: it starts once, and forks at `main` for each input."""

import mmap
import os
import select
import signal
import struct
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from argvfuzz.errors import UserError
from argvfuzz.execute.child import Child
from argvfuzz.execute.executable import libraries, placement
from argvfuzz.execute.executable.files import SERVER_VARIABLE, has_coverage
from argvfuzz.execute.executable.running import Exit, Running, Seen
from argvfuzz.execute.executable.symbolizer import find_symbolizer
from argvfuzz.execute.executor import Observed
from argvfuzz.execute.processes import SAMPLE_SIGNAL, out_of_reach
from argvfuzz.execute.refusals import is_hidden
from argvfuzz.execute.sandbox import Note, Report, Sandbox, kernel
from argvfuzz.execute.workspace import Workspace
from argvfuzz.inputs.codec import encode
from argvfuzz.inputs.input import Input, text_of
from argvfuzz.observe.access import Access
from argvfuzz.observe.runtime_log import Tag, entries
from argvfuzz.observe.stack_texts import Address

# `struct shared` in runtime/runtime.h.
_EDGES, _CHILD, _LOG_SIZE, _REPORT_SIZE, _READ_STDIN, _IS_NEW, _MICROSECONDS, _DENIED = range(8)
_LINE_COUNT, _CAN_WATCH_LINES = 8, 9
_MOST_EDGES, _MOST_LINES = 1 << 22, 1 << 21
_LINE = struct.Struct("=QII")
_LOG, _REPORT, _SETTLED = 64, 1 << 19, 1 << 20
_COUNTERS = _SETTLED + (1 << 18)
_SEEN_COUNTS = _COUNTERS + _MOST_EDGES
_EDGE_BITS = _SEEN_COUNTS + _MOST_EDGES
_LINES = _EDGE_BITS + _MOST_EDGES // 8
_SIZE = _LINES + _MOST_LINES * _LINE.size

_REQUEST, _REPLY = struct.Struct("=4I"), struct.Struct("=i")
_STARTUP_SECONDS = 30.0
_SAMPLE_SECONDS = 0.0005
_SAMPLE_PATIENCE = 200
_MOST_ACCESSES = 2000


class ForkServer(Running):
    observed = Running.observed | Observed.TRACE | Observed.COMPARISONS

    def __init__(
        self,
        path: str,
        variables: Mapping[str, str],
        workspace: Workspace,
        sandbox: Sandbox,
        *,
        hurried: bool,
    ) -> None:
        super().__init__(path, variables, workspace, sandbox)
        find_symbolizer()
        self._hurried = hurried
        self._memory = out_of_reach(kernel.memory_file("coverage"))
        os.ftruncate(self._memory, _SIZE)
        self._shared = mmap.mmap(self._memory, _SIZE)
        self._header = memoryview(self._shared)[:_LOG].cast("I")
        self._environment = b""
        self._accesses: dict[tuple[bytes, bool], Access] = {}
        self._traced = False
        self._lines: Sequence[Address] = ()
        self._server: Child | None = None
        self._launch()
        self._edges: int = self._header[_EDGES]
        if not self._edges:
            raise UserError(f"{path} was linked for fuzzing, but none of its code has coverage.")
        self.counters = memoryview(self._shared)[_COUNTERS : _COUNTERS + self._edges]

    def stop_logging(self, site: int) -> None:
        self._shared[_SETTLED + site] = 1

    def _tallies(self) -> list[memoryview]:
        return [self.counters, memoryview(self._shared)[_SEEN_COUNTS : _SEEN_COUNTS + self._edges]]

    def loaded(self) -> list[str]:
        """The program's file, and those of its libraries."""
        return libraries.loaded_by(self._server.pid) if self._server else []

    def covered(self) -> list[str]:
        """Those of them that have coverage."""
        return list(filter(has_coverage, self.loaded()))

    def watch_lines(self, addresses: Sequence[Address]) -> None:
        """From now on, note which of these are reached. That makes each input slow."""
        if not self._header[_CAN_WATCH_LINES]:
            raise UserError(f"{self.path} was built by another release. Build it again.")
        if len(addresses) > _MOST_LINES:
            raise UserError(f"{self.path} has more than {_MOST_LINES:,} statements.")
        inodes = {module: os.stat(module).st_ino for module in {module for module, _ in addresses}}
        table = b"".join(_LINE.pack(inodes[module], offset, 0) for module, offset in addresses)
        self._shared[_LINES : _LINES + len(table)] = table
        self._lines, self._header[_LINE_COUNT] = addresses, len(addresses)
        self._sandbox.keep()

    def reached_lines(self) -> list[Address]:
        rows = _LINE.iter_unpack(self._shared[_LINES : _LINES + len(self._lines) * _LINE.size])
        return [address for address, row in zip(self._lines, rows, strict=True) if row[2]]

    def _set_options(self, options: str) -> None:
        super()._set_options(options)
        self._end_server()

    def _end_server(self) -> None:
        if self._server is not None:
            self._server.end()
            os.close(self._requests)
            os.close(self._replies)
        self._server, self._header[_CHILD] = None, 0

    def _launch(self) -> None:
        for _ in range(placement.MOST_STARTS if self._may_collide else 1):
            if (said := self._complaint_at_start()) is None:
                self._sandbox.keep()
                return
            if self._may_collide and "DEADLYSIGNAL" not in said and said:
                break
        raise UserError(f"{self.path} does not get as far as its main function.\n{said}".strip())

    def _complaint_at_start(self) -> str | None:
        """Start the server. If it doesn't answer, this is what it has said."""
        self.workspace.reset()
        self._environment = encode([f"{name}={it}" for name, it in self._variables.items()])
        their_requests, self._requests = map(out_of_reach, os.pipe())
        self._replies, their_replies = map(out_of_reach, os.pipe())
        passed = [their_requests, their_replies, self._memory]
        variables = self._variables | {SERVER_VARIABLE: ",".join(map(str, passed))}
        variables["LD_BIND_NOW"] = "1"  # Or each child would look the same functions up again.
        if self._hurried:  # Where a block was allocated is for the report of a finding.
            variables["ASAN_OPTIONS"] += ":malloc_context_size=0"
        try:
            self._server = Child(
                [self.path],
                variables,
                self.workspace.work,
                stdin=self._stdin.theirs,
                stdout=self._out.theirs,
                stderr=self._err.theirs,
                pass_fds=passed,
            )
        except OSError as error:
            raise UserError(f"{self.path} can't be started: {error.strerror}.") from error
        finally:
            os.close(their_requests)
            os.close(their_replies)
        ready = select.select([self._replies], [], [], _STARTUP_SECONDS)[0]
        greeted = ready and os.read(self._replies, _REPLY.size)
        said = (self._out.take() + self._err.take())[-2000:]
        if greeted:
            return None
        self._end_server()
        return said + self._sanitizer_log.take()[-2000:]

    def _start(self, given: Input, traced: bool) -> int:
        if self._server is None:
            self._launch()
            self.workspace.reset(given)
        environment, count = self._environment, len(self._variables)
        if given.env:
            variables = self._variables | dict(given.env)
            environment = encode([f"{name}={value}" for name, value in variables.items()])
            count = len(variables)
        words = encode(given.argv)
        text, self._traced = words + environment, traced
        self._sandbox.begin()
        try:
            os.write(self._requests, _REQUEST.pack(len(text), words.count(0), count, traced) + text)
        except BrokenPipeError:
            self._status()
            return self._start(given, traced)
        return self._replies

    def _pid(self) -> int:
        return self._header[_CHILD]

    def _status(self) -> int:
        if reply := os.read(self._replies, _REPLY.size):
            return os.waitstatus_to_exitcode(_REPLY.unpack(reply)[0])
        self._end_server()  # The program has killed its parent.
        return -signal.SIGKILL

    def _seconds(self, elapsed: float) -> float:
        return max(self._header[_MICROSECONDS] / 1e6, self._waited)

    def _forget_samples(self) -> None:
        if b"SUMMARY" not in self._report():
            self._header[_REPORT_SIZE] = 0

    def _sample(self, pid: int, count: int) -> None:
        for _ in range(count):
            size = self._header[_REPORT_SIZE]
            self._signal(pid, SAMPLE_SIGNAL)
            for _ in range(_SAMPLE_PATIENCE):
                time.sleep(_SAMPLE_SECONDS)
                if self._header[_REPORT_SIZE] > size or not self._pid():
                    break
            else:
                return

    def _report(self) -> bytes:
        return self._shared[_REPORT : _REPORT + self._header[_REPORT_SIZE]]

    def _seen(self, given: Input, ending: Exit, report: Report) -> Seen:
        header, shared = self._header, self._shared
        log = shared[_LOG : _LOG + header[_LOG_SIZE]]
        key = log, bool(header[_READ_STDIN]) or (bool(given.stdin) and self._stdin.has_moved())
        access = self._accesses.get(key) or self._access(*key)
        if not self._traced:
            if len(self._accesses) > _MOST_ACCESSES:
                self._accesses.clear()
            self._accesses[key] = access
        return Seen(
            int.from_bytes(shared[_EDGE_BITS : _EDGE_BITS + (self._edges + 7) // 8], "little"),
            access,
            bool(header[_IS_NEW]),
            log if self._traced else b"",
            os.fsdecode(self._report()),
            self._refused_reads(log) if header[_DENIED] else (),
        )

    def _refused_reads(self, log: bytes) -> tuple[Note, ...]:
        sought = (text_of(entry.first) for entry in entries(log) if entry.tag == Tag.SOUGHT)
        paths = {os.path.realpath(os.path.join(self.workspace.work, it)): None for it in sought}
        hidden = (path for path in paths if is_hidden(self._sandbox, path))
        return tuple(Note("read", "openat", path, refused=True) for path in hidden)

    def _access(self, log: bytes, stdin: bool) -> Access:
        texts: dict[int, list[str]] = {tag: [] for tag in Tag}
        for entry in entries(log):
            if entry.tag <= Tag.VARIABLE:
                texts[entry.tag].append(text_of(entry.first))
        read, sought, listed = (self._names(texts[it]) for it in (Tag.READ, Tag.SOUGHT, Tag.LISTED))
        access = Access(read, sought, listed, stdin=stdin or "/dev/stdin" in texts[Tag.READ])
        variables = tuple(dict.fromkeys(texts[Tag.VARIABLE]))
        return replace(access, variables=variables)
