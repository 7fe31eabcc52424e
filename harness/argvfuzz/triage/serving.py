"""The far side of a Checker: opens the target, then answers each input with its failures."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from argvfuzz import compiled
from argvfuzz.execute.channel import serve

if TYPE_CHECKING:
    from argvfuzz.targets.pipeline import Pipeline


def answers(requests: Iterator[Any]) -> Iterator[object]:
    compiled.activate()
    from argvfuzz.execute.hazards import Hazards
    from argvfuzz.inputs.codec import decode_input
    from argvfuzz.observe.access import Access
    from argvfuzz.observe.ending import Ending, Refusal, last_message
    from argvfuzz.observe.failure import Identity
    from argvfuzz.observe.instruments import Instruments
    from argvfuzz.targets.opening import open_target
    from argvfuzz.targets.spec import Spec

    class Noting(Instruments):
        def accessed(self, access: Access) -> None:
            if hazards:
                hazards.note_access(access)

        def show(self, ending: Ending, out: str, err: str, refusals: Sequence[Refusal]) -> None:
            said = str(refusals[0]) if ending is Ending.REFUSED and refusals else None
            reply.update(ending=ending, said=said or last_message(0, out, err))
            if hazards:
                hazards.note_refusals(refusals)

    reply: dict[str, object] = {}
    spec, scratch = Spec.from_json(next(requests), "/"), sys.argv[1]
    hazards = None
    if command := spec.kind.command(None, anywhere=True):
        hazards = Hazards(scratch, spec.folder, None if spec.kind.python_code else command[0])
    instruments = Noting()
    target = open_target(spec, instruments, scratch)
    if hazards:
        hazards.opened()
    yield []
    for data, sought in requests:
        given = decode_input(bytes.fromhex(data))
        if sought:
            failures = cast("Pipeline", target).failures(given, Identity(*sought))
        else:
            failures = target.failures(given)
        if hazards:
            seen = hazards.take()
            failures = [replace(failure, hazards=seen) for failure in failures]
        yield {**reply, "failures": [failure.as_json() for failure in failures]}
        reply.clear()


if __name__ == "__main__":
    serve(answers)
