"""The process of the program that `--against` names. It has a sandbox of its own."""

import sys
from collections.abc import Callable, Iterator
from typing import Any

from argvfuzz.errors import UserError
from argvfuzz.execute.channel import serve
from argvfuzz.observe.comparison import ComparisonSetup
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.against.sides import LocalSide, answer
from argvfuzz.targets.opening import open_target
from argvfuzz.targets.pipeline import Pipeline
from argvfuzz.targets.spec import Spec


class _Probing(Instruments):
    """It is run as a fuzzing process runs its own program, with probes but with no search."""

    fuzzing = True

    def trace_imports(self, wanted: Callable[[str, str], bool]) -> None:
        from argvfuzz.engine import instrument

        instrument.trace_imports(wanted)


def answers(requests: Iterator[Any]) -> Iterator[object]:
    opening = next(requests)
    spec = Spec.from_json(opening["target"], "/")
    instruments = _Probing() if opening["fuzzing"] else Instruments()
    instruments.comparison = comparison = ComparisonSetup(shares_workspace=True)
    try:
        pipeline = open_target(spec, instruments, sys.argv[1])
    except UserError as error:
        raise UserError(f"The other program: {error}") from None
    assert isinstance(pipeline, Pipeline)
    side = LocalSide(spec.name, spec, pipeline, aside=False)
    yield {"words": side.words, "root": comparison.root, "package": comparison.package}
    for request in requests:
        yield answer(side, request)


if __name__ == "__main__":
    serve(answers)
