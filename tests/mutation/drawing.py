from itertools import islice

from hypothesis import HealthCheck, settings

PATTERNS = ("once", "many", "burst")
seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)


def draw(plan, data, count=200):
    return list(islice(plan.mutants(data), count))
