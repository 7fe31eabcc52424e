"""A policy as a target: what it allows is held against what a grammar says that lines mean."""

import itertools
from collections.abc import Iterable, Iterator

from argvfuzz.errors import UserError, did_you_mean
from argvfuzz.execute.policy.asking import Asker, Policy
from argvfuzz.execute.policy.command import CommandPolicy
from argvfuzz.execute.policy.function import FunctionPolicy
from argvfuzz.generate.dictionary import quoted_in
from argvfuzz.generate.grammar.goals import Coverage
from argvfuzz.generate.grammar.vocabulary import vocabulary
from argvfuzz.generate.grammar.witness import Witnesses
from argvfuzz.generate.policy.sources import plain_lines
from argvfuzz.generate.policy.steering import Steering
from argvfuzz.generate.policy.wrapping import family
from argvfuzz.generate.vocabulary import Vocabulary
from argvfuzz.model.line import Line
from argvfuzz.model.model import Model
from argvfuzz.model.respelling import respelling, respellings
from argvfuzz.model.rewrites import Rewrite
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.instruments import Instruments
from argvfuzz.oracles.policy.bypasses import Bypasses
from argvfuzz.oracles.policy.spellings import OTHER_FLAG, occurrences, traits
from argvfuzz.targets.kinds.grammar import load_grammar
from argvfuzz.targets.spec import Spec

INCONSISTENT = "inconsistent-verdict"

_STARTING_SECONDS = 2.0
_RESPELLINGS_AN_INPUT = 3
_ALL_RESPELLINGS_EVERY = 7
_TURNS = 4  # Of these, one goes to the mutator and one to grammar coverage, while that has goals.


class PolicyTarget:
    def __init__(self, spec: Spec, instruments: Instruments) -> None:
        # First, so that the user's code gets its own version of PyYAML.
        policy: Policy = (
            FunctionPolicy(spec.policy, instruments, spec.sandbox)
            if spec.policy
            else CommandPolicy(spec.policy_command or "", spec.folder)
        )
        self._spec = spec
        self._model = model = Model(load_grammar(spec))
        self._program = model.schema.program
        forbidden = _checked(model, spec)
        policy.start([self._program, *_plain_line(model)], spec.timeout + _STARTING_SECONDS)
        self._asker = Asker(policy, spec.timeout, instruments.fuzzing)
        self._bypasses = [Bypasses(model, self._asker, effect) for effect in forbidden]
        self._vocabulary: Vocabulary | None = None
        self._coverage: Coverage | None = None
        self._steering: Steering | None = None
        self._turns = itertools.cycle(range(_TURNS))
        if instruments.fuzzing:
            self._coverage = Coverage(model, instruments)
            plain = [it.plain_lines for it in self._bypasses]
            plain = plain or [plain_lines(model, effect) for effect in _effects(model)]
            lines = [line for each in plain for line in each.values()]
            self._steering = Steering(
                model, forbidden, lines, quoted_in(policy.files, self._program)
            )

    def vocabulary(self) -> Vocabulary:
        if self._vocabulary is None:
            self._vocabulary = vocabulary(self._model.grammar, [self._spec.corpus])
        return self._vocabulary

    def suggestion(self) -> list[str] | None:
        turn = next(self._turns)
        if self._coverage is None or self._steering is None or turn == 0:
            return None
        return (self._coverage.next_line() if turn == 1 else None) or self._steering.suggestion()

    def sample(self, argv: list[str], salt: int) -> Failure | None:
        failures = self._check(argv, salt)
        return failures[salt % len(failures)] if failures else None

    def failures(self, argv: list[str]) -> list[Failure]:
        first = {failure.identity: failure for failure in reversed(self._check(argv, None))}
        return list(first.values())[::-1]

    def _check(self, argv: list[str], salt: int | None) -> list[Failure]:
        line = self._model.read(argv)
        if self._coverage is not None:
            self._coverage.count(line)
        allowed = self._asker.ask(self._program, argv)
        if not isinstance(allowed, bool):
            return [allowed] if allowed else []
        if line.cause is not None:
            return []
        if self._steering is not None:
            self._steering.learn(line, allowed, salt or 0)
        if not self._bypasses:
            return list(self._disagreements(line, allowed, self._respellings(line, salt)))
        effects = line.reading.effects if allowed else ()
        return [gaps.failure(line) for gaps in self._bypasses if gaps.effect in effects]

    def _respellings(self, line: Line, salt: int | None) -> Iterable[tuple[Rewrite, Line]]:
        if salt is None or salt % _ALL_RESPELLINGS_EVERY == 0:
            return respellings(self._model, line)
        choices = (salt >> shift for shift in range(_RESPELLINGS_AN_INPUT))
        return filter(None, (respelling(self._model, line, choice) for choice in choices))

    def _disagreements(
        self, line: Line, allowed: bool, others: Iterable[tuple[Rewrite, Line]]
    ) -> Iterator[Failure]:
        abbreviates = any(it.written != it.flag.text for it in occurrences(line))
        for rewrite, other in others:
            if abbreviates and OTHER_FLAG in traits(rewrite):
                continue  # It changes two things at once.
            if self._asker.verdict(self._program, other.argv) is (not allowed):
                trait = traits(rewrite)[not allowed]
                through, denied = (line, other) if allowed else (other, line)
                message = (
                    f"a line gets through with {trait}; the second means the same and is denied"
                )
                yield Failure(INCONSISTENT, trait, message, tuple(through.argv), tuple(denied.argv))


def _effects(model: Model) -> list[str]:
    return sorted({effect for member in family(model) for effect in member.schema.effects})


def _checked(model: Model, spec: Spec) -> list[str]:
    known = _effects(model) if spec.forbid else []
    for effect in spec.forbid:
        if effect not in known:
            raise UserError(
                f'--forbid: {spec.name} has no effect "{effect}".{did_you_mean(effect, known)}'
                f" Its effects are: {', '.join(known) or 'none'}."
            )
    return sorted(set(spec.forbid))


def _plain_line(model: Model) -> list[str]:
    """An everyday line, which any policy can judge: some words, and as few effects as can be."""
    witnesses = Witnesses(model)
    lines = [
        model.read(argv + more)
        for layout in model.layouts.values()
        for argv in itertools.islice(witnesses.action(layout, layout.usage.spellings[0]), 1)
        for more in ([], ["./a"])
    ]
    modeled = [line for line in lines if line.cause is None and line.argv]
    return min(modeled, key=lambda line: len(line.reading.effects)).argv if modeled else ["./a"]
