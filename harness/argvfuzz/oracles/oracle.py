"""What judges an input."""

from collections.abc import Callable, Iterable

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import Failure

# Runs a further input, which leaves the coverage and the search as they are.
RunInput = Callable[[Input], Outcome]
Oracle = Callable[[Input, Outcome, RunInput], Iterable[Failure]]
