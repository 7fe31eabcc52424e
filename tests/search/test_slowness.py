import pytest

from argvfuzz.search.slowness import SlowCommands


def share_of_the_slow(costs):
    """With as many jobs for each command as for any other."""
    slow, spent = SlowCommands(), dict.fromkeys(costs, 0)
    for _ in range(5000):
        for command, cost in costs.items():
            if not slow.wait_for(command):
                slow.note(command, cost, worked=True)
                spent[command] += cost
    return sum(spent[it] for it in costs if costs[it] > 1) / sum(spent.values())


@pytest.mark.parametrize(("quick", "slow", "share"), [(1, 1, 0.5), (3, 1, 0.25), (30, 1, 0.15)])
def test_slow_commands_get_the_time_that_their_number_earns(quick, slow, share):
    costs = dict(enumerate([1] * quick + [50] * slow))
    assert share_of_the_slow(costs) == pytest.approx(share, abs=0.02)


def test_a_program_that_is_slow_on_every_line_never_waits():
    slow = SlowCommands()
    for command in "abab":
        slow.note(command, 80, worked=True)
    assert not slow.wait_for("a")


def test_quick_refusals_dont_make_a_command_quick():
    slow = SlowCommands()
    slow.note("list", 1, worked=True)
    slow.note("build", 500, worked=True)
    for _ in range(50):
        slow.note("build", 1, worked=False)
    assert slow.wait_for("build") == 500
