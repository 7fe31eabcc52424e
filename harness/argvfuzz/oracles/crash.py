"""Which outcomes of a Python program are failures."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from types import FrameType
from typing import Any

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.python.entry import Tracer
from argvfuzz.execute.python.watchdog import Overdue
from argvfuzz.execute.timeouts import Timeouts
from argvfuzz.inputs.input import Input
from argvfuzz.observe.catch_all import uncaught
from argvfuzz.observe.failure import EXCEPTION, Failure, Identity
from argvfuzz.observe.identity import ended, exceeded, hung, raised
from argvfuzz.oracles.oracle import RunInput

_TRACING_SLOWDOWN = 4
_MOST_SEEN = 2000
_MOST_FLAGS = 8
_FOR_DEBUGGING = re.compile(r"(?i)trace|raise|debug|verbos|pdb|exception|^-+(tb|v+|d)$")
_LIKE_AN_ACCIDENT = re.compile(
    r"Traceback \(most|\b(Type|Index|Key|Attribute|ZeroDivision|Name|Assertion)Error\b| by zero"
    r"|index out of range|NoneType|has no attribute|object is not|unsupported operand|to unpack"
)


class _Watch:
    """A tracer that sees every exception, and argparse's loss of a value."""

    def __init__(self) -> None:
        self.errors: dict[int, BaseException] = {}
        self.lost_value = False

    def __call__(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "call":
            frame.f_trace_lines = False
        elif event == "exception" and not isinstance(argument[1], StopIteration):
            self.errors[id(argument[1])] = argument[1]
            if len(self.errors) > _MOST_SEEN:
                del self.errors[next(iter(self.errors))]
        elif event == "return" and frame.f_code.co_name == "_get_values" and type(argument) is list:
            # Before Python 3.13, argparse drops the value `--`, which fells any program.
            action, words = frame.f_locals.get("action"), frame.f_locals.get("arg_strings", ())
            count = getattr(action, "nargs", 0)
            single = count in (None, "+") or (count == "?" and getattr(action, "option_strings", 0))
            self.lost_value |= len(words) < (count if isinstance(count, int) else bool(single))
        return self


class Judge:
    def __init__(
        self,
        package: str,
        expect: Sequence[str],
        timeouts: Timeouts,
        watch: Callable[[Input, Limits, Tracer], Outcome],
    ) -> None:
        """`watch` runs an input again, under a tracer."""
        self._package = package
        self._expect = [name.replace(":", ".") for name in expect]
        self._timeouts = timeouts
        self._watch = watch
        self._harmless: set[tuple[str, int]] = set()  # Messages that only look like an accident.
        self._unasked: set[Identity] = set()  # Failures that no flag asks for.
        self._asked_by: dict[Identity, set[str]] = {}

    def __call__(self, given: Input, outcome: Outcome, run: RunInput) -> list[Failure]:
        if outcome.limit is not None:
            return [exceeded(outcome.limit, outcome.stack, given.argv)]
        if outcome.signal is not None:
            return [replace(ended(-outcome.signal, outcome.stack), argv=tuple(given.argv))]
        first = outcome.error or self._told_later(given, outcome)
        errors = [it for it in (first, *outcome.later_errors) if it and not self._is_expected(it)]
        failures = [self._failure(error, given.argv) for error in errors]
        return [it for it in failures if it.check != EXCEPTION or not self._is_asked(given, it)]

    def while_fuzzing(self, given: Input, outcome: Outcome, run: RunInput) -> list[Failure]:
        failures = self(given, outcome, run)
        suspect = failures and any(word.endswith("--") for word in given.argv)
        return [] if suspect and self._watched(given)[1].lost_value else failures

    def _failure(self, error: BaseException, argv: list[str]) -> Failure:
        if isinstance(error, Overdue):
            return hung(error.stack, self._timeouts.full_limits.seconds, argv)
        return raised(error, argv, self._package)

    def _is_expected(self, error: BaseException) -> bool:
        if isinstance(error, BaseExceptionGroup) and all(map(self._is_expected, error.exceptions)):
            return True
        return any(_is_named(kind, name) for name in self._expect for kind in type(error).__mro__)

    def _watched(self, given: Input) -> tuple[Outcome, _Watch]:
        watch = _Watch()
        return self._watch(given, self._timeouts.limits(_TRACING_SLOWDOWN), watch), watch

    def _told_later(self, given: Input, outcome: Outcome) -> BaseException | None:
        """An error that a catch-all has kept, and that ends the program after the handler."""
        if not outcome.status or outcome.refusals:
            return None
        said = (outcome.err or outcome.out)[-2000:]
        found = _LIKE_AN_ACCIDENT.search(said)
        if found is None or (found[0], outcome.coverage) in self._harmless:
            return None
        last = said.rstrip().rpartition("\n")[2]
        seen = reversed(self._watched(given)[1].errors.values())
        error = uncaught((it for it in seen if str(it) and str(it) in last), said, self._package)
        if error is None and outcome.coverage:
            self._harmless.add((found[0], outcome.coverage))
        return error

    def _is_asked(self, given: Input, failure: Failure) -> bool:
        """Whether the program handles this very error, unless the line asks for its traceback."""
        identity = failure.identity
        if identity in self._unasked:
            return False
        if not self._asked_by.get(identity, set()).isdisjoint([*given.argv, *given.env]):
            return True
        for words, plainer in _without_a_flag(given):
            outcome, watch = self._watched(plainer)
            named = any(map(_FOR_DEBUGGING.search, words))
            # Without any other flag, the error has to end the program all the same.
            if outcome.error is None and (named or outcome.status):
                errors = [it for it in watch.errors.values() if it.__traceback__]
                errors = [it for it in errors if type(it).__name__ == failure.exception]
                if any(self._failure(error, []).identity == identity for error in errors):
                    self._asked_by.setdefault(identity, set()).add(words[0])
                    return True
        self._unasked.add(identity)
        return False


def _without_a_flag(given: Input) -> Iterator[tuple[list[str], Input]]:
    """Plainer inputs, each after the words that it lacks. The likeliest come first."""
    argv = given.argv
    flags = [word for word in dict.fromkeys(argv) if re.match(r"--?\w", word)]
    if named := [word for word in (*flags, *given.env) if _FOR_DEBUGGING.search(word)]:
        env = {name: value for name, value in given.env.items() if name not in named}
        yield named, given.replace(argv=[word for word in argv if word not in named], env=env)
    for flag in flags[:_MOST_FLAGS]:
        at = argv.index(flag)
        if [flag] != named:
            yield [flag], given.replace(argv=[word for word in argv if word != flag])
        pair = argv[at : at + 2]
        if len(pair) == 2 and pair[1] not in flags and _FOR_DEBUGGING.search(" ".join(pair)):
            yield pair[::-1], given.replace(argv=argv[:at] + argv[at + 2 :])
        for letter in flag[1:] if re.fullmatch(r"-[A-Za-z]{2,4}", flag) else "":
            if rest := flag[1:].replace(letter, ""):
                plainer = [*argv[:at], f"-{rest}", *argv[at + 1 :]]
                yield [flag, f"-{letter}"], given.replace(argv=plainer)


def _is_named(kind: type, name: str) -> bool:
    """A dotted name may be any that the class is imported by, as `json.JSONDecodeError`."""
    module, _, bare = name.rpartition(".")
    if f".{kind.__module__}.{kind.__qualname__}".endswith(f".{name}"):
        return True
    return getattr(sys.modules.get(module or "builtins"), bare, None) is kind
