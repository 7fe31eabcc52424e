"""The output folder: the driver, and every prompt, reply and verdict, saved as they happen."""

import hashlib
import itertools
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from argvfuzz.drivers.subject import Draft, Subject
from argvfuzz.drivers.verdict import Verdict
from argvfuzz.inputs.input import bytes_of
from argvfuzz.store.files import write_atomically

if TYPE_CHECKING:
    from argvfuzz.drivers.model import Messages, Reply

VERSION = 1


@dataclass
class Attempt:
    """Filled in step by step, so that an error or Ctrl-C loses no step that was done."""

    round: int
    prompt: "Messages | None" = None
    reply: "Reply | None" = None
    draft: Draft | None = None
    verdict: Verdict | None = None

    def as_json(self) -> dict[str, Any]:
        return {
            "prompt": self.prompt,
            "reply": asdict(self.reply) if self.reply else None,
            "driver": self.draft.source if self.draft else None,
            "notes": self.draft.notes if self.draft else [],
            "verdict": self.verdict.as_json() if self.verdict else None,
        }


@dataclass(frozen=True)
class DriverCrash:
    """A failure inside the library."""

    message: str
    input: Path
    driver: Path
    diagnostic: str


class Records:
    def __init__(self, out: Path, subject: Subject, settings: dict[str, Any]) -> None:
        stem = "fuzz_" + re.sub(r"\W", "_", subject.name)
        self.driver = out / f"{stem}{subject.language.suffix}"
        self.folder = _new_folder(out / f"{stem}-runs")
        self.attempts: list[Attempt] = []
        self.crashes: list[DriverCrash] = []
        self._settings = {"version": VERSION, "function": subject.name, **settings}
        if self.driver.is_file():
            (self.folder / f"previous{self.driver.suffix}").write_bytes(self.driver.read_bytes())

    def save(self, attempt: Attempt) -> None:
        if not self.attempts or self.attempts[-1] is not attempt:
            self.attempts.append(attempt)
        attempts = [each.as_json() for each in self.attempts if each.round == attempt.round]
        record = {**self._settings, "round": attempt.round, "attempts": attempts}
        text = json.dumps(record, indent=1) + "\n"
        write_atomically(self.folder / f"round-{attempt.round}.json", text.encode())
        if (best := self.best) and best.draft:
            write_atomically(self.driver, bytes_of(best.draft.source))

    def save_crash(self, source: str, verdict: Verdict) -> None:
        data = verdict.input or b""
        name = f"crash-{hashlib.sha1(source.encode() + data).hexdigest()[:12]}"
        path, driver = self.folder / name, self.folder / f"{name}-driver{self.driver.suffix}"
        path.write_bytes(data)
        write_atomically(driver, bytes_of(source))
        if all(crash.message != verdict.message for crash in self.crashes) or verdict.settled:
            self.crashes.append(DriverCrash(verdict.message, path, driver, verdict.diagnostic))

    @property
    def best(self) -> Attempt | None:
        """The valid driver that covers most, or the nearest to valid; or one that met a bug."""
        drivers = [each for each in self.attempts if each.draft]
        if drivers and (last := drivers[-1].verdict) and last.found_bug:
            return drivers[-1]
        return max(drivers, key=_merit, default=None)


def _merit(attempt: Attempt) -> tuple[bool, int, int]:
    verdict = attempt.verdict
    if verdict is None:
        return False, -1, 0
    stage = verdict.fault.stage if verdict.fault else 0
    return (
        verdict.valid,
        stage,
        verdict.coverage.gained if verdict.valid and verdict.coverage else 0,
    )


def _new_folder(parent: Path) -> Path:
    folders = (parent / str(number) for number in itertools.count(1))
    folder = next(folder for folder in folders if not folder.exists())
    folder.mkdir(parents=True)
    return folder
