"""An allow/deny rule: what it allows is held against what a grammar says that lines mean."""

import functools
import os
import tempfile
import zlib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from argvfuzz.errors import UserError, did_you_mean
from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.policy.asking import Asker, Policy
from argvfuzz.execute.sandbox import code_of
from argvfuzz.execute.timeouts import Timeouts
from argvfuzz.generate.generator import Generator
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.instruments import Instruments
from argvfuzz.oracles.oracle import Oracle
from argvfuzz.targets.kinds.grammar import OfGrammar
from argvfuzz.targets.pipeline import Pipeline
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.settings import Setting
from argvfuzz.targets.spec import Spec

if TYPE_CHECKING:
    from argvfuzz.model.line import Line

POLICY = Setting("policy", "", "Fuzz this allow/deny function.", "MODULE:FUNCTION")
COMMAND = Setting("policy_command", "", "Fuzz this allow/deny program.", "COMMAND", is_command=True)
FORBID: Setting[tuple[str, ...]] = Setting(
    "forbid", (), "The policy must deny lines with this.", "EFFECT"
)

_STARTING_SECONDS = 2.0


class PolicyKind(OfGrammar):
    noun = "policy"
    chosen_by = (POLICY, COMMAND)
    settings = (FORBID,)

    @property
    def slug_parts(self) -> list[str]:
        code = self.spec[POLICY] or f"{zlib.crc32(os.fsencode(self.spec[COMMAND])):08x}"
        return [self.name, self.noun, code, *sorted(self.spec[FORBID])]

    @property
    def description(self) -> str:
        return f"the policy {self.spec[POLICY] or self.spec[COMMAND]} on the grammar {self.name}"

    @property
    def python_code(self) -> str | None:
        return self.spec[POLICY] or None

    @property
    def starts_programs(self) -> bool:
        return COMMAND in self.spec

    @property
    def code(self) -> Iterable[str]:
        return code_of(self.spec[COMMAND], self.spec.folder)

    def essence(self) -> Spec:
        return super().essence().replace(forbid=tuple(sorted(self.spec[FORBID])))

    def open(self, instruments: Instruments, scratch: str) -> Target:
        # First, so that the user's code gets its own version of PyYAML.
        policy = self._policy(instruments, scratch)
        from argvfuzz.generate.dictionary import quoted_in
        from argvfuzz.generate.grammar.goals import Coverage
        from argvfuzz.generate.grammar.vocabulary import vocabulary
        from argvfuzz.generate.policy.generator import PolicyLines, everyday_line
        from argvfuzz.generate.policy.sources import plain_lines
        from argvfuzz.generate.policy.steering import Steering
        from argvfuzz.generate.policy.wrapping import family
        from argvfuzz.model.model import Model
        from argvfuzz.oracles.policy.bypasses import Bypasses
        from argvfuzz.oracles.policy.consistency import Consistency

        spec, program, model = self.spec, self.program, Model(self.grammar())
        effects = sorted({effect for it in family(model) for effect in it.schema.effects})
        forbidden = self._forbidden(effects)
        policy.start([program, *everyday_line(model)], spec.timeout + _STARTING_SECONDS)
        # The whole input has the time-out, and a hang has to be cleared up within that.
        timeouts = Timeouts(spec.timeout / 2, hurried=False)
        asker = Asker(policy, program, timeouts, instruments.fuzzing)
        read = functools.lru_cache(1)(lambda given: model.read(given.argv))

        def on_verdicts(check: Callable[["Line", bool], Iterable[Failure]]) -> Oracle:
            def oracle(given: Input, outcome: Outcome) -> Iterable[Failure]:
                line, allowed = read(given), outcome.answer
                judged = isinstance(allowed, bool) and line.cause is None
                return check(line, bool(allowed)) if judged else ()

            return oracle

        bypasses = [Bypasses(model, asker, effect) for effect in forbidden]
        consistency = Consistency(model, asker)
        oracles = [on_verdicts(it.failures) for it in bypasses] or [on_verdicts(consistency.sample)]
        full = [] if bypasses else [on_verdicts(consistency.failures)]
        generator = Generator(vocabulary(model.grammar, [spec.corpus]))
        if instruments.fuzzing:
            plain = [it.plain_lines for it in bypasses] or [
                plain_lines(model, it) for it in effects
            ]
            lines = [line for each in plain for line in each.values()]
            steering = Steering(model, forbidden, lines, quoted_in(policy.files, program))
            coverage = Coverage(model, instruments)
            generator = PolicyLines(generator.vocabulary(), coverage, steering, read)
        return Pipeline(generator, asker, oracles, timeouts, instruments, full)

    def _policy(self, instruments: Instruments, scratch: str) -> Policy:
        from argvfuzz.execute.policy.command import CommandPolicy
        from argvfuzz.execute.policy.function import FunctionPolicy

        # HOME stays: version managers and the policy's own settings are found through it.
        os.environ["TMPDIR"] = os.environ["XDG_CACHE_HOME"] = tempfile.tempdir = scratch
        if POLICY in self.spec:
            return FunctionPolicy(self.spec[POLICY], instruments, self.spec.sandbox)
        return CommandPolicy(self.spec[COMMAND], self.spec.folder)

    def _forbidden(self, known: list[str]) -> list[str]:
        for effect in self.spec[FORBID]:
            if effect not in known:
                raise UserError(
                    f'--forbid: {self.name} has no effect "{effect}".{did_you_mean(effect, known)}'
                    f" Its effects are: {', '.join(known) or 'none'}."
                )
        return sorted(set(self.spec[FORBID]))
