"""Plans from Python files."""

from __future__ import annotations

import os
import sys
import types
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from argvfuzz.errors import UserError, blaming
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
    with blaming_plan(path):
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    plan = getattr(module, "plan", None)
    if not isinstance(plan, Plan):
        found = "is not defined" if plan is None else f"is of type {type(plan).__name__}"
        raise UserError(f'{path}: "plan" {found}. The file needs a line like: plan = Plan(seed=1)')
    with blaming_plan(path):
        return plan.derive(grammar=grammar)


def blaming_plan(path: str) -> AbstractContextManager[None]:
    def describe(error: BaseException) -> str:
        said = error.msg if isinstance(error, SyntaxError) and error.filename == path else error
        return str(said) if type(error) is ValueError else f"{type(error).__name__}: {said}"

    return blaming(path, describe)
