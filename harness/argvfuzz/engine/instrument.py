"""Bytecode coverage for the modules that a target imports."""

from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import CodeType

from atheris.instrument_bytecode import patch_code


def trace_imports(wanted: Callable[[str, str], bool]) -> None:
    """From now on, give coverage to each imported module whose name and path are wanted."""
    plain = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        code = plain(loader, name)
        if code is None or not wanted(name, loader.path):
            return code
        try:
            traced: CodeType = patch_code(code, trace_dataflow=True)
        except Exception:  # Atheris fails in many ways on unusual bytecode.
            return code
        return traced

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
