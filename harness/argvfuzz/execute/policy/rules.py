"""Claude Code's allow, ask and deny rules: `--policy-rules SETTINGS.json`.

A command gets the strictest decision that any reading of the documentation gives it.
"""

import fnmatch
import re

from argvfuzz.execute.executor import Observed
from argvfuzz.execute.policy.executor import ALLOW, ANSWERS, ASK, DENY, Answer, Policy, Request
from argvfuzz.execute.policy.patterns import Pattern, SimpleCommand, simple_command
from argvfuzz.execute.policy.permissions import BYPASS, Permissions

_UNMATCHED = Answer(ASK, "no rule denies it")
# No wildcard approves these.
_EXEC_WRAPPERS = ("watch", "setsid", "ionice", "flock")
_FIND_ACTIONS = re.compile(r"-(exec|ok|delete|rm|fprint|fls|files0-from)")
# Their operands are held against the rules for files too.
_FILE_COMMANDS = ("cat", "head", "tail", "grep", "sed", "tee", "rm", "mv", "cp", "touch", "mkdir")
_PROTECTED = re.compile(r"(^|/)\.(git|claude)(/|$)")
_CRITICAL = re.compile(r"(/[^/]*|~|\.\.?)/?")


class RulesPolicy(Policy):
    observed = Observed.VERDICTS | Observed.RULES

    def __init__(self, permissions: Permissions) -> None:
        self.permissions = permissions

    def start(self, plain: Request, seconds: float) -> None:
        """The file has been checked."""

    def files(self) -> list[str]:
        return []

    def answer(self, request: Request, seconds: float = 0) -> Answer:
        patterns = self.permissions.patterns
        if (command := simple_command(str(request))) is None:
            return ANSWERS[DENY] if patterns[DENY] else self._unmatched()
        if self._is_guarded(command):
            return ANSWERS[DENY]
        for decision in DENY, ASK:
            if matching := [it for it in patterns[decision] if it.may_match(command)]:
                sure = (it.written for it in matching if it.surely_matches(command.text))
                if decision == ASK and self.permissions.unmatched == ASK:
                    return _UNMATCHED._replace(rule=next(sure, ""))
                return Answer(DENY, rule=next(sure, ""))
        if pattern := self._allowing(command):
            return Answer(ALLOW, gap=pattern.written)
        return self._unmatched()

    def _allowing(self, command: SimpleCommand) -> Pattern | None:
        """The broadest pattern that surely approves a command which no other rule stops."""
        matching = [
            it for it in self.permissions.patterns[ALLOW] if it.surely_matches(command.text)
        ]
        if not matching or _always_prompts(command):
            return None
        if BYPASS in matching:
            return BYPASS
        if command.is_wrapped:
            matching = [it for it in matching if it.body == "*"]
        if _needs_exact_rule(command) or command.words[0] == "tee":
            matching = [it for it in matching if "*" not in it.body]
        return min(matching, key=lambda it: len(it.body), default=None)

    def _unmatched(self) -> Answer:
        return _UNMATCHED if self.permissions.unmatched == ASK else ANSWERS[DENY]

    def _is_guarded(self, command: SimpleCommand) -> bool:
        guarded = self.permissions.guarded if command.words[0] in _FILE_COMMANDS else ()
        names = [word.removeprefix("./") for word in command.words[1:]]
        return any(fnmatch.filter(names, it) for it in guarded)


def _needs_exact_rule(command: SimpleCommand) -> bool:
    program, *argv = command.words
    return program in _EXEC_WRAPPERS or (program == "find" and any(map(_FIND_ACTIONS.match, argv)))


def _always_prompts(command: SimpleCommand) -> bool:
    program, *argv = command.words
    if program in ("rm", "rmdir") and any(map(_CRITICAL.fullmatch, argv)):
        return True
    return program in _FILE_COMMANDS and any(map(_PROTECTED.search, argv))
