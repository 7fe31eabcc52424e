"""A line that asks a program to watch, follow or serve until it is stopped is no hang."""

import re

from argvfuzz.execute.channel import ask_for_time
from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import TIMEOUT, Failure
from argvfuzz.oracles.oracle import Oracle, RunInput
from argvfuzz.syntax.manual import Manual, ManualLine, Use

_NAME = re.compile(
    r"-*(watch|follow|serve|(run)?server|daemon(ize)?|listen|forever|loop|monitor"
    r"|(auto|live)?-?reload)"
)
_SAYS_SO = re.compile(
    r"(?i)\b(forever|indefinitely|continuously|as the file grows|watch(es|ing)? .*\bchang"
    r"|until (it is )?(interrupted|stopped|killed|ctrl)"
    r"|(whenever|each time|every time)\b.*\b(chang|modif))"
)
_OTHER_FOLLOWING = re.compile(r"(?i)link|redirect|import|includ|renam")


def unless_endless(oracle: Oracle, manual: Manual) -> Oracle:
    def judge(given: Input, outcome: Outcome, run: RunInput) -> list[Failure]:
        failures = list(oracle(given, outcome, run))
        others = [it for it in failures if it.check != TIMEOUT]
        if len(others) == len(failures):
            return failures
        ask_for_time()
        line = manual.skim(given.argv)
        return others if line and _is_endless(line) else failures

    return judge


def _is_endless(line: ManualLine) -> bool:
    page = line.page
    by_command = any(map(_NAME.fullmatch, page.path)) or _SAYS_SO.search(page.summary)
    return bool(by_command) or any(map(_asks_for_it, line.uses))


def _asks_for_it(use: Use) -> bool:
    said = use.option.description
    if use.option.value and use.name == "--server":  # It names the one to connect to.
        return False
    is_named = _NAME.fullmatch(use.name) and not _OTHER_FOLLOWING.search(said)
    # Of an option with a value, such words mostly describe one special value.
    return bool(is_named or (not use.values and _SAYS_SO.search(said)))
