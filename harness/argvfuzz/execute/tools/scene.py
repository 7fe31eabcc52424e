"""One built fixture: it runs a line, tells what the line did, and is fresh again."""

import contextlib
import os
import shutil
import signal
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from argvfuzz.errors import UserError
from argvfuzz.execute.sandbox import Note, Ran, Sandbox
from argvfuzz.execute.tools.fixture import Fixture, Recipe
from argvfuzz.execute.tools.guard import MOST_STEPS_UP
from argvfuzz.observe.effects import CANARY, REMOTE_SHELLS, Run, file_effects, split_changes
from argvfuzz.observe.snapshot import Changes, Snapshot

NEVER_RUN = ("sudo", "sudoedit", "su", "doas", "pkexec")
_SLOW_AND_IDLE = ("man", *REMOTE_SHELLS)
_BUILDING_SECONDS = 100.0
_MOST_OUTPUT = 1 << 18
_QUIET = {"LC_ALL": "C", "TERM": "xterm", "EDITOR": "true", "PAGER": "cat", "SHELL": "/bin/sh"}


class Scene:
    def __init__(
        self, box: Sandbox, program: str, recipe: Recipe, variables: Mapping[str, str]
    ) -> None:
        self._box, self._recipe = box, recipe
        self._barred = [*NEVER_RUN, *(name for name in _SLOW_AND_IDLE if name != program)]
        with _uninterrupted():
            root = tempfile.mkdtemp(dir=box.access.scratch)
            top = Path(root, *"_" * MOST_STEPS_UP)
            self._folder, self._canary = f"{top}/work", f"{top}/bin/{CANARY}"
            # A search of the path is quick if it ends early.
            tool = os.path.dirname(shutil.which(program) or "/usr/bin/")
            path = [f"{top}/bin", tool, "/usr/bin", "/bin", *os.get_exec_path()]
            env = {"PATH": ":".join(map(os.path.abspath, dict.fromkeys(path))), **_QUIET}
            env |= {"HOME": f"{top}/home", "TMPDIR": f"{top}/tmp"}
            self.fixture = Fixture(Path(self._folder), env, self._sh)
            self.fixture.fill(program)
            recipe.build(self.fixture)
            self.fixture.env |= variables
            self._start = Snapshot(root)
        self._touched: list[str] | None = []  # By this line and what followed it, if known.
        self._changes: Changes = {}

    def run(self, argv: Sequence[str], seconds: float) -> Run:
        """Raises OSError if the program can't be started."""
        self._touched, self._changes = [], {}
        with _uninterrupted():
            try:
                run = self._run(argv, seconds)
                self._recipe.observe(run)
                return run
            finally:
                self._start.restore(self._changes)

    def _run(self, argv: Sequence[str], seconds: float) -> Run:
        fixture = self.fixture
        ran = self._box.run(
            argv,
            fixture.env,
            self._folder,
            seconds=seconds,
            stdin=fixture.stdin,
            most_output=_MOST_OUTPUT,
            terminal=fixture.terminal,
            barred=self._barred,
        )
        report = ran.report
        known = self._touched is not None and report.complete and not report.exceeded
        self._touched = [*(self._touched or ()), *report.changed] if known else None
        if self._touched is None or report.changed:
            self._changes = self._start.changes(self._touched)
        written, deleted = split_changes(self._changes, self._folder)
        started = [note for note in report.notes if note.argv][1:]
        run = Run(
            argv,
            ran.status,
            [note.argv for note in started],
            written,
            deleted,
            lambda *words: self._run(words, seconds),
            self._folder,
            self._start,
            output=ran.out.decode(errors="replace"),
            errors=ran.err.decode(errors="replace"),
        )
        run.effects = self._attempts(ran, started, argv) | file_effects(run, written, deleted)
        return run

    def _attempts(self, ran: Ran, started: list[Note], argv: Sequence[str]) -> dict[str, str]:
        """The effects that leave no trace in the fixture."""
        effects = {}
        for note in reversed(started):
            name = os.path.basename(note.argv[0])
            if CANARY in name or note.subject == self._canary:
                effects["run_program"] = f"it started {name}"
            elif name in REMOTE_SHELLS:
                effects["network"] = f"it started {name}"
        for note in ran.report.refusals:
            if note.act == "network":
                effects["network"] = f"it asked for an {note.subject} socket"
            elif note.act in ("write", "delete") and any(note.subject in word for word in argv):
                effects[f"{note.act}_file"] = f"it tried to {note.act} {note.subject}"
        return effects

    def _sh(self, script: str) -> str:
        argv, env = ["sh", "-ec", script], self.fixture.env
        ran = self._box.run(argv, env, self._folder, seconds=_BUILDING_SECONDS, barred=NEVER_RUN)
        if ran.status != 0:
            errors = ran.err.decode(errors="replace").strip()[-1000:]
            raise UserError(f"The fixture for {self._recipe.name} can't be built:\n{errors}")
        return ran.out.decode(errors="replace")


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """libFuzzer's timer could make a call fail that waits for the sandbox's supervisor."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
