"""A process that has imported all that a kind's workers need, and forks one at a time.

Importing takes longer than a turn lasts when a short run has dozens of targets.
"""

import gc
import importlib
import json
import os
import sys

from argvfuzz import compiled
from argvfuzz.engine import worker


def main(target: str) -> None:
    """Each line of stdin asks for a worker, and its status is a line of stdout."""
    compiled.activate()
    from argvfuzz.engine.feedback import FuzzingInstruments
    from argvfuzz.engine.shared_stats import private_row
    from argvfuzz.targets.spec import Spec

    spec = Spec.from_json(json.loads(target), "/")
    sys.path[:0] = spec.path
    spec.kind.preload(FuzzingInstruments(private_row()))
    for module in ("targets.opening", "engine.fuzzing", "engine.flags", "mutation.mutators"):
        importlib.import_module(f"argvfuzz.{module}")
    gc.freeze()
    for line in sys.stdin:
        if pid := os.fork():
            print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
            continue
        nowhere = os.open(os.devnull, os.O_RDWR)
        for number in 0, 1:
            os.dup2(nowhere, number)
        os.environ["TMPDIR"], *command = json.loads(line)
        worker.main(*command)
        return


if __name__ == "__main__":
    main(*sys.argv[1:])
