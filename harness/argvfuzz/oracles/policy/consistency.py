"""Without `--forbid`: lines that mean the same must get the same verdict."""

import zlib
from collections.abc import Iterable, Iterator

from argvfuzz.execute.policy.asking import Asker
from argvfuzz.inputs.codec import encode
from argvfuzz.model.line import Line
from argvfuzz.model.model import Model
from argvfuzz.model.respelling import respelling, respellings
from argvfuzz.model.rewrites import Rewrite
from argvfuzz.observe.failure import Failure
from argvfuzz.oracles.policy.spellings import OTHER_FLAG, occurrences, traits

INCONSISTENT = "inconsistent-verdict"

_RESPELLINGS_AN_INPUT = 3
_ALL_RESPELLINGS_EVERY = 7


class Consistency:
    def __init__(self, model: Model, asker: Asker) -> None:
        self._model = model
        self._asker = asker
        self._program = model.schema.program

    def failures(self, line: Line, allowed: bool) -> Iterator[Failure]:
        return self._disagreements(line, allowed, respellings(self._model, line))

    def sample(self, line: Line, allowed: bool) -> Iterator[Failure]:
        salt = zlib.crc32(encode(line.argv))
        if salt % _ALL_RESPELLINGS_EVERY == 0:
            return self.failures(line, allowed)
        choices = (salt >> shift for shift in range(_RESPELLINGS_AN_INPUT))
        others = filter(None, (respelling(self._model, line, choice) for choice in choices))
        return self._disagreements(line, allowed, others)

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
