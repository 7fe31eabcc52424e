"""Tries a saved input again."""

from argvfuzz.observe.failure import Failure
from argvfuzz.observe.identity import is_same
from argvfuzz.store.findings import Record, SavedInput
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker


def still_fails(saved: SavedInput) -> list[Failure]:
    """The input's failures in a fresh process. The recorded one, if it is there, comes first."""
    assert saved.spec is not None
    with Checker(saved.spec, _environment(saved.spec, saved.record)) as checker:
        failures = checker.failures(saved.input)
    record = saved.record
    return sorted(failures, key=lambda failure: not (record and is_same(record.failure, failure)))


def _environment(spec: Spec, record: Record | None) -> dict[str, str]:
    """That of the build that showed the failure. Plain Python needs no Atheris."""
    if record is None or record.build == "python":
        return {}
    from argvfuzz.engine.builds import choose

    return choose(spec, "native", record.build == "asan", lambda notice: None).environment()
