"""What an input costs its job, in the scheduler's units: usual inputs."""

from argvfuzz.execute.executor import Outcome

_TRACING_COST = 3
_LEAST_COST = 0.2
_FIRST_USUAL = 0.005
_MEMORY = 20  # The usual time is that of about so many of the latest inputs.


class Ticks:
    """One unit for each whole tick of the run itself, and at least one.

    So the search of a program that is quicker than a tick repeats with its seed.
    """

    def __init__(self, tick: float) -> None:
        self._tick = tick

    def __call__(self, outcome: Outcome, seconds: float) -> float:
        return max(_TRACING_COST if outcome.traced else 1, outcome.seconds // self._tick)


class Stopwatch:
    """All the time that it took to make, run and judge the input, over what that usually takes."""

    def __init__(self) -> None:
        self._usual = _FIRST_USUAL

    def __call__(self, outcome: Outcome, seconds: float) -> float:
        if not outcome.traced:
            self._usual += (min(seconds, self._usual * 3) - self._usual) / _MEMORY
        return max(_LEAST_COST, seconds / self._usual)
