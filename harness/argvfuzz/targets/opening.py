"""Opens a target in the current process, confining the process first if the code is not ours."""

import os
import sys
import tempfile
from collections.abc import Sequence
from typing import NoReturn

from argvfuzz.errors import UserError
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.spec import Kind, Spec


def open_target(
    spec: Spec, instruments: Instruments, scratch: str, writable: Sequence[str] = ()
) -> Target:
    """Afterwards a confined process can write to `scratch` and `writable` alone."""
    if spec.kind is Kind.GRAMMAR:
        sys.path[:0] = spec.path
    elif spec.sandbox:
        from argvfuzz.execute.sandbox import confine

        confine([scratch, *writable], programs=spec.policy_command is not None)
    try:
        return _construct(spec, instruments, scratch)
    except Exception as error:
        from toolgrammar import GrammarError

        if isinstance(error, GrammarError):
            raise UserError(str(error)) from error
        raise


def _construct(spec: Spec, instruments: Instruments, scratch: str) -> Target:
    if spec.kind is Kind.GRAMMAR:
        from argvfuzz import compiled

        if not compiled.active():
            instruments.trace_imports(lambda module, path: module in READING_MODULES)
        from argvfuzz.targets.kinds.grammar import GrammarTarget

        return GrammarTarget(spec, instruments)
    if spec.kind is Kind.PARSER:
        from argvfuzz.targets.kinds.parser import ParserTarget

        _make_importable(spec)
        _catch_hard_exits()
        return ParserTarget(spec, instruments)
    if spec.kind is Kind.POLICY:
        from argvfuzz.targets.kinds.policy import PolicyTarget

        _make_importable(spec)
        _catch_hard_exits()
        # HOME stays: version managers and the policy's own settings are found through it.
        os.environ["TMPDIR"] = os.environ["XDG_CACHE_HOME"] = tempfile.tempdir = scratch
        return PolicyTarget(spec, instruments)
    from argvfuzz.targets.kinds.program import ProgramTarget

    _make_importable(spec)
    return ProgramTarget(spec, instruments, scratch)


# The code under test when the target is a grammar. Loading one is not what is fuzzed.
READING_MODULES = tuple(
    f"toolgrammar.{name}"
    for name in ("effects", "patterns", "reader", "record", "scanner", "scopes", "slots")
)


def _make_importable(spec: Spec) -> None:
    sys.path[:0] = [*spec.path, spec.folder]


def _catch_hard_exits() -> None:
    """`os._exit` would end a worker without a trace. As `SystemExit`, it is a finding."""
    process, really_exit = os.getpid(), os._exit

    def exit_(status: int) -> NoReturn:
        if os.getpid() != process:
            really_exit(status)
        raise SystemExit(status)

    os._exit = exit_


def program_name(spec: Spec) -> str:
    """The first word of the target's command lines."""
    if spec.grammar is None:
        return spec.name
    import toolgrammar

    return toolgrammar.load(spec.grammar).program
