"""Prints the inputs a second of the fuzzer, or of a plain loop over the inputs that it ran.

    python loop.py fuzz|loop TARGET SECONDS FOLDER PATH...

The loop is timed only while the program runs. Neither counts the import, or inputs that hang.
"""

import contextlib
import importlib
import io
import os
import pickle
import signal
import sys
import time

from argvfuzz.engine.feedback import FuzzingInstruments
from argvfuzz.engine.shared_stats import private_row
from argvfuzz.execute.samples import Samples
from argvfuzz.execute.workspace import Workspace
from argvfuzz.inputs.input import Input
from argvfuzz.mutation import formats
from argvfuzz.targets.opening import open_target, rules_for
from argvfuzz.targets.spec import Spec


class WithoutLibFuzzer(FuzzingInstruments):
    def mutate(self, data: bytes, max_size: int) -> bytes:
        return data  # Its mutator can be called only from its own loop.


def fuzz(spec: Spec, seconds: float, folder: str) -> float:
    os.mkdir(scratch := f"{folder}/fuzzing")
    with open(f"{folder}/inputs", "wb") as file:
        target = open_target(spec, WithoutLibFuzzer(private_row()), scratch)
        # A program that runs pip blocks later imports, and no supervisor starts this process anew.
        for name in formats.NAMES:
            formats.load(name)
        inputs, spent, end = [], 0.0, time.monotonic() + seconds
        while (start := time.monotonic()) < end:
            given = target.suggestion()
            if given is not None:
                failure = target.sample(given, len(inputs))
                if failure and failure.check == "timeout":
                    continue
                inputs.append((given.argv, given.parts()))
            spent += time.monotonic() - start
        pickle.dump(inputs, file)
    return len(inputs) / spent


def loop(spec: Spec, seconds: float, folder: str) -> float:
    from argvfuzz.execute.sandbox import confine

    with open(f"{folder}/inputs", "rb") as file:
        inputs = [Input.from_parts(*each) for each in pickle.load(file)]
    os.mkdir(parent := f"{folder}/looping")
    confine(rules_for(spec, parent))
    scratch, spent = Workspace(parent, Samples(), shared=True), 0.0
    os.environ.update(HOME=scratch.home, TMPDIR=scratch.tmp)
    sys.path[:0] = spec.path
    module, _, name = spec.name.partition(":")
    main = getattr(importlib.import_module(module), name)
    variables = dict(os.environ)
    signal.signal(signal.SIGALRM, lambda *_: sys.exit())
    count = len(inputs)
    for given in inputs:
        os.chdir(parent)
        scratch.reset(given)
        os.chdir(scratch.work)
        os.environ.update(given.env)
        start = time.monotonic()
        signal.alarm(1)
        for argv in (*given.before, given.argv):
            sys.argv[:] = ["program", *argv]
            sys.stdin = io.TextIOWrapper(io.BytesIO(given.stdin or b""))
            sys.stdout = sys.stderr = io.TextIOWrapper(io.BytesIO(), errors="backslashreplace")
            with contextlib.suppress(Exception, SystemExit):
                main()
        if signal.alarm(0):
            spent += time.monotonic() - start
        else:
            count -= 1
        for variable in os.environ.keys() - variables.keys():
            del os.environ[variable]
    return count / spent


if __name__ == "__main__":
    mode, program, budget, place, *path = sys.argv[1:]
    report = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    settings = Spec(program=program, path=tuple(path), folder=place)
    rate = {"fuzz": fuzz, "loop": loop}[mode](settings, float(budget), place)
    os.write(report, b"%f" % rate)
    os._exit(0)
