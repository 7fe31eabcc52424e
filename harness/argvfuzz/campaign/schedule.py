"""Shares a campaign's time among its targets."""

from collections.abc import Sequence

from argvfuzz.campaign.events import Standing

_TURNS_EACH = 2.5
# A shorter turn would go mostly on starting the workers.
_SHORTEST_TURN = 3.0


def next_turn(standings: Sequence[Standing], total: float, left: float) -> tuple[int, float]:
    """Which target goes next, and for how long.

    Each gets a first turn. Later turns favour those that were still finding something new.
    """
    if len(standings) == 1:
        return 0, left
    length = max(_SHORTEST_TURN, total / len(standings) / _TURNS_EACH)
    waiting = [index for index, standing in enumerate(standings) if not standing.seconds]
    if waiting:
        return waiting[0], min(length, left / len(waiting))
    # Going by quiet time, a target that stays quiet waits until the others are as quiet.
    index = min(range(len(standings)), key=lambda index: standings[index].quiet_seconds)
    return index, length if left > length + _SHORTEST_TURN else left
