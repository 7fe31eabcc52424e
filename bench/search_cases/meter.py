"""Replays a run's inputs in the sandbox, and says what they reach and how they fail.

It runs on the argvfuzz of `kinds.METER`, whichever version made the inputs, and its imports are
those of that commit. It reads a job as JSON, and prints each input's path and then the result.
"""

import faulthandler
import json
import os
import sys
from pathlib import Path

from argvfuzz.execute.processes import out_of_reach
from argvfuzz.inputs.codec import decode_input
from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.opening import open_target
from argvfuzz.targets.spec import Spec

STUCK_SECONDS = 20  # For an input that the executor's own time limit can't end.


class Lines:
    """Of a Python program's own package."""

    def __init__(self, job):
        import coverage

        package = job["package"]
        include = [package, f"{package}/*"]
        self._coverage = coverage.Coverage(data_file=None, config_file=False, include=include)
        self._coverage.start()

    def add(self, given, run):
        run(given)

    def count(self):
        data = self._coverage.get_data()
        return sum(len(data.lines(file)) for file in data.measured_files())


class Edges:
    """Of a C program."""

    def __init__(self, job):
        self._bits = 0

    def add(self, given, run):
        self._bits |= run(given).coverage

    def count(self):
        return self._bits.bit_count()


class Fields:
    """The actions, and each one's options and slots, on lines that succeed or have an effect."""

    def __init__(self, job):
        import toolgrammar

        self._grammar = toolgrammar.load(job["target"]["grammar"])
        self._reached = set()

    def add(self, given, run):
        reading = self._grammar.parse(given.argv)
        if hasattr(reading, "action"):
            fields = {(reading.action, name) for name in ("", *reading.fields)}
            if not fields <= self._reached:
                outcome = run(given)
                if outcome.answer is not None and outcome.ending is Ending.ACCEPTED:
                    self._reached |= fields

    def count(self):
        return len(self._reached)


def main(job, scratch):
    replies = open(out_of_reach(os.dup(1)), "w", buffering=1)  # noqa: SIM115
    dumps, leave = json.dumps, os._exit  # A target may replace them.
    os.dup2(2, 1)
    inputs = {it: decode_input(Path(it).read_bytes()) for it in job["corpus"] + job["findings"]}
    reach = {"lines": Lines, "edges": Edges, "fields": Fields}[job["unit"]](job)
    target = open_target(Spec.from_json(job["target"], "/"), Instruments(), scratch)

    def run(given):
        return target.executor.run(given, target.timeouts.full_limits)

    def each(paths):
        for path in paths:
            print(dumps(path), file=replies)
            faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True)
            yield path, inputs[path]

    reach.add(Input(["--help"]), run)
    by_help = reach.count()
    for _, given in each(job["corpus"]):
        reach.add(given, run)
    result = {"reached": reach.count() - by_help, "failures": {}}
    for path, given in each(job["findings"]):
        failures = target.failures(given)
        result["failures"][path] = [f"{it.check}: {it.place}" for it in failures]
    print(dumps(result), file=replies)
    leave(0)


if __name__ == "__main__":
    main(json.load(sys.stdin), sys.argv[1])
