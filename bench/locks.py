"""Seconds to open small locks: chains of compared values in words, contents and variables."""

import argparse
import json
import math
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from argvfuzz.execute import sandbox
from bench.locks_programs import SEEN, UNSEEN

SECONDS = 15
QUIET = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)


def is_open(folder: Path) -> bool:
    for file in folder.glob("crashes/*/*.json"):
        try:
            failure = json.dumps(json.loads(file.read_text())["failure"])
        except FileNotFoundError:
            continue
        if "the lock is open" in failure or "SIGABRT" in failure:
            return True
    return False


def time_to_open(name: str, source: str, seed: int) -> float:
    with tempfile.TemporaryDirectory() as temporary:
        folder, target = Path(temporary), "./lock" if name.endswith(".c") else "lock.py"
        (folder / f"lock{Path(name).suffix}").write_text(source)
        if name.endswith(".c"):
            compiler = Path(sys.executable).with_name("argvfuzz-cc")
            subprocess.run([compiler, "lock.c", "-o", "lock"], cwd=folder, check=True)
        line = [sys.executable, "-P", "-m", "argvfuzz", "run", target, f"--time={SECONDS}"]
        started = time.monotonic()
        with subprocess.Popen([*line, f"--seed={seed}"], cwd=folder, **QUIET) as run:
            while run.poll() is None and not is_open(folder):
                time.sleep(0.1)
            took = time.monotonic() - started
            run.send_signal(signal.SIGINT)
        return took if is_open(folder) else math.inf


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="of locks; or seen, or unseen")
    parser.add_argument("--full", action="store_true", help="three seeds")
    options = parser.parse_args()
    if obstacle := sandbox.unavailable():
        print(f"Skipped: {obstacle}.")
        return 0
    missed = False
    for half, locks in {"unseen": UNSEEN, "seen": SEEN}.items():
        for name, source in locks.items():
            if not options.names or {half, name} & {*options.names}:
                seeds = (1, 2, 3) if options.full else (1,)
                times = [time_to_open(name, source, seed) for seed in seeds]
                missed |= math.inf in times
                cells = (f"{it:5.1f} s" if it < math.inf else " missed" for it in times)
                print(f"{half:7}{name:20}", *cells, flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
