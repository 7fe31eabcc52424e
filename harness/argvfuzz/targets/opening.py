"""Opens a target in the current process, confining the process first if the code is not ours."""

import sys
from collections.abc import Sequence

from argvfuzz.errors import UserError
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.spec import Spec


def open_target(
    spec: Spec, instruments: Instruments, scratch: str, writable: Sequence[str] = ()
) -> Target:
    """Afterwards a confined process can write to `scratch` and `writable` alone."""
    kind = spec.kind
    if kind.foreign and spec.sandbox:
        from argvfuzz.execute.sandbox import confine

        confine([scratch, *writable], programs=kind.starts_programs)
    sys.path[:0] = [*spec.path, spec.folder] if kind.foreign else spec.path
    try:
        return kind.open(instruments, scratch)
    except Exception as error:
        from toolgrammar import GrammarError

        if isinstance(error, GrammarError):
            raise UserError(str(error)) from error
        raise
