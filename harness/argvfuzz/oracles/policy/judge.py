"""Hands each verdict to the checks that it concerns."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.shell.recovery import SIMPLE_COMMAND
from argvfuzz.mutation.shell.spellings import plain_script
from argvfuzz.observe.failure import Failure
from argvfuzz.oracles.oracle import RunInput
from argvfuzz.oracles.policy.bypasses import Bypasses
from argvfuzz.oracles.policy.consistency import Consistency
from argvfuzz.oracles.policy.constructs import Constructs
from argvfuzz.oracles.policy.context import CheckContext
from argvfuzz.syntax.policy.grammars import ProgramLine

# Steps can undo one another, and bash takes a hundred inputs' time to show that they did.
_FIRST_IDLE_RUNS = 40
_INPUTS_AN_IDLE_RUN = 400


class PolicyJudge:
    def __init__(
        self,
        context: CheckContext,
        forbidden: Sequence[str],
        on_gap: Callable[[Iterable[str]], object],
    ) -> None:
        self._context = context
        self._forbidden = forbidden
        self._bypasses = functools.cache(functools.partial(Bypasses, context))
        self._consistency = functools.cache(functools.partial(Consistency, context))
        effects: Sequence[str | None] = forbidden or (None,)
        self._constructs = [
            Constructs(context, effect, functools.partial(self._plain_failure, effect), on_gap)
            for effect in effects
        ]
        self._places: set[str] = set()
        self._idle_runs = 0

    def sample(self, given: Input, outcome: Outcome, run: RunInput) -> Iterable[Failure]:
        """Leaves out what is unlikely to be news."""
        return filter(None, self._judge(given, outcome.allowed, thorough=False))

    def failures(self, given: Input, outcome: Outcome, run: RunInput) -> Iterable[Failure]:
        return filter(None, self._judge(given, outcome.allowed, thorough=True))

    def _judge(
        self, given: Input, allowed: bool | None, thorough: bool
    ) -> Iterator[Failure | None]:
        if allowed is None or (self._forbidden and not allowed):
            return
        words = self._context.grammars.head + given.argv
        script = given.script if self._context.bash else None
        is_plain = script is None or script == plain_script(words)
        # The string of a finding such as `./ls` is plain too, but no grammar knows its program.
        if found := self._context.grammars.read(words) if is_plain else None:
            if found.line.cause is None:
                yield from self._line(found, allowed, thorough)
        elif script and allowed and (thorough or not self._is_plainly_harmless(script)):
            yield from self._script(script, thorough)

    def _line(self, found: ProgramLine, allowed: bool, thorough: bool) -> Iterator[Failure | None]:
        for effect in found.line.reading.effects.intersection(self._forbidden):
            bypasses = self._bypasses(found.model, effect)
            yield (bypasses.failure if thorough else bypasses.sample)(found.line)
        if not self._forbidden:
            check = self._consistency(found.model)
            yield from (check.failures if thorough else check.sample)(found.line, allowed)

    def _script(self, script: str, thorough: bool) -> Iterator[Failure | None]:
        executor = self._context.executor
        most = _FIRST_IDLE_RUNS + executor.inputs // _INPUTS_AN_IDLE_RUN
        if thorough or executor.slow or self._idle_runs < most:
            found = [it.failure(script, with_members=thorough) for it in self._constructs]
            places = {failure.place for failure in found if failure}
            self._idle_runs += places <= self._places
            self._places |= places
            yield from found

    def _is_plainly_harmless(self, script: str) -> bool:
        if "=" in script or "/" in script or not SIMPLE_COMMAND.fullmatch(script):
            return False
        return set(script.replace("'", "").split()).isdisjoint(self._context.grammars.programs)

    def _plain_failure(self, effect: str | None, words: Sequence[str]) -> Failure | None:
        found = self._context.grammars.read(words)
        return self._bypasses(found.model, effect).failure(found.line) if found and effect else None
