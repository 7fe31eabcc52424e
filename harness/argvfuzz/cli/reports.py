"""Keeps a run's JUnit and SARIF files true, however the run ends."""

import contextlib
import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from argvfuzz.campaign.events import Finished
from argvfuzz.cli.ci_files import as_junit, as_sarif, failed_junit, failed_sarif
from argvfuzz.cli.streams import explained
from argvfuzz.errors import UserError
from argvfuzz.store.files import is_stream, write_atomically

_FORMATS = {"junit": (as_junit, failed_junit), "sarif": (as_sarif, failed_sarif)}


class Reports:
    """Until there is a result each file says so, and an earlier run's can't be taken for it."""

    def __init__(self, junit: Path | None, sarif: Path | None) -> None:
        self._paths: dict[str, Path] = {}
        for key, path in ("junit", junit), ("sarif", sarif):
            if path is not None:
                self._add(key, path)

    def add_defaults(self, project: Mapping[str, Sequence[str]]) -> None:
        for key in _FORMATS:
            if key not in self._paths and project.get(key):
                self._add(key, Path(project[key][-1]))

    @contextlib.contextmanager
    def noting_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            for key in self._paths:
                with contextlib.suppress(OSError):
                    self._fail(key, explained(error))
            raise

    def write(self, finished: Finished) -> Finished:
        """The result, with the error of any file that can't be written."""
        for key, path in self._paths.items():
            try:
                write_atomically(path, _FORMATS[key][0](finished).encode())
            except OSError as error:
                finished = dataclasses.replace(finished, unsaved=explained(error))
        return finished

    def _add(self, key: str, path: Path) -> None:
        self._paths[key] = path
        if is_stream(path):  # What is written to it can't be taken back.
            return
        try:
            self._fail(key, "The run did not finish.")
        except OSError as error:
            raise UserError(
                f"{path}: this report can't be saved here: {error.strerror}."
            ) from error

    def _fail(self, key: str, error: str) -> None:
        write_atomically(self._paths[key], _FORMATS[key][1](error).encode())
