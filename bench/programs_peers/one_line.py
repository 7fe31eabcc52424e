"""Prints the milliseconds of one line in a warm process: called, forked, or run by the executor.

python one_line.py plain|fork|executor TARGET SECONDS FOLDER PATH WORD...
"""

import contextlib
import gc
import importlib
import io
import os
import sys
import time
from collections.abc import Callable
from posix import _exit

from argvfuzz.engine.feedback import FuzzingInstruments
from argvfuzz.engine.shared_stats import private_row
from argvfuzz.execute.samples import Samples
from argvfuzz.execute.sandbox import confine
from argvfuzz.execute.workspace import Workspace
from argvfuzz.inputs.input import Input
from argvfuzz.targets.opening import open_target, rules_for
from argvfuzz.targets.pipeline import Pipeline
from argvfuzz.targets.spec import Spec

Call = Callable[[], object]


class Output(io.BytesIO):
    name = "<stdout>"


def plain(spec: Spec, given: Input) -> Call:
    confine(rules_for(spec, spec.folder))
    workspace = Workspace(spec.folder, Samples(), shared=True)
    workspace.reset(given)
    os.chdir(workspace.work)
    os.environ.update(HOME=workspace.home, TMPDIR=workspace.tmp)
    sys.path[:0] = spec.path
    module, _, name = spec.name.partition(":")
    main = getattr(importlib.import_module(module), name)

    def call() -> None:
        sys.argv[:] = ["program", *given.argv]
        sys.stdout = sys.stderr = io.TextIOWrapper(Output())
        with contextlib.suppress(SystemExit):
            main()

    return call


def fork(spec: Spec, given: Input) -> Call:
    """The least that a fork costs: it has no probes, limits or reset, and sends nothing back."""
    call = plain(spec, given)
    call()  # For what it imports on demand.

    def forked() -> None:
        if not (child := os.fork()):
            call()
            _exit(0)
        os.waitpid(child, 0)

    return forked


def executor(spec: Spec, given: Input) -> Call:
    target = open_target(spec, FuzzingInstruments(private_row()), spec.folder)
    assert isinstance(target, Pipeline)
    return lambda: target.executor.run(given, target.timeouts.full_limits)


if __name__ == "__main__":
    mode, program, budget, place, path, *words = sys.argv[1:]
    report = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    settings = Spec(program=program, path=tuple(path.split(os.pathsep)), folder=place)
    ways = {way.__name__: way for way in (plain, fork, executor)}
    once = ways[mode](settings, Input(words))
    once()
    gc.freeze()
    count, start = 0, time.monotonic()
    while (spent := time.monotonic() - start) < float(budget):
        once()
        count += 1
    os.write(report, b"%.2f" % (1000 * spent / count))
    _exit(0)
