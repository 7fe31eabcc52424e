"""A kind of target that exists only for a test: a counter whose words must not add up to much."""

from argvfuzz.execute.executor import Executor, Outcome
from argvfuzz.execute.timeouts import Timeouts
from argvfuzz.mutation.argv.vocabulary import Option
from argvfuzz.observe.failure import Failure
from argvfuzz.search.search import Search
from argvfuzz.syntax.declared import Declared
from argvfuzz.syntax.guide import Guide
from argvfuzz.syntax.syntax import Syntax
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

        def overflow(given, outcome, run):
            if int(outcome.out) > largest:
                yield Failure("overflow", "the count", "it counts too far", tuple(given.argv))

        flag, syntax = self.spec[STEP], Syntax(self.name, Guide())
        syntax.declare(Declared([Option((flag,))]))
        executor, timeouts = Counting(flag), Timeouts(self.spec.timeout)
        search = Search(syntax, executor, instruments)
        return Pipeline(search, executor, [overflow], timeouts, instruments)
