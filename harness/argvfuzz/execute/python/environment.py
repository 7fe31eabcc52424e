"""Runs a piece of a program as if it had a process to itself."""

import logging
import os
import site
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from argvfuzz.execute import sandbox
from argvfuzz.execute.channel import ask_for_time
from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.python.blame import causes, is_caused_by
from argvfuzz.execute.python.children import Children
from argvfuzz.execute.python.ending import Conclusion, conclude, end_fork
from argvfuzz.execute.python.exits import Exits
from argvfuzz.execute.python.files import FileEvents
from argvfuzz.execute.python.state import InterpreterState
from argvfuzz.execute.python.streams import Streams
from argvfuzz.execute.python.stubs import COLUMNS, LINES, Stubs
from argvfuzz.execute.python.waits import Waits
from argvfuzz.execute.python.watchdog import Overdue, Stop, Watchdog, postpone_alarm
from argvfuzz.execute.refusals import Refusals, Refused
from argvfuzz.execute.samples import Samples
from argvfuzz.execute.sandbox.rules import PROCESS_LIMIT
from argvfuzz.execute.variables import UNATTENDED
from argvfuzz.execute.workspace import Workspace
from argvfuzz.inputs.input import Input
from argvfuzz.observe.catch_all import Handlers, is_crash, uncaught
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import PROCESSES
from argvfuzz.observe.python_access import AccessLog
from argvfuzz.observe.sources import is_own
from argvfuzz.observe.tracebacks import stack_of


class Environment:
    def __init__(
        self, folder: str, package: str, *, hurried: bool, samples: Samples, shared: bool = False
    ) -> None:
        """If `shared`, a program in another process takes turns with this one in the folder."""
        self.shared = shared
        self.hurried = hurried
        self.folder = folder
        self.exits = Exits(package)
        self._package = package
        self._box = sandbox.current()
        self.workspace = workspace = Workspace(folder, samples, shared=shared)
        self._log = AccessLog(workspace.work, workspace.home)
        self._handlers = Handlers()
        self._streams = Streams(self._handlers.on_write)
        self._watchdog = Watchdog(gentle=True)
        self._watchdog.on_tick = self._on_tick
        self._watchdog.work = self._work
        self._refusals = Refusals(self._box)
        self._files = FileEvents(workspace)
        self._children = Children(package, workspace.tmp, folder)
        self._stubs = Stubs(self.exits, hurried, self._watchdog.allow_a_stack)
        self._errors: list[BaseException] = []  # Outside the main call.
        self._home = os.getcwd()
        sys.dont_write_bytecode = True
        sys.modules["__main__"].__package__ = None  # Or click would take it for `python -m`.
        sys.path[:] = map(os.path.abspath, sys.path)
        os.environ.pop("XDG_CACHE_HOME", None)
        os.environ.update(HOME=workspace.home, TMPDIR=workspace.tmp, PWD=workspace.work)
        os.environ.update(UNATTENDED | os.environ, COLUMNS=str(COLUMNS), LINES=str(LINES))
        os.environ["PYTHONPATH"] = os.pathsep.join(_added_to_path())
        self._ours = InterpreterState()
        self._streams.install()
        tempfile.tempdir = workspace.tmp
        threading.excepthook = lambda failed: self._note(failed.exc_value)
        sys.unraisablehook = lambda failed: self._note(failed.exc_value, own=True)
        logging.getLogger("asyncio").addFilter(self._on_event_loop_log)
        self._pristine = self._start = InterpreterState()
        self._ours.restore()

    def forget(self) -> None:
        """Start later runs as in a new interpreter, but for the modules that are still loaded."""
        self._start = self._pristine
        self.workspace.forget(lambda module: module not in sys.modules)
        self.exits.forget()

    def keep(self) -> None:
        """Start later runs from the present settings, such as those that an import leaves."""
        self._start = InterpreterState()

    def run(
        self,
        action: Callable[[], object],
        given: Input,
        limits: Limits,
        *,
        resume: bool = False,
        whole: bool = False,
    ) -> Outcome:
        """With `resume`, the folder stays as it is. After a `whole` program comes its exit."""
        workspace = self.workspace
        postpone_alarm()
        if not resume or not workspace.resume():
            workspace.reset(given)
        os.chdir(workspace.work)
        self._streams.reset(given.stdin)
        self._start.restore()
        os.environ.update(given.env)
        waits = Waits(given.argv, self._watchdog, self._children, self.hurried)
        started, began = time.process_time(), time.monotonic()
        try:
            for listener in self._log, self._files, self._children, self._refusals:
                listener.start()
            end = self._attempt(action, waits, limits, whole)
            cut_short = self._watchdog.overdue or (self._box and self._box.exceeded)
            if whole and self._children.forked and self._box is not None and not cut_short:
                ask_for_time()
                self._box.linger(limits)  # It may have gone on in the background.
        finally:
            access = self._log.finish(self._streams.stdin_was_read)
            made = self._files.finish()
            refused = self._refusals.finish(keep=not whole and bool(self._children.commands))
            theirs = self._children.finish()
            out, err = self._streams.collect()
            self._ours.restore()
            os.chdir(self._home)
        seconds = time.process_time() - started + self._watchdog.waited
        if self._children.commands or waits.threads != threading.enumerate():
            seconds = max(seconds, time.monotonic() - began)
        report = refused.report
        self.exits.worn |= bool(report.leftovers)
        changes = workspace.changes(report, tried=self._files.tried)
        outcome = Outcome(end.status, out, err + theirs, seconds, access=access, changes=changes)
        logged = theirs if theirs and self._children.ran_python(report) else ""
        outcome = self._judged(outcome, end, refused, [*self._children.errors(logged)])
        if (limit := refused.limit) is not None:
            outcome = replace(outcome, error=None, later_errors=())
            if limit.check != PROCESSES or waits.most < PROCESS_LIMIT / 2:  # Or it was asked for.
                outcome = replace(outcome, limit=limit, stack=refused.stack)
        elif outcome.error is None and (crash := self._children.crash(logged)):
            outcome = replace(outcome, signal=crash[0], stack=crash[1])
        elif self.hurried and outcome.error is None and changes:
            outcome = replace(outcome, access=replace(access, written=changes.as_files()))
        if made or (self._children.commands and not whole):
            workspace.keep(made, None if whole else self._package)
        return outcome

    def _attempt(
        self, action: Callable[[], object], waits: Waits, limits: Limits, whole: bool
    ) -> Conclusion:
        self._errors.clear()
        self._handlers.clear()
        self._watchdog.excuse = waits.explain
        self._stubs.install(waits)
        end, finished = Conclusion(), False
        try:
            with self._watchdog.watching(limits):
                end = conclude(action)
                if self._stubs.forked:
                    end_fork(end)
                if not isinstance(end.exit, Stop | Overdue) and not self._stubs.out_of_threads:
                    if whole:
                        self.exits.run(waits.threads, self._errors)
                    finished = self._watchdog.overdue is None
        except (Stop, Overdue):
            pass
        finally:
            if not finished:
                count = len(self._errors)
                self.exits.cut_short(waits.threads)
                del self._errors[count:]  # The program is not to blame for what comes of that.
            self._stubs.remove()
            postpone_alarm()
            if whole:
                self.exits.drop()
        return end

    def _judged(
        self, outcome: Outcome, end: Conclusion, refused: Refused, theirs: list[BaseException]
    ) -> Outcome:
        """With the errors that the program is to blame for."""
        main, said = end.error, outcome.out + outcome.err
        if main is None:
            endings = self._handlers.endings(end.exit, end.status)
            main = uncaught(endings, said, self._package, end.rejected)
        elif end.hooked and not is_crash(main, said, self._package):
            main = None
        found = [it for it in (self._watchdog.overdue or main, *self._errors, *theirs) if it]
        self._handlers.clear()
        if not (found or refused.refusals or end.rejected):
            return outcome
        prompted = self._streams.stdin_was_used or self._children.commands
        errors = [
            error
            for error in found
            if not is_caused_by(refused, error)
            if not (prompted and any(map(_is_unanswered_prompt, causes(error))))
        ]
        ending = Ending.REJECTED if end.rejected else None
        if not errors and not ending and refused.refusals and (found or end.status):
            ending = Ending.REFUSED
        return replace(
            outcome,
            error=errors[0] if errors else None,
            later_errors=tuple(errors[1:]),
            hung=bool(errors) and isinstance(errors[0], Overdue),
            refusals=refused.refusals,
            ending=ending,
            err=outcome.err or (f"{found[0]}" if found and not errors else ""),
        )

    def _note(self, error: BaseException | None, own: bool = False) -> None:
        if isinstance(error, Exception) and (
            not own or any(is_own(frame.file, self._package) for frame in stack_of(error))
        ):
            self._errors.append(error)

    def _on_event_loop_log(self, record: logging.LogRecord) -> bool:
        """The loop logs what has ended a task or a callback, if nobody has asked for it."""
        if record.levelno >= logging.ERROR and record.exc_info:
            self._note(record.exc_info[1], own=True)
        return True

    def _work(self) -> int:
        return len(self._children.commands) + (self._box.work if self._box else 0)

    def _on_tick(self) -> None:
        self._children.drain()
        if self._stubs.out_of_threads or (self._box is not None and self._box.exceeded):
            raise Stop(1)
        self._stubs.ring_if_due()


def _added_to_path() -> list[str]:
    """What an interpreter that the program starts needs, to import what the program can."""
    usual = (os.path.dirname(os.__file__), *site.getsitepackages())
    inside = tuple(os.path.join(it, "") for it in usual)
    return [it for it in sys.path if os.path.isdir(it) and not f"{it}/".startswith(inside)]


def _is_unanswered_prompt(error: BaseException) -> bool:
    """Stdin is at its end by our choice, and no command line is to blame."""
    if not isinstance(error, EOFError):
        return False
    is_of_a_worker = any("/multiprocessing/" in frame.file for frame in stack_of(error)[:1])
    return not is_of_a_worker and error.args in ((), ("",), ("EOF when reading a line",))
