"""Which target, with which options: all that is needed to open it again in another process."""

import os
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

from argvfuzz.errors import UserError, did_you_mean

GRAMMAR_SUFFIXES = (".yaml", ".yml", ".toml")
DEFAULT_TIMEOUT = 5.0


class Kind(StrEnum):
    GRAMMAR = "grammar"  # The bundled parser, reading a grammar.
    PARSER = "parser"
    POLICY = "policy"
    PROGRAM = "program"


@dataclass(frozen=True)
class Spec:
    """Paths are absolute here, and relative to the project folder when stored."""

    grammar: str | None = None  # A bundled name or a file.
    program: str | None = None  # `module:attribute` or a console script.
    parser: str | None = None
    policy: str | None = None
    policy_command: str | None = None
    forbid: tuple[str, ...] = ()
    expect: tuple[str, ...] = ()
    path: tuple[str, ...] = ()
    folder: str = "."  # Where the user stood: importable, and the policy command's folder.
    timeout: float = DEFAULT_TIMEOUT
    sandbox: bool = True

    @property
    def kind(self) -> Kind:
        if self.program:
            return Kind.PROGRAM
        if self.parser:
            return Kind.PARSER
        return Kind.POLICY if self.policy or self.policy_command else Kind.GRAMMAR

    @property
    def name(self) -> str:
        """The target as the user knows it."""
        if self.grammar is None:
            return self.program or ""
        return re.sub(r"(\.grammar)?\.(yaml|yml|toml)$", "", os.path.basename(self.grammar))

    @property
    def slug(self) -> str:
        """The name of the target's folder in `crashes/` and of its corpus file."""
        code = self.parser or self.policy
        if self.policy_command:
            code = f"{zlib.crc32(os.fsencode(self.policy_command)):08x}"
        parts = [self.name, self.kind, code, *sorted(self.forbid)] if code else [self.name]
        return re.sub(r"[^\w.-]+", "-", "-".join(parts))

    @property
    def corpus(self) -> str:
        """The project's corpus file for this target, which may not exist."""
        return os.path.join(self.folder, "corpus", f"{self.slug}.corpus.yaml")

    def as_json(self, project: str) -> dict[str, Any]:
        """The settings that differ from their defaults, with paths as seen from `project`."""
        data = {field.name: getattr(self, field.name) for field in fields(self)}
        data["path"] = tuple(_relative(entry, project) for entry in self.path)
        data["folder"] = _relative(self.folder, project)
        if self.grammar and self.grammar.endswith(GRAMMAR_SUFFIXES):
            data["grammar"] = _relative(self.grammar, project)
        return {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in data.items()
            if value != getattr(Spec, key)
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any], project: str) -> "Spec":
        """The inverse of `as_json`. The caller adds the file's name to a UserError."""
        settings = {key: _checked(key, value) for key, value in data.items()}
        if ("grammar" in settings) == ("program" in settings):
            raise UserError("the target needs either a grammar or a program.")
        settings["path"] = tuple(_absolute(entry, project) for entry in settings.get("path", ()))
        settings["folder"] = _absolute(settings.get("folder", "."), project)
        if settings.get("grammar", "").endswith(GRAMMAR_SUFFIXES):
            settings["grammar"] = _absolute(settings["grammar"], project)
        return cls(**settings)


def _checked(key: str, value: Any) -> Any:
    known = [field.name for field in fields(Spec)]
    if key not in known:
        raise UserError(f'the target has no setting "{key}".{did_you_mean(key, known)}')
    default = getattr(Spec, key)
    if isinstance(default, tuple):
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            return tuple(value)
    elif isinstance(default, float):
        if type(value) in (int, float) and value > 0:
            return float(value)
    elif isinstance(value, bool if isinstance(default, bool) else str):
        return value
    raise UserError(f"the target's {key} can't be {value!r}.")


def _relative(path: str, project: str) -> str:
    relative = os.path.relpath(path, project)
    return os.path.abspath(path) if relative.split(os.sep)[0] == os.pardir else relative


def _absolute(path: str, project: str) -> str:
    return os.path.abspath(os.path.join(project, path))
