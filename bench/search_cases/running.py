"""One run of one version on one case, from a fresh folder to its figures."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from bench.search_cases.kinds import Case, Left, Version

_LOOK_EVERY = 0.1
_MOST_OVERTIME = 150  # Seconds for starting and ending, after which a run counts as stuck.


class Side(NamedTuple):
    """What is compared: a version, and the stages that it leaves out."""

    name: str
    version: Version
    without: str = ""


@dataclass
class Result:
    kind: str
    case: str
    half: str
    side: str
    seed: int
    seconds: float
    reached: int
    faults: list[str]
    mended: list[str] | None
    inputs: int
    stages: list[dict[str, Any]]
    overhead: dict[str, float]  # Seconds beside the fuzzing, by what they went to.


def measure(case: Case, side: Side, seed: int, seconds: float) -> Result:
    with tempfile.TemporaryDirectory(prefix="argvfuzz-bench-") as name:
        folder, began = Path(name), time.monotonic()
        words = [*case.set_up(side.version, folder), f"--seed={seed}"]
        summary = _fuzz(side, words, seconds, folder)
        ended = time.monotonic()
        score = case.score(_left_in(folder))
    overhead = {"run": ended - began - summary["seconds"], "replay": time.monotonic() - ended}
    return Result(
        kind=case.kind,
        case=case.name,
        half=case.half,
        side=side.name,
        seed=seed,
        seconds=seconds,
        **score._asdict(),
        inputs=summary["runs"],
        stages=summary.get("stages", []),
        overhead={key: round(value, 1) for key, value in overhead.items()},
    )


def _fuzz(side: Side, words: list[str], seconds: float, folder: Path) -> dict[str, Any]:
    """The run is interrupted when its time is up, which spares the shrinking and merging."""
    command = [side.version.python, "-P", "-m", "argvfuzz", "run", *words]
    command += ["--json", f"--time={seconds}", "--jobs=1", "--build=python"]
    environment = {**os.environ, "ARGVFUZZ_WITHOUT": side.without}
    environment.pop("PYTHONPATH", None)
    deadline = time.monotonic() + seconds + _MOST_OVERTIME
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": err}
        with subprocess.Popen(command, cwd=folder, env=environment, **streams) as run:
            while run.poll() is None and time.monotonic() < deadline:
                if _seconds_saved(folder) >= seconds - _LOOK_EVERY:
                    break
                time.sleep(_LOOK_EVERY)
            run.send_signal(signal.SIGINT)
        for stream in out, err:
            stream.seek(0)
        with contextlib.suppress(ValueError):
            return json.load(out)
        raise subprocess.CalledProcessError(run.returncode, command, err.read())


def _seconds_saved(folder: Path) -> float:
    """A run saves its figures after its working corpus."""
    files = folder.glob(".argvfuzz/*/last-run.json")
    return sum(json.loads(it.read_text())["timeline"][-1]["seconds"] for it in files)


def _left_in(folder: Path) -> Left:
    """A finding that the run had no time to confirm is kept, and one that it refuted is not."""
    records = {it: json.loads(it.read_text()) for it in sorted(folder.glob("crashes/*/*.json"))}
    findings = {
        str(file.with_suffix("")): record["failure"]
        for file, record in records.items()
        if record["confirmed"] is not False
    }
    return Left(folder, sorted(map(str, folder.glob(".argvfuzz/*/corpus/*"))), findings)
