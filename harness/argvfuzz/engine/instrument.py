"""Coverage for the modules that a target imports."""

import ctypes
import mmap
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import CodeType

import atheris

from argvfuzz.observe.blocks import BlockMap

_PC_ENTRY_SIZE = 16
_shared: list[object] = []  # Memory that libFuzzer points into.


def trace_imports(wanted: Callable[[str, str], bool]) -> None:
    """From now on, give coverage to each imported module whose name and path are wanted.

    A `BlockMap` brings probes of its own. Any other module gets those of Atheris, which cost more
    and also tell libFuzzer how often a block ran and what was compared.
    """
    plain = SourceFileLoader.get_code
    traced: dict[str, CodeType | None] = {}
    if isinstance(wanted, BlockMap):
        wanted.share = lambda: share(wanted.counters)

    def probed(loader: SourceFileLoader, name: str) -> CodeType | None:
        if isinstance(wanted, BlockMap):
            return wanted.compile(loader.get_data(loader.path), loader.path)
        code: CodeType = atheris.patch_code(plain(loader, name), trace_dataflow=True)
        return code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        if loader.path not in traced:
            try:
                traced[loader.path] = probed(loader, name) if wanted(name, loader.path) else None
            except Exception:  # The plain import either works or raises the error that users know.
                traced[loader.path] = None
        return traced[loader.path] or plain(loader, name)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


def share(counters: mmap.mmap | memoryview) -> bool:
    """Make libFuzzer read these counters after each input, if it has started; and say so."""
    # Loading libFuzzer before Atheris does would hide the custom mutator from it.
    core = sys.modules.get("atheris.core_with_libfuzzer")
    libfuzzer = ctypes.CDLL(core.__file__ if core else None)
    if not hasattr(libfuzzer, "LLVMFuzzerRunDriver"):
        return False
    places = mmap.mmap(-1, len(counters) * _PC_ENTRY_SIZE)
    for register, memory in (("8bit_counters", counters), ("pcs", places)):
        view = (ctypes.c_char * len(memory)).from_buffer(memory)
        libfuzzer[f"__sanitizer_cov_{register}_init"](view, ctypes.byref(view, len(memory)))
        _shared.append(view)
    return True
