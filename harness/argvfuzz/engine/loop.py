"""The three callbacks that libFuzzer calls for every input. The native build compiles them."""

from collections.abc import Callable, Sequence
from posix import _exit  # A target replaces the one in `os`.
from typing import Final
from zlib import crc32

from argvfuzz import compiled
from argvfuzz.engine.shared_stats import FAILED, RUNS, SEEDS_TRIED, STOP
from argvfuzz.inputs.codec import MARK, decode_input, decodes_to, encode, encode_input
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.argv.mutator import ArgvMutator, ByteMutator
from argvfuzz.observe.failure import Failure
from argvfuzz.rng import NativeRng, Rng
from argvfuzz.targets.protocol import Target

CustomMutator = Callable[[bytes, int, int], bytes]

_MOST_REMEMBERED: Final = 200_000
# A young corpus gains members faster than they can be checked, so they wait their turn.
_RUNS_BETWEEN_FULL_CHECKS: Final = 100
_RUNS_BETWEEN_LOOKS: Final = 32
_SHORT_INPUT: Final = 32  # Bytes.
_RECENT_INPUTS: Final = 64
_MOST_DECODED: Final = 10_000
_checksum: Final[Callable[[bytes], int]] = crc32  # The native build looks an import up each time.


class Loop:
    def __init__(
        self,
        target: Target,
        report: Callable[[Input, Failure], None],
        byte_mutators: Sequence[ByteMutator],
        header: memoryview,
        row: memoryview,
    ) -> None:
        self.sample: Callable[[Input, int], Failure | None] = target.sample
        self.suggestion: Callable[[], Input | None] = target.suggestion
        self.target = target
        self.report = report
        self.byte_mutators = byte_mutators
        self.header = header
        self.row = row
        self.runs: int = row[RUNS]
        self.vocabulary = target.vocabulary()
        self.seeds = self.vocabulary.seeds
        self.own_mutate = self.vocabulary.mutate
        self.seeding = bool(self.seeds)
        self.rng = Rng(0)
        self.mutator: ArgvMutator | None = None
        self.plan: CustomMutator | None = None
        self.avoided: set[bytes] = set()  # Inputs that have ended a worker.
        self.loads: Callable[[bytes], bool] = lambda data: True  # Asked until the first mutant.
        self.has_full_checks = True  # Whether `failures` checks more than `sample` does.
        self.prefers_short = False  # Whether an input's cost goes by its length.
        self.recent = [Input([])] * _RECENT_INPUTS
        self.decoded: dict[bytes, Input] = {}  # Members of the corpus.
        self.thorough = False  # Whether the next input gets every check.
        self.checked: set[int] = set()
        self.next_full_check = 0
        self.last = b""  # The last mutant,
        self.last_input: Input | None = None  # and what it decodes to, if that is known.
        self.look_again = 0

    def test_one_input(self, data: bytes) -> None:
        if self.header[STOP]:
            _exit(0)
        if self.avoided and data in self.avoided:
            return
        if not self.last and not self.loads(data):
            return
        self.runs += 1
        self.row[RUNS] = self.runs
        given = self._last() if data == self.last else decode_input(data)
        # A crash file is sampled first, so that it fails again just as it did.
        sampled = self.has_full_checks or not self.thorough
        failure = self.sample(given, _checksum(data)) if sampled else None
        if failure is not None:
            self._fail(given, [failure])
        elif self.thorough:
            self._fail(given, self.target.failures(given))

    def mutate(self, data: bytes, max_size: int, seed: int) -> bytes:
        # libFuzzer passes its last mutant or a member of the corpus, and doesn't say when one
        # joins. So a member gets every check once when it is passed, in place of a mutation.
        due = self.has_full_checks and self.runs >= self.next_full_check
        self.thorough = due and data != self.last and self._is_new(data)
        if self.thorough and data:
            self.next_full_check = self.runs + _RUNS_BETWEEN_FULL_CHECKS
            self.last, self.last_input = data, None
            return data
        self.thorough = False
        if self.runs >= self.look_again:
            self._look(seed)
        given = self._seed() if self.seeding else None
        if given is None and self.plan is not None and self._by_plan(self.plan, data, max_size):
            return self.last
        given = given or self.suggestion()
        if given is not None:
            return self._bytes(given, max_size)
        parent = self._parent(data)
        if self.own_mutate is not None:
            return self._bytes(self.own_mutate(parent, parent, self.rng), max_size)
        return self._bytes(_with_argv(parent, self._mutator().mutate(parent.argv)), max_size)

    def crossover(self, first: bytes, second: bytes, max_size: int, seed: int) -> bytes:
        # libFuzzer asks for this half of the time, which a target's own search must not lose.
        if self.plan is not None and self._by_plan(self.plan, first, max_size):
            return self.last
        given = None if self.seeding else self.suggestion()
        if given is not None:
            return self._bytes(given, max_size)
        donor = self._parent(second)
        parent = self._parent(first)
        if self.own_mutate is not None:
            return self._bytes(self.own_mutate(parent, donor, self.rng), max_size)
        if self.runs >= self.look_again:
            self._look(seed)
        words = self._mutator().crossover(parent.argv, donor.argv)
        return self._bytes(_with_argv(parent, words), max_size)

    def _by_plan(self, plan: CustomMutator, data: bytes, max_size: int) -> bool:
        """Whether it is the plan's turn, and `last` is now a mutant of the plan's."""
        if not self.rng.chance(0.5):
            return False
        if data.startswith(MARK) and (parent := decode_input(data)).script is not None:
            data = encode(parent.argv)  # A plan changes the line that a shell string was made of.
        self.last, self.last_input = plan(data, max_size, self.rng.below(1 << 30)), None
        return bool(self.last) and self.last != data

    def _parent(self, data: bytes) -> Input:
        """The input; or else, the likelier the longer it is, a recent short one.

        Hit counts fill the corpus with long lines. This gives each the time of a short one.
        """
        if not self.prefers_short:
            return decode_input(data)
        size = len(data)
        if size > _SHORT_INPUT and self.rng.below(size) >= _SHORT_INPUT:
            return self.recent[self.rng.below(_RECENT_INPUTS)]
        parent = self._last() if data == self.last else self._member(data)
        if size <= _SHORT_INPUT:
            self.recent[self.runs % _RECENT_INPUTS] = parent
        return parent

    def _last(self) -> Input:
        if self.last_input is None:
            self.last_input = decode_input(self.last)
        return self.last_input

    def _member(self, data: bytes) -> Input:
        given = self.decoded.get(data)
        if given is None:
            if len(self.decoded) > _MOST_DECODED:
                self.decoded.clear()
            given = self.decoded[data] = decode_input(data)
        return given

    def _fail(self, given: Input, failures: list[Failure]) -> None:
        if failures:
            self.row[FAILED] += 1
        for failure in failures:
            self.report(given, failure)

    def _is_new(self, data: bytes) -> bool:
        key = hash(data)
        if key in self.checked:
            return False
        if len(self.checked) > _MOST_REMEMBERED:
            self.checked.clear()
        self.checked.add(key)
        return True

    def _look(self, seed: int) -> None:
        """Take up what the target has learnt."""
        if not self.look_again:
            self.rng = NativeRng(seed) if compiled.active() else Rng(seed)
        self.look_again = self.runs + _RUNS_BETWEEN_LOOKS
        vocabulary = self.target.vocabulary()
        if vocabulary is not self.vocabulary:
            self.vocabulary, self.mutator = vocabulary, None

    def _mutator(self) -> ArgvMutator:
        """Made on demand: a target that has a search seldom needs one."""
        mutator = self.mutator
        if mutator is None:
            mutator = self.mutator = ArgvMutator(self.vocabulary, self.rng, self.byte_mutators)
        return mutator

    def _seed(self) -> Input | None:
        """The next seed that no worker has tried."""
        tried: int = self.header[SEEDS_TRIED]
        self.seeding = tried < len(self.seeds)
        if not self.seeding:
            return None
        self.header[SEEDS_TRIED] = tried + 1
        return Input(list(self.seeds[tried]))

    def _bytes(self, given: Input, max_size: int) -> bytes:
        try:
            data = encode_input(given)
        except UnicodeEncodeError:  # A vocabulary's word holds a surrogate that is no byte.
            data = b""
        # libFuzzer takes no empty mutant, and runs the empty input by itself.
        self.last = (data if len(data) <= max_size else data[:max_size]) or b"\0"
        # Decoding is saved where it gives the same words, which also keep their hashes.
        same = self.last is data and given.plain and decodes_to(data, given.argv)
        self.last_input = given if same else None
        return self.last


def _with_argv(parent: Input, argv: list[str]) -> Input:
    """Without the parent's shell string, which would stand in place of the new words."""
    return Input(argv, parent.files, parent.stdin, parent.env, parent.before)
