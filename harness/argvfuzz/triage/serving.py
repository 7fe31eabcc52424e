"""The far side of a Checker: opens the target, then answers each input with its failures."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

from argvfuzz import compiled
from argvfuzz.execute.channel import serve


def answers(requests: Iterator[Any]) -> Iterator[object]:
    compiled.activate()
    from argvfuzz.inputs.codec import decode_input
    from argvfuzz.observe.ending import Ending, Refusal, last_message
    from argvfuzz.observe.instruments import Instruments
    from argvfuzz.targets.opening import open_target
    from argvfuzz.targets.spec import Spec

    class Noting(Instruments):
        def show(self, ending: Ending, out: str, err: str, refusals: Sequence[Refusal]) -> None:
            said = str(refusals[0]) if ending is Ending.REFUSED and refusals else None
            reply.update(ending=ending, said=said or last_message(0, out, err))

    reply: dict[str, object] = {}
    target = open_target(Spec.from_json(next(requests), "/"), Noting(), sys.argv[1])
    yield []
    for request in requests:
        failures = target.failures(decode_input(bytes.fromhex(request)))
        yield {**reply, "failures": [failure.as_json() for failure in failures]}
        reply.clear()


if __name__ == "__main__":
    serve(answers)
