"""Carries the working corpus into staging, where a confined worker may write, and back."""

import contextlib
import os
import threading
from collections.abc import Iterable
from pathlib import Path

from argvfuzz.campaign.worker_pool import WorkerPool
from argvfuzz.engine.flags import Flags
from argvfuzz.engine.loading import unit_name
from argvfuzz.engine.staging import Staging
from argvfuzz.inputs.codec import encode_input
from argvfuzz.inputs.input import Input
from argvfuzz.store.files import remove_partial_files, write_atomically
from argvfuzz.store.state import State, stored_inputs, units

_WORTH_MERGING = 200


class WorkingCorpus:
    """Files are named by content, so two runs can share the folder without a lock.

    Where a run has no time to load them all, they take turns: those that wait are loaded first.
    """

    def __init__(
        self, state: State, source: Path, staging: Staging, seeds: Iterable[Input], flags: Flags
    ) -> None:
        """`source` is the state's own corpus, or the one that it is to begin as a copy of."""
        self._state = state
        self._folder = state.corpus
        self._staging = staging
        self._forks = "fork" in flags
        remove_partial_files(source)
        waiting, secrets = state.waiting(), staging.spec.secrets
        inputs: dict[str, bytes] = {}
        for data in (*stored_inputs(source), *map(encode_input, seeds)):
            if secrets.are_in(data):  # From a run in which the value was no secret.
                (source / unit_name(data)).unlink(missing_ok=True)
            else:
                inputs[unit_name(data)] = data
        longest = flags.number("max_len") or None  # libFuzzer loads no more of an input.
        turns = {name: unit_name(data[:longest]) for name, data in inputs.items()}
        self._unloaded = {turns[name] for name, data in inputs.items() if data}
        self._waiting = waiting & self._unloaded
        for name, data in inputs.items():
            had_turn = self._waiting and turns[name] not in self._waiting
            path = (staging.later if had_turn else staging.corpus) / name
            path.write_bytes(data)
            os.utime(path, (0, 0))  # libFuzzer runs a file again that is as new as its folder.
        self._stored = set(inputs) if source == self._folder else set()

    def arguments(self) -> list[str]:
        """What tells libFuzzer to load the inputs."""
        # With -fork it sorts them by size whatever it is told.
        if not self._waiting or self._forks:
            return [str(self._staging.corpus)]
        return ["-shuffle=0", "-prefer_small=0", *map(str, self._folders)]

    def loaded(self, name: str) -> None:
        self._unloaded.discard(name)

    @property
    def unloaded(self) -> int:
        """The number of inputs that no worker of this run has run."""
        return len(self._unloaded)

    @property
    def _folders(self) -> tuple[Path, Path]:
        return self._staging.corpus, self._staging.later

    def _staged(self) -> dict[str, Path]:
        return {name: path for it in self._folders for name, path in units(it).items()}

    def save(self) -> None:
        """Store the new inputs, and whose turn is next."""
        self._state.save_waiting(self._waiting & self._unloaded or self._unloaded)
        for name, path in self._staged().items():
            if name not in self._stored:
                with contextlib.suppress(FileNotFoundError, IsADirectoryError):
                    data = path.read_bytes()
                    if unit_name(data) == name:
                        write_atomically(self._folder / name, data)
                        self._stored.add(name)

    def merge(self, pool: WorkerPool, flags: Flags, limit: float, cancel: threading.Event) -> None:
        """Keep only the inputs that add coverage, if many don't and the time suffices."""
        worth_it = len(self._staged()) >= max(_WORTH_MERGING, pool.useful_inputs * 1.25)
        if self._unloaded or not worth_it:  # What took too long to load takes too long to merge.
            return
        merged = self._staging.temporary / "merged"
        merged.mkdir()
        flags = Flags({name: value for name, value in flags.items() if name != "fork"}, merge="1")
        if not pool.run([*flags.words(), str(merged), *map(str, self._folders)], limit, cancel):
            return
        if kept := units(merged):
            for name in self._stored - kept.keys():
                (self._folder / name).unlink(missing_ok=True)
