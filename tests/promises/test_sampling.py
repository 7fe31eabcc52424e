from argvfuzz.inputs.input import Input
from argvfuzz.oracles.promises.sampling import Candidate, Sampler


def test_further_runs_take_at_most_a_fifth_and_what_waits_gets_its_turn():
    now, spent, asked, judged = [0.0], 0, [], []
    sampler = Sampler(asked.append, lambda: now[0])
    for step in range(2000):
        given = asked.pop() if asked else Input([str(step if step < 20 else 0)])
        now[0] += 1
        for check in "ab":
            if sampler.admits(check, Candidate(given, given.argv, 0)):
                sampler.charge(check, 3, 5)
                now[0] += 5
                spent += 5
                judged.append((check, *given.argv))
        sampler.end_input(1, 1)
        assert step < 200 or spent <= now[0] / 5
    assert len(set(judged)) > 30


def test_a_slow_input_is_judged_only_once_its_time_is_earned():
    now = [0.0]
    slow = Candidate(Input(["a"]), ["a"], 0, seconds=1.0)
    early, late = Sampler(print, lambda: now[0]), Sampler(print, lambda: now[0])
    assert not early.admits("check", slow)
    now[0] = 20.0
    assert late.admits("check", slow)
