"""Runs any other executable: one process an input, with its output in the place of coverage."""

import os
from collections.abc import Iterable, Iterator, Mapping

from argvfuzz.errors import UserError
from argvfuzz.execute.child import Child
from argvfuzz.execute.executable.running import Exit, Running, Seen
from argvfuzz.execute.sandbox import Report, Sandbox, kernel
from argvfuzz.execute.workspace import Workspace
from argvfuzz.inputs.input import Input
from argvfuzz.observe.access import Access, path_of
from argvfuzz.observe.output import LOOKED_AT, PROSE_WORD, Features, messages


class Spawner(Running):
    def __init__(
        self,
        path: str,
        variables: Mapping[str, str],
        workspace: Workspace,
        sandbox: Sandbox,
        texts: Iterable[str],
    ) -> None:
        """`texts` are the program's own strings."""
        super().__init__(path, {"RUST_BACKTRACE": "1", **variables}, workspace, sandbox)
        self._bits = Features()
        self.counters = self._bits.counters
        self._own_words = frozenset(PROSE_WORD.findall("\n".join(texts)))
        self._child: Child
        self._ended = self._stdin_read = 0

    def _start(self, given: Input, traced: bool) -> int:
        self._stdin_read = self._stdin.last_read()
        self._sandbox.begin()
        try:
            self._child = Child(
                [self.path, *given.argv],
                self._variables | dict(given.env),
                self.workspace.work,
                stdin=self._stdin.theirs,
                stdout=self._out.theirs,
                stderr=self._err.theirs,
            )
        except OSError as error:
            missing = isinstance(error, FileNotFoundError) and os.path.exists(self.path)
            cause = "its interpreter is missing" if missing else error.strerror
            raise UserError(f"{self.path} can't be started: {cause}.") from error
        self._ended = kernel.call("pidfd_open", self._child.pid)
        return self._ended

    def _pid(self) -> int:
        return self._child.pid

    def _status(self) -> int:
        os.close(self._ended)
        with self._child as child:
            return child.wait() or 0

    def _seen(self, given: Input, ending: Exit, report: Report) -> Seen:
        work, home = self.workspace.work, self.workspace.home
        names = self._names(note.subject for note in report.notes if note.act == "read")
        paths = {name: path_of(name, work, home) for name in names}
        access = Access(
            read=tuple(name for name in names if os.path.isfile(paths[name])),
            sought=tuple(name for name in names if not os.path.lexists(paths[name])),
            listed=tuple(name for name in names if os.path.isdir(paths[name])),
            stdin=self._stdin.has_moved() or self._stdin.last_read() != self._stdin_read,
        )
        coverage = self._bits.coverage(self._features(given, ending, access, report))
        return Seen(coverage, access, bool(coverage & ~self._covered))

    def _features(
        self, given: Input, ending: Exit, access: Access, report: Report
    ) -> Iterator[str]:
        """What it says in its own words, and what it does. An echo of the input is no news."""
        echoed = " ".join(given.texts()).lower()
        yield f"status {ending.status}"
        yield from messages(ending.err, given)
        said = self._own_words.intersection(PROSE_WORD.findall(ending.out[:LOOKED_AT]))
        yield from (f"says {word}" for word in said if word.lower() not in echoed)
        yield from (f"prints {size}" for size in range(0, len(ending.out).bit_length(), 2))
        yield from (f"reads {count}" for count in range(min(3, len(access.read) + access.stdin)))
        yield from {f"does {note.act}" for note in report.notes if not note.refused}
        if not ending.status:  # The search takes more features for a line that has got further.
            yield from ("succeeds", f"succeeds {bool(ending.out)} {bool(ending.err)}")
