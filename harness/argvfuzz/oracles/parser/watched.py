"""Checks on someone else's parser, which may hang, fill the disk or be refused something."""

from collections.abc import Callable

from argvfuzz.execute.python.parser import ParserCall
from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.identity import exceeded


def watched(call: ParserCall, check: Callable[[], list[Failure]], given: Input) -> list[Failure]:
    """The limit that the parser passes; or else what is found, unless the sandbox caused that."""
    found: list[Failure] = []
    outcome = call.run(lambda: found.extend(check()), given)
    if outcome.limit is not None:
        return [exceeded(outcome.limit, outcome.stack, given.argv)]
    return [] if outcome.ending is Ending.REFUSED else found
