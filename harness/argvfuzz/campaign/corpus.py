"""Carries the working corpus into staging, where a confined worker may write, and back."""

import contextlib
import threading
from collections.abc import Iterable
from pathlib import Path

from argvfuzz.campaign.worker_pool import WorkerPool
from argvfuzz.engine.flags import Flags
from argvfuzz.engine.staging import Staging, unit_name
from argvfuzz.inputs.codec import encode_input
from argvfuzz.inputs.input import Input
from argvfuzz.store.files import remove_partial_files, write_atomically
from argvfuzz.store.state import stored_inputs, units

_WORTH_MERGING = 200


class WorkingCorpus:
    """Files are named by content, so two runs can share the folder without a lock."""

    def __init__(self, folder: Path, staging: Staging, seeds: Iterable[Input]) -> None:
        self._folder = folder
        self._staging = staging
        self._stored: set[str] = set()
        remove_partial_files(folder)
        secrets = staging.spec.secrets
        for data in (*stored_inputs(folder), *map(encode_input, seeds)):
            if secrets.are_in(data):  # From a run in which the value was no secret.
                (folder / unit_name(data)).unlink(missing_ok=True)
                continue
            (staging.corpus / unit_name(data)).write_bytes(data)
            self._stored.add(unit_name(data))

    def save(self) -> None:
        """Store the new inputs."""
        for name, path in units(self._staging.corpus).items():
            if name not in self._stored:
                with contextlib.suppress(FileNotFoundError, IsADirectoryError):
                    data = path.read_bytes()
                    if unit_name(data) == name:
                        write_atomically(self._folder / name, data)
                        self._stored.add(name)

    def merge(self, pool: WorkerPool, flags: Flags, limit: float, cancel: threading.Event) -> None:
        """Keep only the inputs that add coverage, if many don't and the time suffices."""
        if len(units(self._staging.corpus)) < max(_WORTH_MERGING, pool.useful_inputs * 1.25):
            return
        merged = self._staging.temporary / "merged"
        merged.mkdir()
        flags = Flags({name: value for name, value in flags.items() if name != "fork"}, merge="1")
        if not pool.run([*flags.words(), str(merged), str(self._staging.corpus)], limit, cancel):
            return
        if kept := units(merged):
            for name in self._stored - kept.keys():
                (self._folder / name).unlink(missing_ok=True)
