"""Which target, with which options: all that is needed to open it again in another process."""

import functools
import os
import re
import sys
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from argvfuzz.errors import UserError, did_you_mean
from argvfuzz.execute.variables import Secrets, passed
from argvfuzz.inputs.quoting import listed
from argvfuzz.targets.kind import Kind, all_kinds, all_settings
from argvfuzz.targets.origins import suffix_for
from argvfuzz.targets.settings import ENV, FOLDER, PATH, SAMPLES, SANDBOX, TIMEOUT, Setting

T = TypeVar("T")


class Spec:
    """The values of settings. Paths are absolute here, and relative to the project when stored."""

    def __init__(self, **values: Any) -> None:
        known = all_settings()
        if unknown := values.keys() - known.keys():
            raise TypeError(f"no kind of target has the settings {sorted(unknown)}")
        self._values = {
            name: values[name]
            for name, setting in known.items()
            if values.get(name) not in (None, setting.default)
        }
        self.path, self.folder = self[PATH], self[FOLDER]
        self.timeout, self.sandbox = self[TIMEOUT], self[SANDBOX]

    def __getitem__(self, setting: Setting[T]) -> T:
        value: T = self._values.get(setting.name, setting.default)
        return value

    def __contains__(self, setting: Setting[Any]) -> bool:
        return setting.name in self._values

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spec) and self._values == other._values

    def __hash__(self) -> int:
        return hash(tuple(self._values.items()))

    def __deepcopy__(self, memo: object) -> "Spec":
        return self  # It is a value, and its secrets hold a descriptor.

    def __repr__(self) -> str:
        return f"Spec(**{self._values})"

    def replace(self, **changes: Any) -> "Spec":
        return Spec(**self._values | changes)

    def moved(self, move: Callable[[str], str]) -> "Spec":
        """The spec with each of its paths passed through `move`."""
        return Spec(**{name: it.moved(self[it], move) for name, it in all_settings().items()})

    def possible_kinds(self) -> list[type[Kind]]:
        """The kinds that its options allow, whatever the TARGET is."""
        chosen = [kind for kind in all_kinds() if any(it in self for it in kind.chosen_by)]
        return chosen or [kind for kind in all_kinds() if not kind.chosen_by]

    @functools.cached_property
    def kind(self) -> Kind:
        return next(kind for kind in self.possible_kinds() if kind.subject in self)(self)

    @property
    def name(self) -> str:
        return self.kind.name

    @property
    def shared_slug(self) -> str:
        """Its name as a file's name. Corpus files have it, as they say which target is theirs."""
        return _slug(self.kind.slug_parts)

    @functools.cached_property
    def slug(self) -> str:
        """The name of the target's own folders in `crashes/` and `.argvfuzz/`."""
        return _slug([self.shared_slug, *suffix_for(self.kind.origins, self.folder)])

    def is_same_target(self, stored: "Spec") -> bool:
        """Whether a stored spec names this target's code, with whatever options."""
        if (type(self.kind), self.shared_slug) != (type(stored.kind), stored.shared_slug):
            return False
        ours, theirs = ([it.path for it in spec.kind.origins] for spec in (self, stored))
        if len(ours) == len(theirs) and all(map(os.path.exists, (*ours, *theirs))):
            return [*map(os.path.realpath, ours)] == [*map(os.path.realpath, theirs)]
        return self.slug == stored.slug  # It may come from another machine.

    @property
    def corpus(self) -> str:
        """The project's corpus file for this target, which may not exist."""
        return os.path.join(self.folder, "corpus", f"{self.shared_slug}.corpus.yaml")

    def variables(self) -> dict[str, str]:
        """What the target gets beside the few variables that every target gets."""
        return passed(self[ENV])

    @functools.cached_property
    def secrets(self) -> Secrets:
        """Ask for them before the target starts: private files are watched from then on."""
        if not self.kind.foreign:
            return Secrets(self[ENV])
        from argvfuzz.execute import sandbox
        from argvfuzz.execute.privacy.files import private_files

        if sandbox.current():  # The process outside hides what this one says.
            return Secrets(self[ENV])
        subject = self[self.kind.subject]
        program = subject if isinstance(subject, str) and os.path.isabs(subject) else None
        folders = self._own_folders(program)
        # The words in a policy's or a parser's data files are just what has to be tried.
        is_program = SAMPLES in self.kind.settings
        offered = tuple(it for it in self[SAMPLES] if it not in folders) if is_program else folders
        return Secrets(self[ENV], private_files(folders, program, offered))

    def _own_folders(self, program: str | None) -> tuple[str, ...]:
        """The project's folder, and those outside it that have the target's code."""
        from argvfuzz.execute.sandbox.access import editable_projects

        beside = [os.path.dirname(program)] if program else []
        beside = [it for it in beside if os.path.basename(it) not in ("bin", "sbin")]
        importable = [
            *os.environ.get("PYTHONPATH", "").split(os.pathsep),
            *editable_projects(sys.path),
        ]
        theirs = [it for it in importable if it and not __file__.startswith(os.path.join(it, ""))]
        folders = [os.path.abspath(self.folder)]
        for path in map(os.path.abspath, (*self.path, *beside, *theirs)):
            if not any(os.path.commonpath((path, it)) == it for it in folders):
                folders.append(path)
        return tuple(folders)

    def as_json(self, project: str) -> dict[str, Any]:
        """The settings that differ from their defaults, with paths as seen from `project`."""
        values = self.moved(lambda path: _relative(path, project))._values
        return {key: list(it) if isinstance(it, tuple) else it for key, it in values.items()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any], project: str) -> "Spec":
        """The inverse of `as_json`. The caller adds the file's name to a UserError."""
        spec = cls(**{key: _checked(key, value) for key, value in data.items()})
        subjects = {kind.subject for kind in all_kinds()}
        wanted = dict.fromkeys(kind.subject for kind in spec.possible_kinds())
        given = [subject for subject in subjects if subject in spec]
        if len(given) != 1 or given[0] not in wanted:
            names = listed([subject.name for subject in wanted], "or")
            raise UserError(f"the target needs {'exactly one of ' * (len(wanted) > 1)}{names}.")
        return spec.moved(lambda path: os.path.abspath(os.path.join(project, path)))


def _slug(parts: list[str]) -> str:
    return re.sub(r"[^\w.-]+", "-", "-".join(parts))


def _checked(key: str, value: Any) -> Any:
    known = all_settings()
    if key not in known:
        raise UserError(f'the target has no setting "{key}".{did_you_mean(key, known)}')
    default = known[key].default
    if isinstance(default, tuple):
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            return tuple(value)
    elif isinstance(default, float):
        if type(value) in (int, float) and value > 0:
            return float(value)
    elif isinstance(value, type(default)):
        return value
    raise UserError(f"the target's {key} can't be {value!r}.")


def _relative(path: str, project: str) -> str:
    relative = os.path.relpath(path, project)
    return os.path.abspath(path) if relative.split(os.sep)[0] == os.pardir else relative
