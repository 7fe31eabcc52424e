"""The findings that a project has accepted: a text file with one line of JSON for each.

A line stands alone and their order means nothing, so two branches' lines merge by keeping both.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from argvfuzz.errors import UserError
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import Failure, Identity
from argvfuzz.store.files import locked, write_atomically
from argvfuzz.targets.spec import Spec

NAME = "argvfuzz-accepted.jsonl"


@dataclass(frozen=True)
class Acceptance:
    target: str  # The name of its folder in `crashes/`.
    identity: Identity
    reason: str
    input: Input  # Shows whether it still fails, also where `crashes/` is not kept.
    line: int = 0
    # The finding's target with its options, as a record has it. A line need not have one.
    options: Mapping[str, Any] | None = None

    def spec(self, project: Path) -> Spec | None:
        try:
            return None if self.options is None else Spec.from_json(self.options, str(project))
        except UserError as error:
            raise UserError(f"{project / NAME}:{self.line}: {error}") from None

    def is_of(self, spec: Spec, project: Path) -> bool:
        """A line without options stands for every target of its name."""
        if not self.target.startswith(spec.shared_slug):
            return False
        if stored := self.spec(project):
            return spec.is_same_target(stored)
        return self.target in (spec.slug, spec.shared_slug)

    def as_failure(self) -> Failure:
        return Failure(*self.identity, "", tuple(self.input.argv))

    def as_json(self) -> dict[str, Any]:
        said = {"target": self.target, **self.identity._asdict(), "reason": self.reason}
        options = {"options": self.options} if self.options else {}
        return said | {"argv": self.input.argv, **self.input.parts()} | options


def load(project: Path, target: Spec | None = None) -> list[Acceptance]:
    path = project / NAME
    entries = [_entry(path, number, line) for number, line in enumerate(_lines(path), 1)]
    return [
        entry for entry in entries if entry and (target is None or entry.is_of(target, project))
    ]


def add(project: Path, entries: Iterable[Acceptance]) -> None:
    """An entry takes the place of an earlier one for the same finding. Comments stay."""
    path = project / NAME
    with locked(project):
        lines = _lines(path)
        for entry in entries:
            text = json.dumps(entry.as_json())
            old = (_entry(path, number, line) for number, line in enumerate(lines, 1))
            same = [it for it in old if it and _key(it) == _key(entry)]
            if same:
                lines[same[0].line - 1] = text
            else:  # In order, so that two branches seldom add at one place.
                later = (at for at, line in enumerate(lines) if line[:1] == "{" and line > text)
                lines.insert(next(later, len(lines)), text)
        write_atomically(path, "".join(f"{line}\n" for line in lines).encode())


def _key(entry: Acceptance) -> tuple[str, Identity]:
    return entry.target, entry.identity


def _lines(path: Path) -> list[str]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return []
    except UnicodeError as error:
        raise UserError(f"{path}: this is not UTF-8 text: {error}.") from None
    return text.removesuffix("\n").split("\n") if text else []


def _entry(path: Path, number: int, line: str) -> Acceptance | None:
    if not line.strip() or line.lstrip().startswith("#"):
        return None
    try:
        data = json.loads(line)
        texts = data["target"], data["check"], data["place"], data.get("reason") or ""
        "".join([*texts, *data["argv"]])
        given = Input.from_parts(data["argv"], data)
        options = {**data["options"]} if "options" in data else None
    except KeyError as error:
        raise UserError(f"{path}:{number}: this entry has no {error}.") from None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        merging = line.startswith(("<<<<<<<", "=======", ">>>>>>>"))
        cause = "a merge is unfinished. Keep the lines of both sides" if merging else error
        raise UserError(f"{path}:{number}: this is not an accepted finding: {cause}.") from None
    return Acceptance(texts[0], Identity(*texts[1:3]), texts[3], given, number, options)
