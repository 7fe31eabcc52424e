"""Patterns: how many mutations make one mutant, and where they fall."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from argvfuzz.mutation.formats.layout import MOVES, Move
from argvfuzz.mutation.mutators import Mutator
from argvfuzz.mutation.places import Region, Step, start_of
from argvfuzz.mutation.weights import Weighted
from argvfuzz.rng import Rng

_MOST = 16
_BURST_REACH = 8  # Bytes to either side of a burst's first change.


class Site(NamedTuple):
    """One scope as found in one input. Places are in order of their starts."""

    mix: Weighted[str]
    mutators: Mapping[str, Mutator]
    values: Sequence[Region]
    moves: Mapping[Move, Sequence[Region]] | None = None  # Only in a document.

    def step(self, rng: Rng, near: Region | None = None) -> Step:
        name = self.mix.draw(rng)
        places = self.values
        if self.moves and name in MOVES:
            places = self.moves.get(MOVES[name]) or places
        if near:
            at = bisect_left(places, near.start, key=start_of)
            places = places[max(0, at - 2) : at + 6]
        return places[0] if len(places) == 1 else rng.choice(places), self.mutators[name]


MutationPattern = Callable[[Weighted[Site], Rng], list[Step]]


def once(sites: Weighted[Site], rng: Rng) -> list[Step]:
    return [sites.draw(rng).step(rng)]


def many(sites: Weighted[Site], rng: Rng) -> list[Step]:
    steps = [sites.draw(rng).step(rng)]
    while len(steps) < _MOST and rng.random() < 0.6:
        steps.append(sites.draw(rng).step(rng))
    return steps


def burst(sites: Weighted[Site], rng: Rng) -> list[Step]:
    site, more = sites.draw(rng), rng.between(1, 5)
    place, first = site.step(rng)
    if site.moves is not None:
        return [(place, first), *(site.step(rng, near=place) for _ in range(more))]
    others = [site.mutators[site.mix.draw(rng)] for _ in range(more)]
    return [(place, partial(_close_together, first, others))]


def _close_together(first: Mutator, others: list[Mutator], data: bytes, rng: Rng) -> bytes:
    changed = first(data, rng)
    size = min(len(data), len(changed))
    difference = int.from_bytes(data[:size]) ^ int.from_bytes(changed[:size])
    at = size - (difference.bit_length() + 7) // 8 if changed != data else rng.below(size)
    start, end = max(0, at - _BURST_REACH), at + _BURST_REACH
    window = changed[start:end]
    for mutator in others:
        window = mutator(window, rng)
    return changed[:start] + window + changed[end:]


PATTERNS: dict[str, MutationPattern] = {"once": once, "many": many, "burst": burst}
