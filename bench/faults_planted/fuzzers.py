"""One fuzzer's run on one parser, in a throwaway folder."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bench.faults_planted.faults import HERE, PARSER, Fault, grammar_in, plant


def campaign(faults: Sequence[Fault], grammar: str, *flags: str) -> dict[str, Any]:
    """The JSON of `argvfuzz run` on a parser that has these faults."""
    bundled = any(fault.module for fault in faults)
    target = ["--path=.", "--build=python"] if bundled else [f"--parser={PARSER}"]
    with tempfile.TemporaryDirectory() as folder:
        plant(Path(folder), faults)
        words = ["run", grammar_in(Path(folder), grammar), *target, *flags, "--json"]
        command = [sys.executable, "-P", "-m", "argvfuzz", *words]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        raise RuntimeError(done.stderr)
    return json.loads(done.stdout)


def seconds_to_find(fuzzer: str, fault: Fault, seed: int, limit: float) -> float | None:
    if fuzzer != "argvfuzz":
        return _peer(fuzzer, fault, seed, limit)
    result = campaign([fault], fault.grammar, f"--seed={seed}", f"--time={limit}", "--fail-fast")
    return result["seconds"] if result["findings"] else None


def _peer(peer: str, fault: Fault, seed: int, limit: float) -> float | None:
    environment = os.environ | {"PYTHONPATH": str(HERE.parent.parent)}
    with tempfile.TemporaryDirectory() as folder:
        plant(Path(folder), [fault])
        words = [peer, grammar_in(Path(folder), fault.grammar), str(seed), str(limit)]
        command = [sys.executable, "-m", "bench.faults_planted.peers", *words]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode not in (0, -signal.SIGPROF):
        raise RuntimeError(done.stderr)
    return float(done.stdout) if done.stdout else None
