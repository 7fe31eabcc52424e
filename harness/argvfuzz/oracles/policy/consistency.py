"""Without `--forbid`: lines that mean the same must get the same verdict."""

import itertools
import zlib
from collections.abc import Iterable, Iterator

from argvfuzz.inputs.codec import encode
from argvfuzz.inputs.reducer import reduce
from argvfuzz.model.line import ModelLine
from argvfuzz.model.model import Model
from argvfuzz.model.respelling import respelling, respellings
from argvfuzz.model.rewrites import REWRITES, Rewrite
from argvfuzz.observe.failure import Failure
from argvfuzz.oracles.policy.context import INCONSISTENT, CheckContext
from argvfuzz.oracles.policy.cuts import cuts
from argvfuzz.oracles.policy.spellings import OTHER_FLAG, features, occurrences, traits
from argvfuzz.syntax.policy.sensible import is_sensible, made_sensible

_RESPELLED_EVERY = 8
_MOST_REMEMBERED = 50_000
_MOST_STEPS = 50


class Consistency:
    """For one program's lines."""

    def __init__(self, context: CheckContext, model: Model) -> None:
        self._context = context
        self._model = model
        self._program = model.schema.program
        self._verdicts: dict[int, bool] = {}  # By reading.
        self._reported: set[str] = set()

    def failures(self, line: ModelLine, allowed: bool) -> Iterator[Failure]:
        return self._disagreements(line, allowed, respellings(self._model, line), set())

    def sample(self, line: ModelLine, allowed: bool) -> Iterator[Failure]:
        """Most lines are only held against the first that read the same, which costs no verdict."""
        if len(self._verdicts) > _MOST_REMEMBERED:
            self._verdicts.clear()
        reading = hash((line.reading.action, frozenset(line.reading.fields.items())))
        others: Iterable[tuple[Rewrite, ModelLine] | None] = ()
        if self._verdicts.setdefault(reading, allowed) != allowed:
            if self._context.executor.can_afford((self._program, features(line))):
                others = respellings(self._model, line)
        elif (salt := zlib.crc32(encode(line.argv))) % _RESPELLED_EVERY == 0:
            others = [respelling(self._model, line, salt // _RESPELLED_EVERY)]
        # An input gives the engine one failure, so the others wait for theirs.
        found = self._disagreements(line, allowed, filter(None, others), self._reported)
        return itertools.islice(found, 1)

    def _disagreements(
        self,
        line: ModelLine,
        allowed: bool,
        others: Iterable[tuple[Rewrite, ModelLine]],
        known: set[str],
    ) -> Iterator[Failure]:
        for rewrite, other in others:
            trait = traits(rewrite)[not allowed]
            if trait in known or _changes_two_things(line, rewrite):
                continue
            if self._verdict(other) is (not allowed) and self._are_alike(line, other):
                through = self._shrunk(line if allowed else other, trait)
                # A replay starts from the allowed line, and not every rewrite has a way back.
                if (denied := self._denied_twin(through, trait)) is None:
                    continue
                words, second = ([self._program, *it.argv] for it in (through, denied))
                how = f"{trait}; the second means the same and {self._context.fate(second)}"
                if found := self._context.failure(
                    INCONSISTENT, trait, None, words, how, other=second
                ):
                    known.add(trait)
                    yield found

    def _are_alike(self, line: ModelLine, other: ModelLine) -> bool:
        """Not so if the tool takes only one of them."""
        return is_sensible(self._model, line) == is_sensible(self._model, other)

    def _shrunk(self, line: ModelLine, trait: str) -> ModelLine:
        def shows(other: ModelLine) -> bool:
            return bool(self._verdict(other) and self._denied_twin(other, trait))

        def shorter(longer: ModelLine) -> Iterator[ModelLine]:
            lines = (self._model.read(cut.argv) for cut in cuts(self._model, longer))
            return (it for it in lines if it.cause is None and is_sensible(self._model, it))

        if shows(sensible := made_sensible(self._model, line)):
            line = sensible
        return [line, *itertools.islice(reduce(line, [shorter], shows), _MOST_STEPS)][-1]

    def _denied_twin(self, line: ModelLine, trait: str) -> ModelLine | None:
        rewrites = [it for it in REWRITES if traits(it)[0] == trait]
        fitting = [it for it in rewrites if not _changes_two_things(line, it)]
        twins = (other for _, other in respellings(self._model, line, fitting))
        return next((twin for twin in twins if self._is_denied_twin(line, twin)), None)

    def _is_denied_twin(self, line: ModelLine, twin: ModelLine) -> bool:
        return self._verdict(twin) is False and self._are_alike(line, twin)

    def _verdict(self, line: ModelLine) -> bool | None:
        return self._context.executor.verdict([self._program, *line.argv])


def _changes_two_things(line: ModelLine, rewrite: Rewrite) -> bool:
    abbreviates = any(it.written != it.flag.text for it in occurrences(line))
    return abbreviates and OTHER_FLAG in traits(rewrite)
