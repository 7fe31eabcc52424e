"""What libFuzzer's callbacks do, without libFuzzer."""

from argvfuzz.engine.loop import Loop
from argvfuzz.engine.shared_stats import RUNS, private_row
from argvfuzz.inputs.codec import decode
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.argv.vocabulary import Vocabulary


class Recorder:
    def __init__(self, **vocabulary):
        self.known = Vocabulary("tool", (), **vocabulary)
        self.sampled, self.fully_checked = [], []

    def vocabulary(self):
        return self.known

    def suggestion(self):
        return None

    def sample(self, given, salt):
        self.sampled.append(given.argv)

    def failures(self, given):
        self.fully_checked.append(given.argv)
        return []


def loop_for(target, header=None):
    return Loop(target, None, [], header or private_row(), private_row())


def test_a_member_of_the_corpus_gets_every_check_once():
    target = Recorder()
    loop = loop_for(target)
    for _ in range(5):
        mutant = loop.mutate(b"member\0", 100, 1)
        loop.test_one_input(mutant)
        loop.test_one_input(loop.mutate(mutant, 100, 1))
    assert target.fully_checked == [["member"]]
    assert len(target.sampled) == 10
    assert loop.row[RUNS] == 10


def test_workers_share_the_seeds_between_them():
    target, header = Recorder(seeds=(("a",), ("b", "c"))), private_row()
    assert [loop_for(target, header).mutate(b"", 100, 1) for _ in range(2)] == [b"a\0", b"b\0c\0"]


def test_the_target_gets_the_words_of_the_bytes_that_libfuzzer_saves():
    target = Recorder(words=("a\0b", "\udcc3\udca9", "", "long" * 9))
    loop, mutants = loop_for(target), [b""]
    loop.prefers_short, loop.has_full_checks = True, False
    for _ in range(1000):
        mutants.append(loop.mutate(mutants[-1], 40, 1))
        loop.test_one_input(mutants[-1])
    assert target.sampled == [decode(data) for data in mutants[1:]]


def test_a_suggestion_takes_a_crossovers_turn_too():
    target = Recorder()
    target.suggestion = lambda: Input(["suggested"])
    loop = loop_for(target)
    loop.mutate(b"", 100, 1)
    assert loop.crossover(b"a\0", b"b\0", 100, 1) == b"suggested\0"


def test_a_mutant_is_never_empty_or_too_long():
    loop = loop_for(Recorder(words=("\ud800", "long" * 50)))
    data = b""
    sizes = {len(data := loop.mutate(data, 20, 1)) for _ in range(2000)}
    assert (min(sizes), max(sizes)) == (1, 20)
