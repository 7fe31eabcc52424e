"""Opens a target in the current process, confining the process first if the code is not ours."""

import importlib
import os
import sys
from collections.abc import Sequence

from argvfuzz import compiled
from argvfuzz.errors import UserError
from argvfuzz.execute.executor import Observed
from argvfuzz.execute.sandbox import Rules, confine, unsupervised
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.kind import Kind
from argvfuzz.targets.promises import checks_hash_seeds
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.settings import AGAINST, ALLOW_READ
from argvfuzz.targets.spec import Spec

_PARTS = ("targets.pipeline", "oracles.endless", "oracles.promises.promises")
_PYTHON_PARTS = ("execute.python.program", "oracles.crash")
_SEARCHING_PARTS = ("oracles.form", "mutation.mutators")


def open_target(
    spec: Spec,
    instruments: Instruments,
    scratch: str,
    writable: Sequence[str] = (),
    readable: Sequence[str] = (),
) -> Target:
    """Afterwards a confined process can write to `scratch` and `writable` alone."""
    if AGAINST not in spec:
        if (
            instruments.fuzzing
            and instruments.searching
            and spec.sandbox
            and checks_hash_seeds(spec)
        ):
            from argvfuzz.targets.reseeded import Reseeded

            instruments.reseeded = Reseeded(spec, scratch)
        return _open_one(spec, instruments, scratch, writable, readable)
    from argvfuzz.targets.against.opening import open_compared

    def open_ours(theirs: Sequence[str]) -> Target:
        return _open_one(spec, instruments, scratch, writable, [*readable, *theirs])

    return open_compared(spec, instruments, scratch, open_ours)


def _open_one(
    spec: Spec,
    instruments: Instruments,
    scratch: str,
    writable: Sequence[str],
    readable: Sequence[str],
) -> Target:
    kind = spec.kind
    if kind.foreign:
        import_parts(kind, instruments.searching)
    if kind.foreign and spec.sandbox:
        box = confine(rules_for(spec, scratch, writable, readable))
        if not box.supervised:
            acts = "change modes and times" + " or start programs" * (not kind.starts_programs)
            instruments.remark(f"The target can't {acts} here: {unsupervised()}.")
    sys.path[:0] = [*spec.path, spec.folder] if kind.foreign else spec.path
    try:
        return kind.open(instruments, scratch)
    except Exception as error:
        from toolgrammar import GrammarError

        if isinstance(error, GrammarError):
            raise UserError(str(error)) from error
        raise


def import_parts(kind: Kind, searching: bool) -> None:
    """Before the user's folders are on the path, where a `csv.py` would shadow what these need."""
    for name in (*_PARTS, *_PYTHON_PARTS * bool(kind.python_code), *_SEARCHING_PARTS * searching):
        importlib.import_module(f"argvfuzz.{name}")
    if searching:
        from argvfuzz.search.stage import stages_for

        stages_for(Observed.NOTHING)


def rules_for(
    spec: Spec, scratch: str, writable: Sequence[str] = (), readable: Sequence[str] = ()
) -> Rules:
    """The target may read the project folder, its code, and where its settings point."""
    kind = spec.kind
    code = [*readable, *kind.code, *kind.case_files, os.environ.get(compiled.VARIABLE, spec.folder)]

    def add(path: str) -> str:
        # A grammar needs the grammars beside it, and a script its modules.
        beside = path == spec[kind.subject] and os.path.isfile(path)
        code.append(os.path.dirname(path) if beside else path)
        return path

    spec.moved(add)
    paths = tuple(writable), tuple(code), spec[ALLOW_READ]
    return Rules(scratch, *paths, kind.starts_programs, kind.notes_reads)
