"""The far side of a Checker: opens the target, then answers each input with its failures."""

import sys
from collections.abc import Iterator
from typing import Any

from argvfuzz import compiled
from argvfuzz.execute.channel import serve


def answers(requests: Iterator[Any]) -> Iterator[object]:
    compiled.activate()
    from argvfuzz.inputs.codec import decode_input
    from argvfuzz.observe.instruments import Instruments
    from argvfuzz.targets.opening import open_target
    from argvfuzz.targets.spec import Spec

    target = open_target(Spec.from_json(next(requests), "/"), Instruments(), sys.argv[1])
    yield []
    for request in requests:
        failures = target.failures(decode_input(bytes.fromhex(request)))
        yield [failure.as_json() for failure in failures]


if __name__ == "__main__":
    serve(answers)
