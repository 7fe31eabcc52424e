"""From the value of `--against` to the other program's spec."""

import os
import re
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from argvfuzz.errors import UserError
from argvfuzz.execute.python.interpreters import interpreter_of, is_python_script
from argvfuzz.execute.revisions import commit_of, repository_of, unpacked
from argvfuzz.targets.settings import AGAINST, EXAMPLE, ONLY, SKIP

if TYPE_CHECKING:
    from argvfuzz.targets.spec import Spec

_SUBJECTS = ("program", "program_file", "module", "executable")
_DEEPEST_ROOT = 4
_NO_ROOTS = {"build", "docs", "examples", "test", "tests"}


class Other(NamedTuple):
    spec: "Spec"
    name: str
    tree: str = ""  # The folder that its code has to come from, if it is another version.
    repository: str = ""  # If it is a revision.


def pinned(value: str, folder: str, where: str = AGAINST.flag) -> str:
    """An absolute path, or else a commit: a branch moves on, and a finding has to replay."""
    path = os.path.join(folder, os.path.expanduser(value))
    if os.path.exists(path):
        return os.path.abspath(path)
    if commit := commit_of(value, folder):
        return commit
    hint = (
        f" For the program of that name, write {found}." if (found := shutil.which(value)) else ""
    )
    if repository_of(folder) is None:
        raise UserError(
            f'{where}: "{value}" is no file or folder, and no git revision either,'
            f" as {os.path.abspath(folder)} is in no repository.{hint}"
        )
    hint = hint or " In a shallow clone, fetch it first."
    raise UserError(f'{where}: "{value}" is no file, folder or git revision.{hint}')


def check_kind(spec: "Spec") -> None:
    if AGAINST not in spec:
        return
    if AGAINST not in spec.kind.settings:
        raise UserError(
            f"{AGAINST.flag} compares Python programs and executables,"
            f" and can't do so for {spec.kind.description}."
        )
    if not AGAINST.is_path(spec[AGAINST]) and not spec.kind.python_code:
        raise UserError(
            f"{AGAINST.flag} takes a git revision only for a Python program."
            f" Build that revision of {spec.name}, and name the executable."
        )


def other_of(spec: "Spec") -> Other:
    check_kind(spec)
    value = spec[AGAINST]
    plain = spec.replace(**{it.name: it.default for it in (AGAINST, EXAMPLE, ONLY, SKIP)})
    if not AGAINST.is_path(value):
        if (repository := repository_of(spec.folder)) is None:
            raise UserError(f"{AGAINST.flag} {value[:12]}: {spec.folder} is in no git repository.")
        tree, name = unpacked(value, repository), value[:12]
        return Other(_in_tree(plain, tree, repository, name), name, tree, repository)
    inside = value.startswith(os.path.join(spec.folder, ""))
    name = os.path.relpath(value, spec.folder) if inside else value
    if not os.path.isdir(value):
        return Other(_of_file(plain, value), name)
    is_environment = os.path.exists(os.path.join(value, "pyvenv.cfg"))
    if is_environment or not spec.kind.python_code:
        files = (os.path.join(value, inner, spec.name) for inner in ("", "bin"))
        if (file := next(filter(os.path.isfile, files), None)) is None:
            raise UserError(f"{AGAINST.flag}: {name} has no {spec.name}. Name the other program.")
        return Other(_of_file(plain, file), name)
    project = repository_of(spec.folder) if os.path.exists(f"{value}/.git") else None
    return Other(_in_tree(plain, value, project or spec.folder, name), name, value)


def _of_file(spec: "Spec", file: str) -> "Spec":
    if not os.path.isfile(file):
        raise UserError(f"{AGAINST.flag}: there is no file {file}.")
    bare, beside = spec.replace(**dict.fromkeys(_SUBJECTS)), os.path.dirname(file)
    interpreter = interpreter_of(file) if is_python_script(file) else None
    if is_python_script(file) and not (interpreter and interpreter.is_foreign):
        if os.path.basename(beside) != "bin":
            return bare.replace(program_file=file)
        # An installed script must find its own libraries, and not the project's code.
        target = os.path.dirname(beside)
        path = (target,) if any(Path(target).glob("*.dist-info")) else ()
        return bare.replace(program_file=file, path=path, folder=beside)
    if not os.access(file, os.X_OK):
        raise UserError(
            f"{AGAINST.flag}: {file} is not executable. If it is a program: chmod +x it."
        )
    if not spec.sandbox:
        raise UserError(f"{file} would act on random words, so it runs only in the sandbox.")
    return bare.replace(executable=file)


def _in_tree(spec: "Spec", tree: str, project: str, name: str) -> "Spec":
    """The same target in another copy of the project. What that lacks comes from today's path."""

    def counterpart(path: str) -> str:
        inner = os.path.relpath(os.path.realpath(path), os.path.realpath(project))
        return "" if inner.startswith(os.pardir) else os.path.normpath(os.path.join(tree, inner))

    code = spec.kind.python_code or ""
    mirrored = [it for it in map(counterpart, (*spec.path, spec.folder, *sys.path)) if it]
    roots = [it for it in mirrored if os.path.isdir(it)]
    if spec.kind.subject.name == "program_file":
        files = (counterpart(code), *(os.path.join(tree, it, spec.name) for it in ("", "bin")))
        if file := next(filter(os.path.isfile, files), None):
            path = dict.fromkeys((*roots, tree, *spec.path))
            return spec.replace(program_file=file, path=tuple(path))
    package = _package_of(spec, code)
    if (root := _root_of(package, [*roots, tree], tree)) is None:
        if not os.path.isfile(os.path.join(tree, "bin", spec.name)):
            raise UserError(f"{AGAINST.flag}: {name} has no {package or spec.name} to import.")
        root = tree
    return spec.replace(path=tuple(dict.fromkeys((root, *roots, *spec.path))))


def _package_of(spec: "Spec", code: str) -> str:
    if ":" in code and not os.path.isfile(code):
        return re.split(r"[.:]", code)[0]
    from importlib.metadata import distributions

    for distribution in distributions(path=[*spec.path, spec.folder, *sys.path]):
        for entry in distribution.entry_points.select(group="console_scripts", name=code):
            return entry.module.partition(".")[0]
    script = code if os.path.isfile(code) else shutil.which(code)
    text = Path(script).read_text(errors="replace") if script else ""
    imported = re.findall(r"(?m)^from (\w+)", text)
    return next((it for it in imported if it not in sys.stdlib_module_names), "")


def _root_of(package: str, likely: list[str], tree: str) -> str | None:
    """The folder from which a package is imported. It may have moved since, as into `src`."""
    forms = (f"{package}/__init__.py", f"{package}.py", f"{package}/") if package else ()
    for form in forms:
        for root in likely:
            if os.path.exists(os.path.join(root, form)):
                return root
        for depth in range(1, _DEEPEST_ROOT):
            for found in sorted(Path(tree).glob("[!.]*/" * depth + form)):
                inner = found.relative_to(tree).parts[:depth]
                if _NO_ROOTS.isdisjoint(inner) and not Path(tree, *inner, "__init__.py").exists():
                    return os.path.join(tree, *inner)
    return None
