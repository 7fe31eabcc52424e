"""What an export takes of the program that its target is compared with."""

import os
from pathlib import Path

from argvfuzz.errors import UserError
from argvfuzz.execute.executable import files
from argvfuzz.targets.against.naming import other_of
from argvfuzz.targets.settings import AGAINST
from argvfuzz.targets.spec import Spec


def exportable(spec: Spec) -> Spec:
    """With `--against` as a path that a bot can have. Raises UserError if there is none."""
    if AGAINST not in spec:
        return spec
    other, refusal = other_of(spec), f"{spec.name} can't be exported with {AGAINST.flag}"
    if other.tree:  # A bot has no history, so a revision goes as its files.
        return spec.replace(against=other.tree)
    file = other.spec[other.spec.kind.subject]
    in_project = Path(file).resolve().is_relative_to(Path(spec.folder).resolve())
    if other.spec.kind.executable and not files.is_shell_script(file):
        if not (in_project and spec.kind.executable):
            raise UserError(
                f"{refusal}: a bot can't build {other.name}. Both have to be executables in the"
                " current folder, which one --build-command makes."
            )
    elif other.spec.kind.python_code and os.path.basename(os.path.dirname(file)) == "bin":
        raise UserError(
            f"{refusal}: {other.name} needs the libraries of its own installation. Name a git"
            " revision, or a folder that pip install --target has made."
        )
    return spec.replace(against=file)
