"""Plans from Python files."""

from __future__ import annotations

import os
import sys
import traceback
import types
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from argvfuzz.errors import UserError
from argvfuzz.mutation.plan import Plan

if TYPE_CHECKING:
    from toolgrammar import Grammar


def load_plan(path: str, grammar: Grammar | None = None) -> Plan:
    """Runs the file, and returns its `plan`, whose argv scopes then go by `grammar` if given."""
    try:
        source = Path(path).read_bytes()
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None
    module = types.ModuleType("__plan__")
    module.__file__ = path
    sys.modules[module.__name__] = module  # Dataclasses look their module up.
    # As for a script, the modules beside the file can be imported, but they shadow nothing.
    if (folder := os.path.dirname(os.path.abspath(path))) not in sys.path:
        sys.path.append(folder)
    with blaming(path):
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    plan = getattr(module, "plan", None)
    if not isinstance(plan, Plan):
        found = "is not defined" if plan is None else f"is of type {type(plan).__name__}"
        raise UserError(f'{path}: "plan" {found}. The file needs a line like: plan = Plan(seed=1)')
    with blaming(path):
        return plan.derive(grammar=grammar)


@contextmanager
def blaming(path: str) -> Iterator[None]:
    """Turns what a plan's code raises into a UserError that names its line in the file."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.walk_tb(error.__traceback__)
        lines: list[int | None] = [n for frame, n in frames if frame.f_code.co_filename == path]
        cause = str(error)
        if isinstance(error, SyntaxError) and error.filename == path:
            lines, cause = [error.lineno], error.msg
        if type(error) is not ValueError:
            cause = f"{type(error).__name__}: {cause}"
        place = f"{path}:{lines[-1]}" if lines and lines[-1] else path
        raise UserError(f"{place}: {cause}") from None
