"""Makes a command line a case of a corpus file, and changes nothing else in the file."""

import codecs
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any

import yaml
from tomlkit.exceptions import TOMLKitError

from argvfuzz.errors import UserError
from argvfuzz.store import toml_cases, yaml_cases
from argvfuzz.store.corpora import is_installed, is_writable, needs_target, project_of
from argvfuzz.store.edit import line_end_of
from argvfuzz.store.files import PARTIAL, locked, remove_partial_files, write_atomically
from argvfuzz.targets.spec import Spec
from toolgrammar import GrammarError
from toolgrammar.corpus import Case, Corpus, load_corpus


class Change(Enum):
    ADDED = auto()
    COMPLETED = auto()  # A case got its reading, or a hint.
    NONE = auto()


@dataclass(frozen=True)
class Promotion:
    change: Change
    corpus: Corpus
    case: Case


def promote(
    path: Path,
    spec: Spec,
    argv: Sequence[str],
    reading: Mapping[str, Any],
    note: str | None = None,
    parts: Mapping[str, Any] | None = None,
    hints: Mapping[str, Any] | None = None,
) -> Promotion:
    """Add the argv, with its program's name, to the target's corpus file unless it is there.

    `reading` is empty where there is none to expect. It never replaces one that the file has.
    `parts` are those of the input beside its argv, and `hints` tell the gate how to run it.
    """
    if is_installed(path):
        raise UserError(f"{path} is inside an installed package. Name your project with --dir.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with locked(path.resolve().parent):
        remove_partial_files(path.resolve().parent, 0)
        data = path.read_bytes() if path.exists() else _new_file(path, spec)
        before = load_corpus(path) if path.exists() else _read(path, data)
        same = [
            index
            for index, case in enumerate(before.cases)
            if (case.argv, case.parts) == (list(argv), parts or {})
        ]
        expecting = [index for index in same if before.cases[index].action is not None]
        index = (expecting or same or [len(before.cases)])[0]
        old = before.cases[index].hints if same else {}
        news = {key: value for key, value in (hints or {}).items() if key not in old}
        news |= {} if expecting else _expectation(reading)
        if same and not news:
            return Promotion(Change.NONE, before, before.cases[index])
        if path.exists() and not is_writable(path):
            raise UserError(f"{path} is read-only.")

        case = {
            "argv": list(argv),
            **(parts or {}),
            **news,
            **({"note": note} if note else {}),
        }
        data = _changed(path, data, index if same else None, news if same else case)
        _verify(path, data, before, index, case)
        write_atomically(path.resolve(), data)
        after = load_corpus(path)
    return Promotion(Change.COMPLETED if same else Change.ADDED, after, after.cases[index])


def _new_file(path: Path, spec: Spec) -> bytes:
    target = spec.as_json(project_of(path)) if needs_target(path, spec) else None
    return yaml_cases.new_file(target).encode()


def _expectation(reading: Mapping[str, Any]) -> dict[str, Any]:
    """A reading as a case's keys, without those that say nothing."""
    keys = {
        key: value for key, value in reading.items() if key != "reason" and value not in ({}, [])
    }
    if "commands" in keys:
        keys["commands"] = [_expectation(command) for command in keys["commands"]]
    return keys


def _changed(path: Path, data: bytes, index: int | None, keys: Mapping[str, Any]) -> bytes:
    """The file with the keys added to the case at `index`, or as a new last case."""
    text = data.decode("utf-8-sig")
    if not text.endswith("\n"):
        text += line_end_of(text)
    syntax = toml_cases if path.suffix.lower() == ".toml" else yaml_cases
    try:
        text = syntax.added(text, index, keys)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    except (yaml.YAMLError, TOMLKitError, LookupError):
        pass  # Such as tabs that only libyaml reads, or bare CRs. Reading it back tells the user.
    return text.encode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8")


def _verify(path: Path, data: bytes, before: Corpus, index: int, case: Mapping[str, Any]) -> None:
    """Refuse unless the new text reads as the old one but for this case."""
    wanted = [_meaning(one) for one in before.cases]
    try:
        after = _read(path, data)
        (alone,) = _read(path, yaml_cases.only(case).encode(), ".yaml").cases
        if index < len(wanted):  # It keeps what it had.
            old = before.cases[index]
            alone = replace(old if old.action else alone, hints=old.hints | alone.hints)
        wanted[index : index + 1] = [_meaning(alone)]
        intact = after.target == before.target and [_meaning(one) for one in after.cases] == wanted
    except GrammarError:
        intact = False
    if not intact or after.cases[index].argv != case["argv"]:
        raise UserError(
            f"{path}: its layout can't take this case, so it is unchanged. Write it in yourself:\n"
            + yaml_cases.only(case)
        )


def _meaning(case: Case) -> tuple[object, ...]:
    return (
        case.argv,
        case.parts,
        case.hints,
        case.action,
        case.fields,
        case.effects,
        case.commands,
        case.complete,
    )


def _read(beside: Path, data: bytes, suffix: str | None = None) -> Corpus:
    copy = beside.resolve().with_name(f".{uuid.uuid4().hex}{PARTIAL}{suffix or beside.suffix}")
    try:
        copy.write_bytes(data)
        return load_corpus(copy)
    finally:
        copy.unlink(missing_ok=True)
