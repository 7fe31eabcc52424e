"""Builds a tool's fixture in a workspace, runs inputs there, and sees their effects."""

import os
import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from argvfuzz.errors import UserError
from argvfuzz.execute.commands import uninterrupted
from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.sandbox import Report, Sandbox
from argvfuzz.execute.tools.fixture import Fixture, FixtureFile
from argvfuzz.execute.tools.guard import MOST_STEPS_UP, NEVER_RUN
from argvfuzz.execute.tools.strings import commands_of
from argvfuzz.execute.workspace import Workspace
from argvfuzz.inputs.input import Input
from argvfuzz.observe.changes import FileState
from argvfuzz.observe.effects import CANARY, REMOTE_SHELLS, Run, file_effects
from argvfuzz.observe.ending import Ending

# Without our variables, as behind `env -i`, a tool starts a pager that waits for a key.
_SLOW_AND_IDLE = ("man", "less", "more", "pager", *REMOTE_SHELLS)
_BUILDING_SECONDS = 100.0
_MOST_OUTPUT = 1 << 18
_QUIET = {"LC_ALL": "C", "TERM": "xterm", "EDITOR": "true", "PAGER": "cat", "SHELL": "/bin/sh"}


class NotStarted(Exception):
    """No program can be given these words, or an earlier command has removed the folder."""


class FixtureRunner:
    def __init__(
        self, box: Sandbox, program: str, file: FixtureFile, variables: Mapping[str, str]
    ) -> None:
        """`program` is the one that the fixture is for. Any other can be run in it too."""
        self._box, self._file = box, file
        self._barred = [*NEVER_RUN, *(name for name in _SLOW_AND_IDLE if name != program)]
        with uninterrupted():
            parent = tempfile.mkdtemp(dir=box.access.scratch)
            self.workspace = workspace = Workspace(parent, depth=MOST_STEPS_UP)
            workspace.reset()
            programs = f"{os.path.dirname(workspace.work)}/bin"
            self._canary = f"{programs}/{CANARY}"
            # A search of the path is quick if it ends early.
            tool = os.path.dirname(shutil.which(program) or "/usr/bin/")
            path = [programs, tool, "/usr/bin", "/bin", *os.get_exec_path()]
            env = {"PATH": ":".join(map(os.path.abspath, dict.fromkeys(path))), **_QUIET}
            env |= {"HOME": workspace.home, "TMPDIR": workspace.tmp}
            if libraries := os.environ.get("LD_LIBRARY_PATH"):  # The tool may not start without.
                env["LD_LIBRARY_PATH"] = libraries
            self.fixture = Fixture(Path(workspace.work), env, self._sh)
            self.fixture.fill(program)
            file.build(self.fixture)
            self.fixture.env |= variables
            self._others = self._link_implementations(program)
            workspace.adopt()

    def run(self, program: str, given: Input, seconds: float) -> Outcome:
        """The outcome is that of the input's string or last command. Raises NotStarted.

        It has the effects of every implementation, and all else of the one on the path.
        """
        effects: dict[str, str] = {}
        seconds_of_others = 0.0
        for name, path in self._others.items():
            other = self._run(program, given.replace(env={"PATH": path, **given.env}), seconds)
            effects |= {it: f"as {name}, {seen}" for it, seen in (other.effects or {}).items()}
            seconds_of_others += other.seconds
            if other.hung:  # So would the rest.
                return other.but(effects=effects)
        outcome = self._run(program, given, seconds)
        effects |= outcome.effects or {}
        return outcome.but(effects=effects, seconds=outcome.seconds + seconds_of_others)

    def _link_implementations(self, program: str) -> dict[str, str]:
        """For each other one that is installed, a PATH on which it has the program's name."""
        paths, usual = {}, os.path.realpath(shutil.which(program) or "")
        for name in self.fixture.implementations:
            if (file := shutil.which(name)) and os.path.realpath(file) != usual:
                folder = self.fixture.folder.parent / "implementations" / os.path.basename(name)
                folder.mkdir(parents=True)
                (folder / program).symlink_to(os.path.abspath(file))
                paths[name] = f"{folder}:{self.fixture.env['PATH']}"
        return paths

    def _run(self, program: str, given: Input, seconds: float) -> Outcome:
        began = time.monotonic()
        with uninterrupted():
            self.workspace.reset(given)
            for words in given.before:
                self._command([program, *words], given.replace(stdin=None), seconds)
            if given.script is None:
                run = self._command([program, *given.argv], given, seconds)
            else:
                run = self._command(["bash", "--norc", "-c", "--", given.script], given, seconds)
                _look_through_bash(run, given.script)
            self._file.observe(run)
        return Outcome(
            1 if run.status is None else run.status,
            run.output,
            run.errors,
            time.monotonic() - began,
            hung=run.status is None,
            ending=Ending.ACCEPTED if run.status == 0 or run.effects else Ending.REJECTED,
            changes=run.changes,
            effects=run.effects,
            programs=tuple(os.path.basename(words[0]) for words in run.programs),
        )

    def _command(
        self, argv: Sequence[str], given: Input, seconds: float, line: Run | None = None
    ) -> Run:
        """A command that follows a `line`, for `Run.then`, has that line's changes too."""
        fixture, workspace = self.fixture, self.workspace
        workspace.resume()
        start: Mapping[str, FileState] = line.start if line else workspace.states()
        try:
            ran = self._box.run(
                argv,
                fixture.env | dict(given.env),
                workspace.work,
                seconds=seconds,
                stdin=fixture.stdin if given.stdin is None else given.stdin,
                most_output=_MOST_OUTPUT,
                terminal=fixture.terminal,
                barred=self._barred,
            )
        except OSError as error:
            if error.filename in (None, workspace.work, argv[0], shutil.which(argv[0])):
                raise NotStarted from error
            raise
        changes = workspace.changes(ran.report)
        changes = line.changes.followed_by(changes) if line else changes
        run: Run = Run(
            argv,
            ran.status,
            [note.argv for note in ran.report.notes if note.argv][1:],
            changes.written(),
            changes.removed(),
            lambda *words: self._command(words, given, seconds, run),
            workspace.work,
            start,
            changes,
            output=ran.out.decode(errors="replace"),
            errors=ran.err.decode(errors="replace"),
        )
        run.effects = self._attempts(ran.report, argv) | file_effects(run, run.written, run.deleted)
        return run

    def _attempts(self, report: Report, argv: Sequence[str]) -> dict[str, str]:
        """The effects that leave no trace in the workspace."""
        effects = {}
        for note in reversed([note for note in report.notes if note.argv][1:]):
            name = os.path.basename(note.argv[0])
            if CANARY in name or note.subject == self._canary:
                effects["run_program"] = f"it started {name}"
            elif name in REMOTE_SHELLS:
                effects["network"] = f"it started {name}"
        for note in report.refusals:
            if note.act == "network":
                effects["network"] = f"it asked for an {note.subject} socket"
            elif note.act in ("write", "delete") and any(note.subject in word for word in argv):
                effects[f"{note.act}_file"] = f"it tried to {note.act} {note.subject}"
        return effects

    def _sh(self, script: str) -> str:
        argv, env, folder = ["sh", "-ec", script], self.fixture.env, self.workspace.work
        ran = self._box.run(argv, env, folder, seconds=_BUILDING_SECONDS, barred=NEVER_RUN)
        if ran.status != 0:
            errors = ran.err.decode(errors="replace").strip()[-1000:]
            raise UserError(f"The fixture can't be built:\n{errors}")
        return ran.out.decode(errors="replace")


def _look_through_bash(run: Run, script: str) -> None:
    """To a fixture's `observe`, a string is one line with the words of all, the last's first."""
    own = [command.argv for command in commands_of(script) or ()]
    run.argv = [word for argv in reversed(own) for word in argv]
    run.programs = [argv for argv in run.programs if argv not in own]
