"""Puts a context around functions, also of modules that are yet to be imported."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from types import ModuleType
from typing import Any

_COROUTINE = 0x80  # A flag of a code object.


def wrapped(function: Any, around: Callable[..., AbstractContextManager[Any]]) -> Any:
    """`around` gets the function's arguments. The wrapper leaves no frame in a traceback."""

    @functools.wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        try:
            with around(*args, **keywords):
                return function(*args, **keywords)
        except BaseException as error:
            error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
            raise

    @functools.wraps(function)
    async def coroutine(*args: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        try:
            with around(*args, **keywords):
                return await function(*args, **keywords)
        except BaseException as error:
            error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
            raise

    return coroutine if function.__code__.co_flags & _COROUTINE else call


class AfterImport:
    """A finder that finds nothing itself, and shows `patch` each wanted module once it has run."""

    def __init__(self, wanted: Callable[[str], bool], patch: Callable[[ModuleType], None]) -> None:
        self._wanted, self._patch = wanted, patch

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if not self._wanted(name):
            return None
        others = (it for it in sys.meta_path if it is not self and hasattr(it, "find_spec"))
        spec = next(filter(None, (it.find_spec(name, path, target) for it in others)), None)
        if spec is not None and hasattr(spec.loader, "exec_module"):
            spec.loader = _Patching(spec.loader, self._patch)  # type: ignore[assignment]
        return spec


class _Patching:
    """Stands in for a loader until the module runs."""

    def __init__(self, loader: Any, patch: Callable[[ModuleType], None]) -> None:
        self._loader, self._patch = loader, patch

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        __tracebackhide__ = True
        module.__loader__ = module.__spec__.loader = self._loader
        try:
            self._loader.exec_module(module)
        except BaseException as error:
            error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
            raise
        self._patch(module)
