"""Tries a saved input again."""

from argvfuzz.observe.failure import Failure
from argvfuzz.store.findings import Record, SavedInput
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker
from argvfuzz.triage.confirming import failures_again


def still_fails(saved: SavedInput) -> list[Failure]:
    """The input's failures in a fresh process. The recorded one, if it is there, comes first."""
    assert saved.spec is not None
    with Checker(saved.spec, _environment(saved.spec, saved.record)) as checker:
        if saved.record is None:
            return checker.failures(saved.input)
        return failures_again(saved.input, saved.record.failure, checker)


def _environment(spec: Spec, record: Record | None) -> dict[str, str]:
    """That of the build that showed the failure. Plain Python needs no Atheris."""
    if record is None or record.build == "python":
        return {}
    from argvfuzz.engine.builds import choose

    return choose(spec, "native", record.build == "asan", lambda notice: None).environment()
