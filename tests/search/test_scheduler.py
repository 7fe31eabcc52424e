"""The scheduler by itself, on a simulated clock."""

from collections import Counter

import pytest

from argvfuzz.search.scheduler import Queue, Scheduler


def simulate(scheduler, turns, cost=lambda job: 1, finds=lambda job: False):
    """The cost that each job has had."""
    spent = Counter()
    for _ in range(turns):
        turn = scheduler.take()
        spent[turn.job] += cost(turn.job)
        scheduler.charge(
            turn, cost(turn.job), finds(turn.job), again=True, unforeseen=turn.job == "hangs"
        )
    return spent


def with_queues(**shares):
    scheduler = Scheduler()
    for job, share in shares.items():
        scheduler.add(Queue(share), job)
    return scheduler


def test_queues_get_time_by_their_shares_whatever_an_input_costs():
    spent = simulate(with_queues(slow=1, quick=3), 50_000, {"slow": 200, "quick": 1}.get)
    assert spent["quick"] / spent["slow"] == pytest.approx(3, rel=0.05)


def test_a_queue_that_finds_things_gets_four_times_its_share_until_it_stops():
    scheduler = with_queues(lucky=1, other=1)
    simulate(scheduler, 500, finds="lucky".__eq__)
    spent = simulate(scheduler, 1000, finds="lucky".__eq__)
    assert spent["lucky"] / spent["other"] == pytest.approx(4, rel=0.05)
    simulate(scheduler, 3000)
    spent = simulate(scheduler, 1000)
    assert spent["lucky"] / spent["other"] == pytest.approx(1, rel=0.05)


def test_many_jobs_give_a_queue_no_more_time():
    scheduler, crowded = with_queues(alone=1), Queue(1)
    for job in range(100):
        scheduler.add(crowded, job)
    assert simulate(scheduler, 1000)["alone"] == 500


def test_an_idle_queue_earns_no_credit():
    scheduler = with_queues(early=1)
    simulate(scheduler, 1000)
    scheduler.add(Queue(1), "late")
    assert simulate(scheduler, 100)["early"] >= 49


def test_a_dear_job_begins_later_and_gets_fewer_turns():
    scheduler, queue = Scheduler(), Queue(1)
    scheduler.add(queue, "dear", price=4)
    scheduler.add(queue, "cheap")
    assert simulate(scheduler, 5) == {"cheap": 5}
    spent = simulate(scheduler, 1000, finds=bool)
    assert spent["cheap"] / spent["dear"] == pytest.approx(4, rel=0.1)


def test_a_job_that_finds_nothing_gives_way_and_never_starves():
    scheduler, queue = Scheduler(), Queue(1)
    for job in "dry", "lucky":
        scheduler.add(queue, job)
    simulate(scheduler, 2000, finds="lucky".__eq__)
    assert 10 < simulate(scheduler, 1000, finds="lucky".__eq__)["dry"] < 200


def test_a_hang_holds_up_its_own_job_and_not_its_queue():
    scheduler, queue = with_queues(other=1), Queue(1)
    for job in "hangs", "sibling":
        scheduler.add(queue, job)
    spent = simulate(scheduler, 500, lambda job: 10_000 if job == "hangs" else 1)
    assert spent["hangs"] == 10_000
    assert spent["sibling"] > 200


def test_a_job_that_has_ended_is_gone():
    scheduler = with_queues(only=1)
    scheduler.charge(scheduler.take(), 1, False, again=False)
    assert scheduler.take() is None
