"""The `[tool.argvfuzz]` table of a project's pyproject.toml."""

import os
import re
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from argvfuzz.checkout.shell import read_example, read_examples
from argvfuzz.errors import UserError, did_you_mean
from argvfuzz.execute.samples import load_samples, sample_named
from argvfuzz.inputs.quoting import listed
from argvfuzz.targets.against.naming import pinned
from argvfuzz.targets.promises import CHECK, IGNORABLE, IGNORE
from argvfuzz.targets.settings import AGAINST, COMMON, ENV, EXAMPLE, NO_PROJECT, ONLY, SAMPLES, SKIP

if TYPE_CHECKING:
    from argvfuzz.targets.spec import Spec

_EVERY_TARGET = "*"
_PATHS = ("samples", "allow-read", "junit", "sarif")  # These start from the file's folder.


def _exception(name: str) -> str | None:
    named = name.replace(".", "_").replace(":", "_").isidentifier()
    return None if named else 'names no exception. Write it as in ["ValueError", "tool.BadConfig"]'


def _line(text: str) -> str | None:
    try:
        read_example(text)
    except ValueError as error:
        return f"has {error}. An example can have quotes, < FILE, NAME=value and && only"
    return None


def _command(text: str) -> str | None:
    return "is a flag, and not a subcommand" if text.startswith("-") else _text(text)


def _text(text: str) -> str | None:
    return None if text.strip() else "is empty"


def _variable(text: str) -> str | None:
    return None if re.match(r"[^\s=$]+(=|\Z)", text) else "is neither NAME nor NAME=VALUE"


def _function(text: str) -> str | None:
    return None if re.fullmatch(r"[\w.]+:[\w.]+", text) else "is not of the form module:function"


def _promise(text: str) -> str | None:
    return None if text in IGNORABLE else f"is none of {listed(IGNORABLE)}"


def _path(text: str) -> str | None:
    return None if os.path.exists(text) else "does not exist"


# Each key, with what says why a value of it is wrong.
_KEYS: dict[str, Callable[[str], str | None]] = {
    "expect": _exception,
    "samples": _path,
    "example": _line,
    "no-project": _text,
    "against": _text,
    "only": _command,
    "skip": _text,
    "check": _function,
    "ignore": _promise,
    "env": _variable,
    "allow-read": _path,
    "junit": _text,
    "sarif": _text,
}


def with_project_settings(spec: "Spec") -> "Spec":
    """The project's values come before those that were given, but `--only` replaces them."""
    for setting in (ONLY, SKIP, ENV, CHECK, IGNORE):
        _check(setting.name, spec[setting], setting.flag)
    project = project_settings(spec.folder, spec.name)
    changes = {
        setting.name: tuple(dict.fromkeys((*project[key], *spec[setting])))
        for setting in (*spec.kind.settings, *COMMON)
        if (key := setting.name.replace("_", "-")) in project
        if isinstance(setting.default, tuple) and (setting is not ONLY or ONLY not in spec)
    }
    spec = spec.replace(**changes)
    if NO_PROJECT in spec.kind.settings and project.get("no-project", ())[-1:] == (str(True),):
        spec = spec.replace(no_project=True)
    if AGAINST in spec.kind.settings and AGAINST not in spec and project.get("against"):
        file = _nearest_file(spec.folder) or Path()
        where = f"{file}: tool.argvfuzz.against"
        spec = spec.replace(against=pinned(project["against"][-1], str(file.parent), where))
    return _with_piped_files(spec)


def _with_piped_files(spec: "Spec") -> "Spec":
    """The file after an example's `<` is a sample, as the user has offered it."""
    files, _ = load_samples(spec[SAMPLES]).with_built_in()
    for name in _piped_files(spec) if SAMPLES in spec.kind.settings else ():
        path = os.path.abspath(os.path.join(spec.folder, name))
        if sample_named(name, files) is None and os.path.isfile(path):
            spec = spec.replace(samples=(*spec[SAMPLES], path))
            files |= load_samples([path]).files
    return spec


def check_examples(spec: "Spec") -> None:
    """For a target that the user has just named. The examples of a stored one don't matter."""
    _check(EXAMPLE.name, spec[EXAMPLE], EXAMPLE.flag)
    for name in _piped_files(spec):
        if SAMPLES not in spec.kind.settings:
            raise UserError(f"--example has < {name}, but {spec.kind.description} gets no stdin.")
        if sample_named(name, load_samples(spec[SAMPLES]).with_built_in()[0]) is None:
            raise UserError(f"--example has < {name}, which is neither a file nor a sample.")


def _piped_files(spec: "Spec") -> list[str]:
    return [last.stdin for *_, last in read_examples(spec[EXAMPLE]) if last.stdin is not None]


def project_settings(folder: str, target: str) -> dict[str, tuple[str, ...]]:
    """What the pyproject.toml nearest to `folder` says of the target, by its keys."""
    if (file := _nearest_file(folder)) is None:
        return {}
    found = {}
    for key, value in _table(file).items():
        targets = value if isinstance(value, dict) else {_EVERY_TARGET: value}
        values = {name: _values(file, key, each) for name, each in targets.items()}
        found[key] = (*values.get(_EVERY_TARGET, ()), *values.get(target, ()))
        # Another target's files need not be there.
        checked = found[key] if key in _PATHS else [it for each in values.values() for it in each]
        _check(key, checked, f"{file}: tool.argvfuzz.{key}")
    return found


def _nearest_file(folder: str) -> Path | None:
    start = Path(folder).absolute()
    files = (parent / "pyproject.toml" for parent in (start, *start.parents))
    return next((file for file in files if file.is_file()), None)


def _table(file: Path) -> dict[str, object]:
    try:
        tools = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("tool", {})
    except (OSError, ValueError) as error:
        raise UserError(f"{file}: can't be read: {error}.") from error
    table = tools.get("argvfuzz", {}) if isinstance(tools, dict) else {}
    if not isinstance(table, dict):
        raise UserError(f"{file}: tool.argvfuzz must be a table.")
    for key in table.keys() - _KEYS.keys():
        raise UserError(
            f'{file}: [tool.argvfuzz] has no setting "{key}".{did_you_mean(key, _KEYS)}'
        )
    return table


def _values(file: Path, key: str, value: object) -> list[str]:
    if key == "no-project":
        if not isinstance(value, bool):
            raise UserError(f"{file}: tool.argvfuzz.{key} is {value!r}, and not true or false.")
        return [str(value)]
    texts: list[Any] = value if isinstance(value, list) else [value]
    for text in texts:
        if not isinstance(text, str) or "\0" in text:
            problem = _exception("") if key == "expect" else "is not a text in quotes"
            raise UserError(f"{file}: tool.argvfuzz.{key} has {text!r}, which {problem}.")
    if key in _PATHS:
        return [os.path.abspath(file.parent / os.path.expanduser(text)) for text in texts]
    return texts


def _check(key: str, values: Iterable[str], place: str) -> None:
    for value in values:
        if problem := _KEYS[key](value):
            raise UserError(f"{place} has {value!r}, which {problem}.")
