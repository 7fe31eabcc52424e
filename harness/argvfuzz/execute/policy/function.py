"""A policy in Python: `--policy module:function`."""

import contextlib
import functools
import inspect
import os
import reprlib
import sys
from typing import Any

from argvfuzz.errors import UserError
from argvfuzz.execute.limits import MEMORY_LIMIT_MB, Limits
from argvfuzz.execute.policy.executor import (
    ANSWERS,
    HANG,
    Answer,
    BadAnswer,
    NoVerdict,
    Policy,
    Request,
)
from argvfuzz.execute.python.importing import import_attribute, is_traced, traced_files
from argvfuzz.execute.python.watchdog import Overdue, Watchdog
from argvfuzz.observe.audit import listen
from argvfuzz.observe.blocks import BlockMap
from argvfuzz.observe.identity import headline_of
from argvfuzz.observe.instruments import Instruments

_DATA = (".json", ".yaml", ".yml", ".toml", ".txt", ".ini", ".cfg", ".conf", ".rules", ".list")
_USAGE = (
    "--policy names a function that takes an argv, or with --shell a string, and returns True,"
    ' False, "allow", "ask" or "deny".'
)


@functools.lru_cache(1)
def _limits(seconds: float) -> Limits:
    return Limits(seconds, seconds, MEMORY_LIMIT_MB // 2)


class _OwnBlocks(BlockMap):
    """Those of the policy, without the fuzzer's modules, which are imported after it."""

    def __call__(self, module: str, path: str) -> bool:
        return is_traced(module, path, self._package) and super().__call__(module, path)


class FunctionPolicy(Policy):
    def __init__(self, name: str, instruments: Instruments) -> None:
        self._name = name
        self._earlier = set(sys.modules)
        self._blocks = _OwnBlocks(name.partition(":")[0].partition(".")[0])
        instruments.trace_imports(self._blocks)
        self._opened: list[str] = []  # While it is imported, and for its first line.
        self._is_starting = True
        if instruments.fuzzing:
            listen(["open"], self._on_open)
        function = import_attribute(name, Instruments())
        self._is_starting = False
        if not callable(function):
            raise UserError(f"{name} is not a function. {_USAGE}")
        try:
            inspect.signature(function).bind([])
        except TypeError as error:
            raise UserError(f"{name} can't be called with an argv: {error}. {_USAGE}") from None
        except ValueError:
            pass  # A compiled function may have no signature.
        self._function = function
        self._watchdog = Watchdog()
        self._fuzzing = instruments.fuzzing

    def start(self, plain: Request, seconds: float) -> None:
        self._is_starting = True
        with contextlib.suppress(NoVerdict):  # The first line may have rules to load.
            self.answer(plain, seconds)
        self._is_starting = False

    def _on_open(self, event: str, arguments: tuple[Any, ...]) -> None:
        path = arguments[0]
        if self._is_starting and isinstance(path, str | os.PathLike):
            is_rules = str(path).endswith(_DATA) and ".grammar." not in str(path)
            self._opened += [str(path)] if is_rules else []

    def files(self) -> list[str]:
        return [*self._opened, *traced_files(self._name, self._earlier)]

    def begin_input(self) -> None:
        self._blocks.clear()

    def fresh_blocks(self) -> int:
        return self._blocks.fresh() if self._fuzzing else 0

    def answer(self, request: Request, seconds: float) -> Answer:
        try:
            with self._watchdog.watching(_limits(seconds)):
                answer: object = self._function(request[:])
        except Overdue as overdue:
            message = f"Still running after {seconds:.3g} seconds"
            raise NoVerdict(HANG, message, error=overdue, seconds=seconds) from None
        except (Exception, SystemExit) as error:
            raise NoVerdict("exception", headline_of(error), error=error) from None
        if not isinstance(answer, bool | str) or answer not in ANSWERS:
            message = (
                f"the policy returned {reprlib.repr(answer)}, which is neither True nor False,"
                ' nor "allow", "ask" or "deny"'
            )
            raise BadAnswer(type(answer).__name__, message)
        return ANSWERS[answer]
