"""The temporary folder through which a supervisor and one target's workers talk."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from argvfuzz.engine import worker
from argvfuzz.engine.builds import Build
from argvfuzz.engine.launcher import LAUNCHER, run_folder, write_launcher
from argvfuzz.engine.loading import unit_name
from argvfuzz.engine.shared_stats import SharedStats
from argvfuzz.execute.processes import python_module
from argvfuzz.observe.failure import MEMORY, SIGNAL, TIMEOUT
from argvfuzz.targets.spec import Spec

# `slow-unit-` is left out: it is no failure.
_CHECKS = {"crash": SIGNAL, "leak": MEMORY, "oom": MEMORY, "timeout": TIMEOUT}
_ARTIFACT = re.compile(rf"({'|'.join(_CHECKS)})-[0-9a-f]{{40}}")


class Staging:
    def __init__(self, spec: Spec, build: Build, plan: str | None, goals: int) -> None:
        self.spec = spec
        self.secrets = spec.secrets  # Private files are watched before any worker can open one.
        self.folder, self._lock = run_folder()
        for name in (*worker.WRITTEN_BY_LIBFUZZER, worker.AVOID, worker.SCRATCH):
            (self.folder / name).mkdir()
        job = {"target": spec.as_json("/"), "plan": plan}
        (self.folder / worker.JOB).write_text(json.dumps(job))
        self.material = self.folder / worker.MATERIAL
        self.launcher = self.folder / LAUNCHER
        self.corpus = self.folder / worker.CORPUS
        self.later = self.folder / "later"  # Stored inputs to load after those of `corpus`.
        self.later.mkdir()
        self.temporary = self.folder / worker.TEMPORARY
        self.artifact_prefix = f"{self.folder / worker.ARTIFACTS}/"
        self.stats = SharedStats.create(str(self.folder / worker.STATS), goals)
        self._notes = (self.folder / worker.NOTES).open("a+b")
        environment = {"TMPDIR": str(self.temporary), **build.environment()}
        command = [*python_module(worker.__name__, environment), str(self.launcher)]
        write_launcher(self.launcher, command, environment)

    def close(self) -> None:
        self._notes.close()
        self.stats.close()
        shutil.rmtree(self.folder, ignore_errors=True)
        os.close(self._lock)

    def notes(self) -> Iterator[dict[str, Any]]:
        """What workers have noted since the last call."""
        while (line := self._notes.readline()).endswith(b"\n"):
            yield self.secrets.hide_in(json.loads(line))
        self._notes.seek(-len(line), os.SEEK_CUR)

    def fatal_inputs(self) -> Iterator[tuple[str, bytes]]:
        """Each new input that ended a worker, after the check it failed. Later workers skip it."""
        for path in Path(self.artifact_prefix).iterdir():
            match = _ARTIFACT.fullmatch(path.name)
            if match and path.is_file():
                data = path.read_bytes()
                if path.name.endswith(unit_name(data)):  # Otherwise it is half written.
                    (self.folder / worker.AVOID / path.name).write_bytes(data)
                    path.unlink()
                    yield _CHECKS[match[1]], data
