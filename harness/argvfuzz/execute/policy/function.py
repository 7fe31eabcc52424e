"""A policy in Python: `--policy module:function`."""

import inspect
import reprlib
import sys

from argvfuzz.errors import UserError
from argvfuzz.execute.limits import MEMORY_LIMIT_MB, Limits
from argvfuzz.execute.policy.asking import BAD_ANSWER, NoVerdict
from argvfuzz.execute.python.blame import causes
from argvfuzz.execute.python.importing import import_attribute
from argvfuzz.execute.python.watchdog import Overdue, Watchdog
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.identity import hung, raised
from argvfuzz.observe.instruments import Instruments

_USAGE = "--policy names a function that takes an argv and returns True to allow it, else False."


class FunctionPolicy:
    def __init__(self, name: str, instruments: Instruments, confined: bool) -> None:
        self._name = name
        function = import_attribute(name, instruments)
        if not callable(function):
            raise UserError(f"{name} is not a function. {_USAGE}")
        try:
            inspect.signature(function).bind([])
        except TypeError as error:
            raise UserError(f"{name} can't be called with an argv: {error}. {_USAGE}") from None
        except ValueError:
            pass  # A compiled function may have no signature.
        self._function = function
        self._confined = confined
        self._watchdog = Watchdog()
        self.files = [getattr(sys.modules.get(name.partition(":")[0]), "__file__", None) or ""]

    def start(self, plain_line: list[str], seconds: float) -> None:
        try:
            self.allows(plain_line.copy(), seconds)
        except NoVerdict as trouble:
            if trouble.failure is None:
                raise UserError(
                    f"{self._name} does what the sandbox refuses: {trouble.__context__}. A policy"
                    " that starts programs can be a --policy-command; --no-sandbox lifts the rest."
                ) from None

    def allows(self, words: list[str], seconds: float) -> bool:
        try:
            with self._watchdog.watching(Limits(seconds, seconds, MEMORY_LIMIT_MB // 2)):
                answer: object = self._function(words)
        except Overdue as overdue:
            raise NoVerdict(hung(overdue.stack, seconds), hung=True) from None
        except (Exception, SystemExit) as error:
            if self._confined and any(map(_is_refusal, causes(error))):
                raise NoVerdict(None) from None
            raise NoVerdict(
                raised(error, (), self._name.partition(":")[0].partition(".")[0])
            ) from None
        if not isinstance(answer, bool):
            message = f"the policy returned {reprlib.repr(answer)}, which is neither True nor False"
            raise NoVerdict(Failure(BAD_ANSWER, type(answer).__name__, message, ()))
        return answer


def _is_refusal(error: BaseException) -> bool:
    """A PermissionError that a policy raises by itself has no number."""
    return isinstance(error, PermissionError) and error.errno is not None
