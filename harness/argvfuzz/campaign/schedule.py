"""Shares a campaign's time among its targets."""

import math
from collections.abc import Sequence

from argvfuzz.campaign.events import Standing

_TURNS_EACH = 2.5
# A shorter turn would go mostly on starting the workers.
_SHORTEST_TURN = 3.0
_SHORTEST_FIRST_TURN = 0.05


def next_turn(standings: Sequence[Standing], total: float, left: float) -> tuple[int, float]:
    """Which target goes next, and for how long.

    Each gets a first turn, a longer one if it is large. Later turns favour those that were still
    finding something new.
    """
    if len(standings) == 1:
        return 0, left
    length = max(_SHORTEST_TURN, total / len(standings) / _TURNS_EACH)
    waiting = [index for index, standing in enumerate(standings) if not standing.seconds]
    if waiting:
        sizes = _sizes(standings)
        share = left * sizes[waiting[0]] / sum(sizes[index] for index in waiting)
        return waiting[0], max(_SHORTEST_FIRST_TURN, min(length, share))
    # Going by quiet time, a target that stays quiet waits until the others are as quiet.
    index = min(range(len(standings)), key=lambda index: standings[index].quiet_seconds)
    return index, length if left > length + _SHORTEST_TURN else left


def _sizes(standings: Sequence[Standing]) -> list[float]:
    """By the root of their goals. One without a grammar counts as much as the largest."""
    largest = max(standing.goals for standing in standings) or 1
    return [math.sqrt(standing.goals or largest) for standing in standings]
