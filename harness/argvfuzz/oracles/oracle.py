"""What judges an input."""

from collections.abc import Callable, Iterable

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import Failure

Oracle = Callable[[Input, Outcome], Iterable[Failure]]
