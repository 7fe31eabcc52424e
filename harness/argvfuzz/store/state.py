"""What runs leave in `.argvfuzz/<target>/`: working corpus, log, the last run's figures."""

import contextlib
import dataclasses
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from argvfuzz.errors import UserError
from argvfuzz.observe.stage_counts import StageFigures
from argvfuzz.store.files import write_atomically
from argvfuzz.targets.spec import Spec

FOLDER = ".argvfuzz"
SUSPECTED = "suspected"
FORMAT = 1

_LARGEST_SEED = 1 << 20  # libFuzzer reads no more of one.
_UNIT_NAME = re.compile(r"[0-9a-f]{40}")


@dataclass(frozen=True)
class TimelinePoint:
    """A run's totals at one moment."""

    seconds: float = 0.0
    runs: int = 0
    edges: int = 0
    goals: int = 0


@dataclass(frozen=True)
class LastRun:
    spec: Spec
    build: str
    started: str  # ISO 8601.
    timeline: list[TimelinePoint] = field(
        default_factory=list
    )  # The last one is the end of the run.
    unreached: list[str] = field(default_factory=list)  # Goals of grammar coverage, by name.
    # Of a program: for each command and each of its options, whether an accepted line had it.
    options: dict[str, dict[str, bool]] = field(default_factory=dict)
    refusals: list[list[str]] = field(default_factory=list)  # Each in words, and as a line.
    stages: list[StageFigures] = field(default_factory=list)


class State:
    def __init__(self, project: Path, slug: str) -> None:
        self._project = project
        self.folder = project / FOLDER / slug
        self.corpus = self.folder / "corpus"
        self.suspected = self.folder / SUSPECTED
        self._turns = self.folder / "waiting"
        self.log = self.folder / "libfuzzer.log"
        self._last_run = self.folder / "last-run.json"

    @classmethod
    def all_in(cls, project: Path) -> list["State"]:
        folders = sorted((project / FOLDER).glob("*/"))
        return [cls(project, folder.name) for folder in folders]

    def create(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        if not (ignore := self.folder.with_name(".gitignore")).exists():
            write_atomically(ignore, b"# argvfuzz makes all of this folder again.\n*\n")

    def waiting(self) -> set[str]:
        """The names of the inputs of a large corpus that the last runs had no time for."""
        with contextlib.suppress(FileNotFoundError):
            return set(os.fsdecode(self._turns.read_bytes()).split("\0"))
        return set()

    def save_waiting(self, names: set[str]) -> None:
        if names:
            write_atomically(self._turns, os.fsencode("\0".join(sorted(names))))
        else:
            self._turns.unlink(missing_ok=True)

    def save_run(self, run: LastRun) -> None:
        target = run.spec.as_json(str(self._project))
        document = {"format": FORMAT, **dataclasses.asdict(run), "spec": target}
        write_atomically(self._last_run, json.dumps(document).encode())

    def last_run(self) -> LastRun | None:
        if not self._last_run.exists():
            return None
        try:
            document: Any = json.loads(self._last_run.read_bytes())
            return LastRun(
                Spec.from_json(document["spec"], str(self._project)),
                document["build"],
                document["started"],
                [TimelinePoint(**sample) for sample in document["timeline"]],
                document["unreached"],
                {name: dict(it) for name, it in document.get("options", {}).items()},
                [[what, line] for what, line in document.get("refusals", [])],
                [StageFigures(*stage) for stage in document.get("stages", [])],
            )
        except (ValueError, KeyError, TypeError, AttributeError, UserError) as error:
            raise UserError(f"{self._last_run}: these are not a run's figures: {error}") from error


def working_corpus(project: Path, spec: Spec) -> Path:
    """The target's own; until it has one, that of the name that it shares with others."""
    own = State(project, spec.slug).corpus
    return own if own.exists() else State(project, spec.shared_slug).corpus


def units(corpus: Path) -> dict[str, Path]:
    """The inputs of a libFuzzer corpus folder, by name."""
    return {path.name: path for path in corpus.glob("*") if _UNIT_NAME.fullmatch(path.name)}


def stored_files(corpus: Path) -> dict[str, str]:
    """The paths of a working corpus by their names in it, with any file that the user has added."""
    files = {}
    # There may be 100,000, and a folder's entries tell what they are without a call for each.
    for entry in os.scandir(corpus) if corpus.is_dir() else ():
        if entry.is_file():
            files[entry.name] = entry.path
        elif entry.is_dir(follow_symlinks=False):
            inner = stored_files(Path(entry))
            files |= {os.path.join(entry.name, name): path for name, path in inner.items()}
    return {name: files[name] for name in sorted(files)}


def read_stored(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read(_LARGEST_SEED)


def stored_inputs(corpus: Path) -> Iterator[bytes]:
    for path in stored_files(corpus).values():
        with contextlib.suppress(FileNotFoundError):  # Another run has merged it away.
            yield read_stored(path)
