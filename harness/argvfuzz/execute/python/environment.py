"""Runs a piece of a program as if it had a process to itself."""

import opcode
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from argvfuzz.execute import sandbox
from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.python.blame import causes, is_caused_by
from argvfuzz.execute.python.state import State
from argvfuzz.execute.python.streams import Streams
from argvfuzz.execute.python.stubs import COLUMNS, LINES, Stubs
from argvfuzz.execute.python.watchdog import Overdue, Stop, Watchdog
from argvfuzz.execute.refusals import Refusals
from argvfuzz.execute.samples import Samples
from argvfuzz.execute.scratch import Scratch
from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.python_access import AccessLog

_THREAD_GRACE = 0.05
_RAISE = opcode.opmap["RAISE_VARARGS"]


class Environment:
    def __init__(self, folder: str, *, confined: bool, hurried: bool, samples: Samples) -> None:
        self.hurried = hurried
        self._scratch = scratch = Scratch(folder, samples)
        self._log = AccessLog(scratch.work, scratch.home)
        self._streams = Streams()
        self._watchdog = Watchdog()
        self._refusals = Refusals(sandbox.current())
        self._stubs = Stubs(scratch, self._watchdog, confined=confined, hurried=hurried)
        self._from_threads: list[BaseException] = []
        self._home = os.getcwd()
        sys.dont_write_bytecode = True
        sys.path[:] = map(os.path.abspath, sys.path)
        for name in [name for name in os.environ if name.startswith("XDG_")]:
            del os.environ[name]
        os.environ.update(HOME=scratch.home, TMPDIR=scratch.tmp, PWD=scratch.work)
        os.environ.update(COLUMNS=str(COLUMNS), LINES=str(LINES))
        self._ours = State()
        self._streams.install()
        tempfile.tempdir = scratch.tmp
        threading.excepthook = lambda failed: self._from_threads.append(failed.exc_value or Stop())
        self._pristine = self._start = State()
        self._ours.restore()

    def forget(self) -> None:
        """Start later runs from the settings of a new interpreter."""
        self._start = self._pristine

    def keep(self) -> None:
        """Start later runs from the present settings, such as those that an import leaves."""
        self._start = State()

    def run(
        self, action: Callable[[], object], given: Input, limits: Limits, *, resume: bool = False
    ) -> Outcome:
        """With `resume`, the folder stays as the last run left it."""
        if not resume or not os.path.isdir(self._scratch.work):
            self._scratch.renew(given.files)
        os.chdir(self._scratch.work)
        self._streams.reset(given.stdin)
        self._start.restore()
        os.environ.update(given.env)
        self._from_threads.clear()
        started = time.process_time()
        try:
            self._log.start()
            status, error = self._attempt(action, given.argv, limits)
        finally:
            access = self._log.finish(self._streams.stdin_was_read)
            refused = self._refusals.finish()
            out, err = self._streams.collect()
            self._ours.restore()
            os.chdir(self._home)
        error, ending = self._watchdog.overdue or error, None
        self._scratch.touched |= bool(refused.report.changed) or not refused.report.complete
        if error is not None and is_caused_by(refused, error):
            error, ending = None, Ending.REFUSED
        if error is not None and any(map(_is_unanswered_prompt, causes(error))):
            error = None
        seconds = time.process_time() - started + self._watchdog.waited
        hung = isinstance(error, Overdue)
        if self.hurried and error is None and (written := self._scratch.changes()):
            access = replace(access, written=written)
        return Outcome(
            status,
            out,
            err,
            seconds,
            error,
            hung=hung,
            refusals=refused.refusals,
            ending=ending,
            access=access,
        )

    def _attempt(
        self, action: Callable[[], object], argv: list[str], limits: Limits
    ) -> tuple[int, BaseException | None]:
        threads = threading.enumerate()
        try:
            with self._stubs.installed(argv), self._watchdog.watching(limits):
                self._refusals.start()
                status = _status(action)
                for thread in threading.enumerate():
                    if thread not in threads and not thread.daemon:
                        thread.join(_THREAD_GRACE)
        except Stop:
            return 0, None
        except KeyboardInterrupt as error:
            if not _is_raised_by_hand(error):
                raise
            return 1, None
        except BaseException as error:
            return 1, None if self._is_explained(error) else error
        return status, next((e for e in self._from_threads if isinstance(e, Exception)), None)

    def _is_explained(self, error: BaseException) -> bool:
        """Whether the program's `sys.excepthook` turns an error of its own into a message."""
        hook = sys.excepthook
        foreign = type(error).__module__.partition(".")[0] in sys.stdlib_module_names
        library = getattr(hook, "__module__", "sys").partition(".")[0] in ("sys", "typer", "rich")
        if foreign or library or not isinstance(error, Exception):
            return False
        try:
            _status(lambda: hook(type(error), error, error.__traceback__))
        except Exception:
            return False
        return "Traceback" not in "".join(self._streams.collect())


def _status(action: Callable[[], object]) -> int:
    try:
        result = action()
    except SystemExit as ending:
        result = ending.code
        if isinstance(result, str):
            sys.__stderr__.write(result)  # type: ignore[union-attr]
    return result if isinstance(result, int) else int(isinstance(result, str))


def _is_unanswered_prompt(error: BaseException) -> bool:
    """Stdin is at its end by our choice, and no command line is to blame."""
    if not isinstance(error, EOFError):
        return False
    return error.args in ((), ("EOF when reading a line",))


def _is_raised_by_hand(error: KeyboardInterrupt) -> bool:
    """Whether a `raise` statement, and so not the user's Ctrl-C, began this interrupt."""
    last = error.__traceback__
    while last is not None and last.tb_next is not None:
        last = last.tb_next
    return last is not None and last.tb_frame.f_code.co_code[last.tb_lasti] == _RAISE
