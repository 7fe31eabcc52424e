"""A finding on disk: the input, as libFuzzer would save it, and a JSON record beside it."""

import dataclasses
import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from argvfuzz.errors import UserError
from argvfuzz.inputs.codec import MARK, decode_input, encode_input
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import MEMORY, TIMEOUT, Failure
from argvfuzz.store import state
from argvfuzz.store.files import write_atomically
from argvfuzz.targets.naming import resolve, target_of_folder
from argvfuzz.targets.spec import Spec

FORMAT = 1
LARGEST_INPUT = 16 << 20
MOST_WORDS = 250_000  # About as many as Linux gives a program.

_PREFIXES = {TIMEOUT: "timeout", MEMORY: "oom"}
_ARTIFACTS = ("crash-", "timeout-", "oom-", "leak-")


@dataclass(frozen=True)
class Record:
    spec: Spec
    failure: Failure
    confirmed: bool | None  # Whether it failed again in a fresh process. None: not tried.
    build: str = "python"  # What shows the failure: "python", "native" or "asan".
    shrunk: bool = True  # False if its time ran out first.
    original: Input | None = None  # The input as it was first found, if it has been shrunk since.


@dataclass(frozen=True)
class Finding:
    path: Path
    input: Input  # The failure's own argv may have a probe in it.
    record: Record
    accepted: str | None = None  # The reason, if the project has accepted it.

    @property
    def counts(self) -> bool:
        """Whether it fails a run."""
        return self.accepted is None and not self.record.failure.preexisting


@dataclass(frozen=True)
class SavedInput:
    """Any libFuzzer artifact, with as much as is known of where it came from."""

    path: Path
    input: Input
    spec: Spec | None
    project: Path
    record: Record | None

    @property
    def build(self) -> str:
        return self.record.build if self.record else "python"


def is_record(path: Path) -> bool:
    """Whether a file in `crashes/` is about an input, rather than an input."""
    described = path.suffix == ".json" and path.name.startswith(_ARTIFACTS)
    return described or path.name == "README.md" or path.name.startswith(".")


def save(folder: Path, given: Input, record: Record) -> Finding:
    data = encode_input(given)
    failure = record.failure
    digest = hashlib.sha256(ascii(tuple(failure.identity)).encode() + data).hexdigest()
    path = folder / f"{_PREFIXES.get(failure.check, 'crash')}-{digest[:12]}"
    document = {
        "format": FORMAT,
        "target": record.spec.as_json(str(_project_of(path))),
        "build": record.build,
        "confirmed": record.confirmed,
        **({} if record.shrunk else {"shrunk": False}),
        "failure": failure.as_json(),
    }
    if original := record.original:
        document["original"] = {"argv": original.argv, **original.parts()}
    write_atomically(path, data)
    write_atomically(_record_path(path), json.dumps(document, indent=2).encode() + b"\n")
    return Finding(path, given, record)


def replace(
    finding: Finding, record: Record, given: Input | None = None, folder: Path | None = None
) -> Finding:
    """Save a better version of a finding, and only then remove the old one."""
    given, original = given or finding.input, finding.record.original or finding.input
    record = dataclasses.replace(record, original=None if original == given else original)
    better = save(folder or finding.path.parent, given, record)
    if better.path != finding.path:
        remove(finding)
    return better


def remove(finding: Finding) -> None:
    _record_path(finding.path).unlink(missing_ok=True)
    finding.path.unlink(missing_ok=True)


def inputs_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.is_file() and not is_record(path))


def load_input(path: Path, target: str | None = None, options: Spec | None = None) -> SavedInput:
    """The target is the one given, else the record's, else the grammar that names the folder."""
    if path.suffix == ".json" and is_record(path):
        path = path.with_suffix("")
    given = read_input(path)
    record = load_record(path)
    folder = path.absolute().parent.name
    spec: Spec | None
    plain = options in (None, Spec())
    if target is None and not plain:
        raise UserError("A target's options need --target, which names the target.")
    if record and plain and target in (None, record.spec.name):
        spec = record.spec.kind.with_project_settings()
    elif target is not None:
        spec = resolve(target, options)
    else:
        spec = target_of_folder(folder)
    return SavedInput(path, given, spec, _project_of(path), record)


def read_input(path: Path) -> Input:
    data = _read(path)
    given = decode_input(data) if data.startswith(MARK) or data.count(0) <= MOST_WORDS else None
    if given is None or sum(map(len, [given.argv, *given.before])) > MOST_WORDS:
        raise UserError(f"{path}: an input has at most {MOST_WORDS:,} words.")
    return given


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_INPUT + 1)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from error
    if len(data) > LARGEST_INPUT:
        raise UserError(f"{path}: an input has at most {LARGEST_INPUT >> 20} MiB.")
    return data


def _record_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.json")


def _project_of(path: Path) -> Path:
    crashes = Path(os.path.abspath(path)).parent.parent
    if (crashes.parent.name, path.parent.name) == (state.FOLDER, state.SUSPECTED):
        return crashes.parent.parent
    return crashes.parent if crashes.name == "crashes" else Path.cwd()


def load_record(path: Path) -> Record | None:
    file = _record_path(path)
    if not file.exists():
        return None
    try:
        return _decode_record(json.loads(_read(file)), _project_of(path))
    except json.JSONDecodeError as error:
        raise UserError(f"{file}:{error.lineno}: this is not JSON: {error.msg}.") from error
    except KeyError as error:
        raise UserError(f"{file}: the record has no {error}.") from error
    except (TypeError, AttributeError, ValueError, RecursionError) as error:
        raise UserError(f"{file}: this is not a finding's record: {error}.") from error
    except UserError as error:
        raise UserError(f"{file}: {error}") from error


def _decode_record(document: Any, project: Path) -> Record:
    if document["format"] != FORMAT:
        raise UserError(f"format {document['format']!r} needs a later release of argvfuzz.")
    original = document.get("original")
    return Record(
        Spec.from_json(document["target"], str(project)),
        Failure.from_json(document["failure"]),
        document["confirmed"],
        document["build"],
        document.get("shrunk", True),
        Input.from_parts(original["argv"], original) if original else None,
    )
