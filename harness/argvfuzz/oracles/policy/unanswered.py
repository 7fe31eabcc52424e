"""A policy that gives no answer has a fault."""

from dataclasses import replace

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.policy.executor import NoVerdict
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import Failure
from argvfuzz.oracles.oracle import RunInput


def unanswered(given: Input, outcome: Outcome, run: RunInput) -> list[Failure]:
    if isinstance(outcome.error, NoVerdict):
        return [replace(outcome.error.failure, argv=tuple(given.argv))]
    return []
