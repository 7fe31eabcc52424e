"""Holds a case to its target's checks, and sees to it that the case got as far as its bug."""

import re
from collections.abc import Sequence

from argvfuzz.engine.builds import environment_of
from argvfuzz.gate.suites import Item
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker
from argvfuzz.triage.confirming import failures_again

REFUSED = "refused"
REJECTED = "rejected"
ALLOWED = "allowed"
REMARK = "remark"  # Is shown, and fails nothing.

# To refuse the value is a way to mend a bug. To lose the option only hides it from the case.
_OUTDATED = re.compile(
    r"\b(unknown|unrecogni[sz]ed|no such|invalid|illegal|unexpected|ambiguous|missing)"
    r" (extra |sub)?(option|argument|command|flag)|not recognized|are required"
    r"|argument [^-][^:]*: invalid choice",
    re.IGNORECASE,
)


class CaseChecks:
    def __init__(self, spec: Spec, items: Sequence[Item]) -> None:
        self._spec = spec
        builds = {item.build for item in items}
        # Whether the cases need a process that is made for them.
        self.apart = spec.kind.foreign or bool(spec.path) or builds != {"python"}
        self._checkers = {name: Checker(spec, environment_of(spec, name)) for name in builds}
        self._used: set[str] = set()
        self._target: Target | None = None

    def failures(self, item: Item) -> list[Failure]:
        if not self.apart:
            self._target = self._target or self._spec.kind.open(Instruments(), "")
            return self._target.failures(item.input)
        checker = self._checkers[item.build]
        found = self._try(item, checker)
        if (found or self._shortfall(item, checker)) and item.build in self._used:
            checker.restart()  # What earlier cases left in the process is not this one's fault.
            found = self._try(item, checker)
        self._used.add(item.build)
        return found or self._shortfall(item, checker)

    def close(self) -> None:
        for checker in self._checkers.values():
            checker.restart()

    def _try(self, item: Item, checker: Checker) -> list[Failure]:
        return failures_again(
            item.input, Failure("", "", "", (), frequency=item.frequency), checker
        )

    def _shortfall(self, item: Item, checker: Checker) -> list[Failure]:
        if checker.ending is Ending.REFUSED:
            message = f"it never got to what it tests, as the sandbox refused {checker.said}"
            return [Failure(REFUSED, "", message, ())]
        if checker.ending is Ending.ALLOWED and item.forbidden:
            message = (
                "the policy still allows it, though it no longer counts as having the effect."
                " Delete the case if the line is harmless."
            )
            return [Failure(ALLOWED, "", message, ())]
        if checker.ending is not Ending.REJECTED or not item.parsed:
            return []
        message = (
            f'the program now rejects it as a usage error: "{checker.said}". If that is the fix,'
            " promote it again or give the case rejected: true; if not, bring its words up to date."
        )
        outdated = item.case is not None and _OUTDATED.search(checker.said)
        return [Failure(REJECTED if outdated else REMARK, "", message, ())]
