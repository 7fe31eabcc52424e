"""Carries the working corpus into staging, where a confined worker may write, and back."""

import contextlib
import math
import os
import random
import threading
import time
from collections.abc import Iterable
from pathlib import Path

from argvfuzz.campaign.worker_pool import WorkerPool
from argvfuzz.engine.flags import Flags
from argvfuzz.engine.loading import unit_name
from argvfuzz.engine.staging import Staging
from argvfuzz.inputs.codec import encode_input
from argvfuzz.inputs.input import Input
from argvfuzz.store.files import remove_partial_files, write_atomically
from argvfuzz.store.state import State, read_stored, stored_files, units

_WORTH_MERGING = 200
# A corpus that is too large to load is merged a sample at a time. This share of the number that
# was loaded keeps loading and merging under half of the run's time.
_SAMPLE_SHARE = 0.3
_SMALLEST_SAMPLE = 20  # For fewer, it doesn't pay to start the target once more.


class WorkingCorpus:
    """Files are named by content, so two runs can share the folder without a lock.

    Where a run has no time to load them all, they take turns: those that wait are loaded first.
    """

    def __init__(self, state: State, staging: Staging, flags: Flags) -> None:
        self._state = state
        self._folder = state.corpus
        self._staging = staging
        self._flags = flags
        self._stored: set[str] = set()
        self._secrets_known = len(staging.secrets)
        # An input's turn goes by its file's name, which is known without reading the file.
        self._unloaded: set[str] = set()
        self._loaded: set[str] = set()
        self._waiting: set[str] = set()
        self._turns: dict[str, list[str]] = {}  # By the name that a worker has for the input.

    def stage(self, source: Path, seeds: Iterable[Input], seconds: float) -> None:
        """Copy for up to so long. Another `source` than its own folder is copied whole."""
        remove_partial_files(source)
        files = stored_files(source)
        cases = {unit_name(data): data for data in map(encode_input, seeds)}
        self._unloaded = {*files, *cases}
        self._waiting = self._state.waiting() & self._unloaded
        for turn, data in cases.items():
            self._stage(turn, data)
        own = source == self._folder
        deadline = time.monotonic() + seconds if own else math.inf
        for turn in sorted(files, key=lambda turn: turn not in self._waiting):
            with contextlib.suppress(FileNotFoundError):  # Another run has merged it away.
                data = read_stored(files[turn])
                if not self._stage(turn, data):
                    (source / unit_name(data)).unlink(missing_ok=True)
            if time.monotonic() > deadline:
                break
        self._stored = set(self._staged()) if own else set(cases)

    def _stage(self, turn: str, data: bytes) -> bool:
        """False for an input from a run in which one of today's secrets was none."""
        secret = self._staging.secrets.are_in(data)
        if secret or not data:  # libFuzzer runs the empty input by itself.
            self._unloaded.discard(turn)
            return not secret
        loaded = data[: self._flags.number("max_len") or None]
        self._turns.setdefault(unit_name(loaded), []).append(turn)
        had_turn = self._waiting and turn not in self._waiting
        path = (self._staging.later if had_turn else self._staging.corpus) / unit_name(data)
        path.write_bytes(data)
        os.utime(path, (0, 0))  # libFuzzer runs a file again that is as new as its folder.
        return True

    def arguments(self) -> list[str]:
        """What tells libFuzzer to load the inputs."""
        # With -fork it sorts them by size whatever it is told.
        if not self._waiting or "fork" in self._flags:
            return [str(self._staging.corpus)]
        return ["-shuffle=0", "-prefer_small=0", *map(str, self._folders)]

    def loaded(self, name: str) -> None:
        self._loaded.add(name)
        self._unloaded.difference_update(self._turns.get(name, ()))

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
        self._forget_secrets()

    def _forget_secrets(self) -> None:
        """An earlier run may have stored the value of a file that has only now been opened."""
        secrets = self._staging.secrets
        if (known := len(secrets)) > self._secrets_known:
            self._secrets_known = known
            for path in stored_files(self._folder).values():
                with contextlib.suppress(FileNotFoundError):
                    if secrets.are_in(read_stored(path)):
                        os.unlink(path)

    def merge(self, pool: WorkerPool, flags: Flags, limit: float, cancel: threading.Event) -> None:
        """Keep only the inputs that add coverage, if many don't and the time suffices."""
        inputs = self._to_merge(pool.useful_inputs)
        if not inputs:
            return
        source, merged = self._staging.temporary / "unmerged", self._staging.temporary / "merged"
        source.mkdir()
        merged.mkdir()
        for name, path in inputs.items():
            os.link(path, source / name)
        flags = Flags({name: value for name, value in flags.items() if name != "fork"}, merge="1")
        if not pool.run([*flags.words(), str(merged), str(source)], limit, cancel):
            return
        if kept := units(merged):
            for name in (self._stored & inputs.keys()) - kept.keys():
                (self._folder / name).unlink(missing_ok=True)

    def _to_merge(self, useful: int) -> dict[str, Path]:
        staged = self._staged()
        if len(staged) < max(_WORTH_MERGING, useful * 1.25):
            return {}
        if not self._unloaded:
            return staged
        size = min(int(len(self._loaded) * _SAMPLE_SHARE), len(staged))
        return dict(random.sample(list(staged.items()), size)) if size >= _SMALLEST_SAMPLE else {}
