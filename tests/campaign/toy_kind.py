"""A kind of target that exists only for a test: a counter whose words must not add up to much."""

from argvfuzz.execute.executor import Executor, Outcome
from argvfuzz.execute.timeouts import Timeouts
from argvfuzz.generate.generator import Generator
from argvfuzz.mutation.argv.vocabulary import Command, Level, Option, Vocabulary
from argvfuzz.observe.failure import Failure
from argvfuzz.targets.kind import Kind
from argvfuzz.targets.pipeline import Pipeline
from argvfuzz.targets.settings import Setting, always

COUNTER = Setting("counter", "", is_path=always)  # A file that holds the largest count.
STEP = Setting("step", "--up", "The flag that counts.", "FLAG")


class Counting(Executor):
    def __init__(self, flag):
        self._flag = flag

    def run(self, given, limits):
        return Outcome(out=str(given.argv.count(self._flag)))


class CounterKind(Kind):
    noun = "counter"
    subject = COUNTER
    settings = (STEP,)
    named_by = ("a .counter file",)
    rank = 0
    name = "counter"

    @classmethod
    def recognize(cls, word, options):
        return f"{options.folder}/{word}" if word.endswith(".counter") else None

    def open(self, instruments, scratch):
        with open(self.spec[COUNTER]) as file:
            largest = int(file.read())

        def overflow(given, outcome):
            if int(outcome.out) > largest:
                yield Failure("overflow", "the count", "it counts too far", tuple(given.argv))

        flag = self.spec[STEP]
        words = Vocabulary(self.name, (Command((Level(options=(Option((flag,)),)),)),))
        timeouts = Timeouts(self.spec.timeout)
        return Pipeline(Generator(words), Counting(flag), [overflow], timeouts, instruments)
