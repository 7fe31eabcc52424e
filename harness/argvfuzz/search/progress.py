"""How far into the program an input got, and what stopped it."""

import re

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending, telling_line
from argvfuzz.observe.output import own_words

_USAGE_STATUS = 2
_NEARLY = 0.9
_REJECTED_WORTH = 0.35  # Even a line that fails has got past the parser.
_LONGEST_MESSAGE = 1000
_MOST_WORDS = 12
_ERROR_LINE = re.compile(r"(?im)^\W{0,8}(error|fatal)\b.*")


def merit(outcome: Outcome) -> float:
    # Some programs raise an exception for every mistake, so a failure is not worth nothing.
    worth = 0 if outcome.hung else 0.4 if outcome.failed else 1 if outcome.status else 1.3
    return (outcome.depth + 1) * (_REJECTED_WORTH if is_usage_error(outcome) else worth)


def is_usage_error(outcome: Outcome) -> bool:
    return outcome.status == _USAGE_STATUS and outcome.ending is Ending.REJECTED


def is_accepted(outcome: Outcome, plain: Outcome) -> bool:
    """A checker exits 1 on a good line too, so ending as a plain line does is enough."""
    alike = outcome.status == plain.status and outcome.depth >= plain.depth * _NEARLY
    return not outcome.failed and (not outcome.status or (alike and plain.status != _USAGE_STATUS))


def message_of(error: BaseException | None) -> str:
    if error is None:
        return ""
    text = next((it for it in error.args if type(it) is str), "")
    return f"{type(error).__name__}: {' '.join(text[:_LONGEST_MESSAGE].split())}"


def complaint_of(given: Input, outcome: Outcome) -> str:
    """The status and the last message of an input that went wrong, without the line's own words."""
    if outcome.status == 0 and outcome.error is None:
        return ""
    # What a checker prints on stdout is its findings, unless it is a single line or says "error".
    out = outcome.out if outcome.out.count("\n") < 2 else ""
    if not out and not outcome.err and (error := _ERROR_LINE.search(outcome.out)):
        out = error[0]
    said = message_of(outcome.error) or outcome.err or out
    kept = own_words(telling_line(said), given)
    return " ".join([str(int(outcome.status)), *kept[:_MOST_WORDS]])
