"""Runs the user's command with the hooks in place, and stores the calls that they have noted."""

import contextlib
import marshal
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from argvfuzz.engine.loading import unit_name
from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.execute.python.locating import Location, source_of
from argvfuzz.inputs.codec import encode_input
from argvfuzz.inputs.input import LONGEST_INPUT, Input
from argvfuzz.recording.calls import read_call
from argvfuzz.recording.entries import entries_of
from argvfuzz.recording.executables import Watcher
from argvfuzz.recording.inside import hooks, journal
from argvfuzz.recording.privacy import Privacy
from argvfuzz.recording.relocating import Machine, as_input
from argvfuzz.store.files import require_writable, write_atomically
from argvfuzz.store.state import State, working_corpus
from argvfuzz.targets.spec import Spec

_TEMPORARY = ("/tmp", "/var/tmp", "/dev/shm")
_PASSED_ON = (signal.SIGTERM, signal.SIGHUP)
_FROM_TERMINAL = (signal.SIGINT, signal.SIGQUIT)
_CLEAN_UP_SECONDS = 1.0


@dataclass
class Recording:
    status: int  # The command's, as a shell gives it.
    corpus: Path
    calls: int = 0
    inputs: set[str] = field(default_factory=set)  # By their names in the corpus.
    new: int = 0
    too_large: int = 0  # Calls that were left out.
    private: Sequence[str] = ()  # Files that were left out.


def record(spec: Spec, project: Path, command: Sequence[str], stdout: int | None) -> Recording:
    """The command runs unconfined, with our streams unless `stdout` is given."""
    program = spec.kind.recorded()
    corpus, state = working_corpus(project, spec), State(project, spec.slug)
    corpus = corpus if corpus.exists() else state.corpus
    require_writable(corpus, "inputs")
    folders = (tempfile.gettempdir(), *_TEMPORARY)
    temporary = [*dict.fromkeys(it for each in folders for it in (each, os.path.realpath(each)))]
    children: list[subprocess.Popen[bytes]] = []
    with _outliving_signals(children), tempfile.TemporaryDirectory(prefix="argvfuzz-") as spool:
        privacy = Privacy(spec, temporary, _package_of(program))
        settings = _settings(spec, Path(spool))
        with _hooked(program, settings, Path(spool)) as options:
            children.append(_start(command, stdout=stdout, close_fds=False, **options))
            status = children[0].wait()
        recording = Recording(status if status >= 0 else 128 - status, corpus)
        privacy.settle()
        machine = Machine(settings["project"], temporary, privacy.may_keep)
        for call in filter(None, map(read_call, Path(settings["journals"]).iterdir())):
            recording.calls += 1
            with contextlib.suppress(ValueError):  # No real program can be called like that.
                _store(privacy.hidden(as_input(call, machine)), recording, state)
    recording.private = sorted(privacy.left_out)
    return recording


def _store(given: Input, recording: Recording, state: State) -> None:
    given.check()
    if any("\0" in word for word in given.argv):
        return
    if len(data := encode_input(given)) > LONGEST_INPUT:
        recording.too_large += 1
    elif data and (name := unit_name(data)) not in recording.inputs:
        recording.inputs.add(name)
        if not (recording.corpus / name).exists():
            state.create()
            write_atomically(recording.corpus / name, data)
            recording.new += 1


def _package_of(program: Location | str) -> str | None:
    source = None if isinstance(program, str) else source_of(program.package)
    is_package = source and source.endswith("__init__.py")
    return os.path.dirname(os.path.realpath(source or "")) if is_package else None


def _settings(spec: Spec, spool: Path) -> dict[str, Any]:
    """What a `Journal` needs."""
    (journals := spool / "journals").mkdir()
    stdin = None
    with contextlib.suppress(OSError):
        stdin = os.fstat(0).st_dev, os.fstat(0).st_ino
    return {
        "journals": str(journals),
        "project": os.path.realpath(spec.folder),
        "started": journals.stat().st_ctime_ns,  # By the clock that files get their times from.
        "stdin": stdin,
        "variables": {journal.fingerprint(*it) for it in os.environ.items()},
    }


@contextlib.contextmanager
def _hooked(
    program: Location | str, settings: dict[str, Any], spool: Path
) -> Iterator[dict[str, Any]]:
    """The options with which to start the command."""
    if isinstance(program, str):
        if reason := sandbox.unavailable() or sandbox.unsupervised():
            raise UserError(f"An executable's calls can't be recorded here: {reason}.")
        watcher = Watcher(program, settings)
        watcher.start()
        try:
            yield {"preexec_fn": watcher.filter_child}
        finally:
            watcher.finish()
        return
    folder, inside = spool / "hooks", Path(hooks.__file__).parent
    shutil.copytree(inside, folder / "_argvfuzz_recording", ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copy(inside / "sitecustomize.py", folder)
    (folder / hooks.SETTINGS).write_bytes(marshal.dumps(settings | entries_of(program), 4))
    path = os.pathsep.join(filter(None, (str(folder), os.environ.get("PYTHONPATH"))))
    yield {"env": {**os.environ, "PYTHONPATH": path}}


def _start(command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    sys.stdout.flush()
    try:
        return subprocess.Popen(command, **options)
    except OSError as error:
        raise UserError(f"{command[0]} can't be started: {error.strerror}.") from error


@contextlib.contextmanager
def _outliving_signals(children: "list[subprocess.Popen[bytes]]") -> Iterator[None]:
    """The tests end as they would, and what they have called until then is stored."""

    def handle(number: int, frame: object) -> None:
        if not children:
            raise KeyboardInterrupt
        if number in _PASSED_ON:
            children[0].send_signal(number)
        elif not _is_in_foreground():  # It may have been sent to the whole group, or to us alone.
            timer = threading.Timer(_CLEAN_UP_SECONDS, children[0].send_signal, [number])
            timer.daemon = True
            timer.start()

    heard = [it for it in (*_PASSED_ON, *_FROM_TERMINAL) if signal.getsignal(it) != signal.SIG_IGN]
    previous = {number: signal.signal(number, handle) for number in heard}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _is_in_foreground() -> bool:
    """A terminal sends Ctrl-C to the tests too, and a second one would cut their clean-up short."""
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
