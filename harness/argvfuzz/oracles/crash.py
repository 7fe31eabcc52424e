"""Which outcomes are failures."""

import re
import sys
from collections.abc import Sequence

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.python.watchdog import Overdue
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.identity import hung, raised


class Judge:
    def __init__(self, package: str, expect: Sequence[str], timeout: float) -> None:
        self._package = package
        self._expect = [name.replace(":", ".") for name in expect]
        self._timeout = timeout

    def __call__(self, given: Input, outcome: Outcome) -> list[Failure]:
        failure = self.failure(outcome.error, given.argv)
        return [failure] if failure else []

    def while_fuzzing(self, given: Input, outcome: Outcome) -> list[Failure]:
        return [] if _trips_argparse(given.argv) else self(given, outcome)

    def failure(self, error: BaseException | None, argv: list[str]) -> Failure | None:
        if error is None or self._is_expected(error):
            return None
        if isinstance(error, Overdue):
            return hung(error.stack, self._timeout, argv)
        return raised(error, argv, self._package)

    def _is_expected(self, error: BaseException) -> bool:
        if isinstance(error, BaseExceptionGroup) and all(map(self._is_expected, error.exceptions)):
            return True
        return any(_is_named(kind, name) for name in self._expect for kind in type(error).__mro__)


def _trips_argparse(argv: list[str]) -> bool:
    """Before Python 3.13, argparse turns the value `--` into a list, which fells any program."""
    attached = any(re.fullmatch(r"-.*=--|-\w+--", word) for word in argv)
    affected = sys.version_info < (3, 13) and "argparse" in sys.modules
    return affected and (attached or argv.count("--") > 1)


def _is_named(kind: type, name: str) -> bool:
    """A dotted name may be any that the class is imported by, as `json.JSONDecodeError`."""
    module, _, bare = name.rpartition(".")
    if f".{kind.__module__}.{kind.__qualname__}".endswith(f".{name}"):
        return True
    return getattr(sys.modules.get(module or "builtins"), bare, None) is kind
