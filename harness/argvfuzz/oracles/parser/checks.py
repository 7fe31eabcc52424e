"""All the checks on one parser, and the one identity that a misread line gets."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from time import process_time
from typing import Final

from argvfuzz.inputs.reducer import Reducer
from argvfuzz.model.line import Cause, ModelLine
from argvfuzz.model.model import Model
from argvfuzz.model.reading import UNMODELED, Reading
from argvfuzz.model.respelling import plainer, respelling, respellings
from argvfuzz.model.simplification import simplifications
from argvfuzz.observe.failure import Failure, Identity
from argvfuzz.oracles.parser.difference import difference, innermost
from argvfuzz.oracles.parser.invariants import (
    Broken,
    CheckedParser,
    accepted,
    holds,
    holds_innermost,
    swallowed,
)
from argvfuzz.oracles.parser.probes import VARIANTS, Probe, Probes

MODEL: Final = "model"
RESPELLING: Final = "respelling"
DISAGREEMENT: Final = "disagreement"

# A line of this many words gets unknown flags at only a few positions.
_MOST_POSITIONS: Final = 32
_POSITIONS_WHEN_LONG: Final = 8
_LONG_MESSAGE: Final = 300
# A hundred parses that are each within the limit must not add up to a time-out.
_MOST_SECONDS: Final = 1.0


class Checks:
    """Holds a parser to the invariants and to a reference: another parser, or else the model."""

    def __init__(
        self,
        model: Model,
        parse: Callable[[list[str]], Reading],
        reference: Callable[[list[str]], Reading] | None = None,
    ) -> None:
        self.model = model
        self.parser = CheckedParser(model, parse)
        self._reference = reference
        self._probes = Probes(model)
        self.modeled = True  # Whether the parser read the last line that was sampled.

    def glance(self, argv: list[str]) -> Failure | None:
        """One parse, held against the reference, which keeps the invariants itself."""
        try:
            reading = self.parser.read(argv)
            self.modeled = reading is not UNMODELED
            if self._reference is not None and not reading.same(self._reference(argv)):
                self._compare(argv, self.parser.vet(argv, reading), None)
        except Broken as broken:
            return broken.failure
        return None

    def sample(
        self, argv: list[str], salt: int, line: ModelLine | None, respell: bool
    ) -> Failure | None:
        """One parse and one probe. With the model's `line`, a second parse and the comparison."""
        try:
            reading = self.parser.read(argv)
            self.modeled = reading is not UNMODELED
            if self._reference is not None or line is not None:
                self._compare(argv, self.parser.vet(argv, reading), line)
            elif reading is UNMODELED:
                return None  # A parser that overlooked a probe would refuse the line all the same.
            else:
                self.parser.check_declared(argv, reading)
        except Broken as broken:
            return broken.failure
        try:
            position = _position(argv, salt // VARIANTS)
            probe = self._probes.make(argv, position, salt % VARIANTS)
            self._try_probe(probe or self._probes.insert(argv, position, salt % VARIANTS))
            if respell and line is not None:
                other = respelling(self.model, line, salt)
                if other is not None:
                    self._try_line(other[1])
        except Broken as broken:
            # A fault that the line shows by itself has that identity, as in `failures`.
            return self._own_failure(self.model.read(argv), reading) or broken.failure
        return None

    def failures(self, line: ModelLine) -> list[Failure]:
        """The line's own failure, or else those of the lines that derive from it."""
        argv = line.argv
        try:
            reading = self.parser.check(argv)
            self._compare(argv, reading, line)
        except Broken as broken:
            return [broken.failure]
        found: dict[Identity, Failure] = {}
        deadline = process_time() + _MOST_SECONDS
        for derived in self._derived(line):
            try:
                if isinstance(derived, Probe):
                    self._try_probe(derived)
                else:
                    self._try_line(derived)
            except Broken as broken:
                found.setdefault(broken.failure.identity, broken.failure)
            if process_time() > deadline:
                break
        try:
            # The lines in between may have left state behind.
            self.parser.check_repeats(argv, reading)
        except Broken as broken:
            found.setdefault(broken.failure.identity, broken.failure)
        return list(found.values())

    def _derived(self, line: ModelLine) -> list[Probe | ModelLine]:
        argv = line.argv
        derived: list[Probe | ModelLine] = []
        for index in range(_position_count(argv)):
            for variant in range(VARIANTS):
                probe = self._probes.make(argv, _position(argv, index), variant)
                if probe is not None:
                    derived.append(probe)
        derived.extend(other for _, other in respellings(self.model, line))
        return derived

    def _own_failure(self, line: ModelLine, reading: Reading) -> Failure | None:
        try:
            self._compare(line.argv, reading, line)
        except Broken as broken:
            return broken.failure
        return None

    def _try_line(self, line: ModelLine) -> None:
        if not self._agrees(line):
            self._compare(line.argv, self.parser.check(line.argv), line)

    def _try_probe(self, probe: Probe) -> None:
        reading = self.parser.read(probe.argv)
        word = probe.argv[probe.position]
        if reading is UNMODELED or holds_innermost(reading, word):
            return
        # The word is gone, or else it is for an inner command's grammar to judge.
        line = self.model.read(probe.argv)
        self._try_line(line)
        if not holds(reading, word) and not swallowed(line, probe.position):
            raise Broken(accepted(probe.argv, probe.flag, probe.in_cluster, reading))

    def _right(self, line: ModelLine) -> Reading:
        return line.reading if self._reference is None else self._reference(line.argv)

    def _agrees(self, line: ModelLine) -> bool:
        return self.parser.read(line.argv).same(self._right(line))

    def _compare(self, argv: list[str], reading: Reading, line: ModelLine | None) -> None:
        if self._reference is not None and reading.same(self._reference(argv)):
            return
        line = line or self.model.read(argv)
        if not reading.same(self._right(line)):
            line, reading = self._essence(line, reading)
            raise Broken(self._stray_flag(line, reading) or self._misreading(line, reading))

    def _essence(self, line: ModelLine, reading: Reading) -> tuple[ModelLine, Reading]:
        """Without the words that play no part, which would give one fault many identities."""
        reducer = Reducer(line.argv)
        for size in (max(len(line.argv) // 4, 2), 1):
            for fewer in islice(reducer.candidates(partial(_drop_words, size)), _MOST_POSITIONS):
                read = self.parser.read(fewer)
                right = (
                    self._reference(fewer) if self._reference else self.model.read(fewer).reading
                )
                if not read.same(right):
                    reducer.best, reading = fewer, read
        return line if reducer.best is line.argv else self.model.read(reducer.best), reading

    def _stray_flag(self, line: ModelLine, reading: Reading) -> Failure | None:
        """An undeclared flag that came with the line is the same fault as one that a probe adds."""
        culprit = innermost(line)
        if culprit.cause is not Cause.UNKNOWN_FLAG or self._probes.declares(culprit.stray):
            return None
        in_cluster = culprit.stray_in_cluster
        if in_cluster:
            # If the letter gets through as a word of its own too, the cluster is not at fault.
            in_cluster = any(self._agrees(it) for _, it in plainer(self.model, line))
        return accepted(line.argv, culprit.stray, in_cluster, reading)

    def _misreading(self, line: ModelLine, reading: Reading) -> Failure:
        """Blames the trait or spelling without which the line reads right; else the difference."""
        for trait, simpler in simplifications(self.model, line):
            if self._agrees(simpler):
                return self._failure(line, reading, trait, None)
            line, reading = simpler, self.parser.read(simpler.argv)
        for rewrite, plain in plainer(self.model, line):
            if self._agrees(plain):
                return self._failure(line, reading, rewrite.undoes, plain)
            line, reading = plain, self.parser.read(plain.argv)
        return self._failure(line, reading, "", None)

    def _failure(
        self, line: ModelLine, wrong: Reading, blamed: str, plain: ModelLine | None
    ) -> Failure:
        right = self._right(line)
        shape, particulars = difference(line, right, wrong)
        message = f"{shape} ({particulars[:_LONG_MESSAGE]})"
        if self._reference is None:
            check, judge = (MODEL if plain is None else RESPELLING), "model"
        else:
            check, judge = DISAGREEMENT, "toolgrammar"
        return Failure(
            check,
            blamed or shape,
            f"with {blamed}, {message}" if blamed else message,
            tuple(line.argv),
            other=None if plain is None else tuple(plain.argv),
            readings={"parser": wrong.as_dict(), judge: right.as_dict()},
        )


def _position_count(argv: list[str]) -> int:
    return len(argv) + 1 if len(argv) < _MOST_POSITIONS else _POSITIONS_WHEN_LONG


def _position(argv: list[str], choice: int) -> int:
    """Any position of an ordinary line; one of a few, evenly spread, of a long one."""
    count = _position_count(argv)
    return choice % count * len(argv) // max(count - 1, 1)


def _drop_words(count: int, argv: list[str]) -> Iterator[list[str]]:
    for start in range(len(argv) - count, -1, -count):
        yield argv[:start] + argv[start + count :]
