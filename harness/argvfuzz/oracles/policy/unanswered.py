"""A policy that gives no answer has a fault."""

from dataclasses import replace

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.policy.executor import BadAnswer, NoVerdict, PolicyExecutor
from argvfuzz.execute.python.watchdog import Overdue
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.identity import exceeded, hung, raised
from argvfuzz.oracles.oracle import RunInput

BAD_ANSWER = "bad-answer"
NO_ANSWER = "no-answer"


def unanswered(
    executor: PolicyExecutor, package: str, given: Input, outcome: Outcome, run: RunInput
) -> list[Failure]:
    """`package` is that of a policy in Python."""
    if outcome.limit is not None:
        failure = exceeded(outcome.limit, outcome.stack)
    elif isinstance(outcome.error, NoVerdict):
        failure = failure_for(outcome.error, package)
    else:
        return []
    request = executor.request_for(given)
    script = request if isinstance(request, str) else None
    return [replace(failure, argv=tuple(given.argv), script=script)]


def failure_for(trouble: NoVerdict, package: str | None = None) -> Failure:
    if isinstance(trouble.error, Overdue):
        return hung(trouble.error.stack, trouble.seconds)
    if trouble.error is not None:
        return raised(trouble.error, (), package)
    check = BAD_ANSWER if isinstance(trouble, BadAnswer) else NO_ANSWER
    said = f"stderr:\n{trouble.stderr}" if trouble.stderr else None
    return Failure(check, trouble.how, trouble.message, (), traceback=said)
