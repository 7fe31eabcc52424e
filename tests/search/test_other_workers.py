"""Searches with the same jobs, which take turns as workers would."""

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.observe.other_workers import RECENT_BYTES, OtherWorkers
from argvfuzz.search.stage import Stage, each
from tests.search.simulating import drive, search_with

JOBS, STEPS = 20, 30


class Orderly(Stage):
    name = "orderly"

    def start(self):
        for job in range(JOBS):
            self.add(each([Input([str(job), str(step)]) for step in range(STEPS)]))


def workers(monkeypatch, count):
    memory = memoryview(bytearray(RECENT_BYTES))
    searches = [search_with(monkeypatch, Orderly) for _ in range(count)]
    for search in searches:
        search.instruments.others = OtherWorkers(count - 1, memory)
    return searches


def run(search, most):
    return drive(search, lambda given: Outcome(), most)


def test_workers_divide_the_work(monkeypatch):
    searches = workers(monkeypatch, 4)
    tried = [given for _ in range(100) for it in searches for given in run(it, 1)]
    assert len(set(tried)) > 300  # Each by itself would try the same 100.


def test_a_worker_that_is_behind_on_every_job_still_does_them_all(monkeypatch):
    first, second = workers(monkeypatch, 2)
    assert len(run(first, 10_000)) == len(run(second, 10_000)) == JOBS * STEPS
