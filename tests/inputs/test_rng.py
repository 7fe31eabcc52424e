import itertools
from collections import Counter

import pytest

from argvfuzz.rng import NativeRng, Rng


@pytest.mark.parametrize("kind", [Rng, NativeRng])
def test_a_seed_gives_one_sequence(kind):
    first, again, other = ([it.random() for _ in range(5)] for it in map(kind, (1, 1, 2)))
    assert first == again != other


@pytest.mark.parametrize("kind", [Rng, NativeRng])
@pytest.mark.parametrize("seed", [0, 1, 2**32 - 1])
def test_a_draw_does_not_follow_from_the_two_before(kind, seed):
    rng = kind(seed)
    counts = Counter((rng.below(4), rng.below(4), rng.below(4)) for _ in range(32_000))
    assert set(counts) == set(itertools.product(range(4), repeat=3))
    assert all(400 < count < 600 for count in counts.values())
