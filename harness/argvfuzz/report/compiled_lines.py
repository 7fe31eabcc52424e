"""Line coverage of a compiled program, from a confined replay of its working corpus."""

import contextlib
import os
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from argvfuzz.errors import UserError
from argvfuzz.execute.channel import Channel, serve
from argvfuzz.execute.child import NoAnswer
from argvfuzz.report.lines import TIME_LIMIT, LineCoverage, SourceFile
from argvfuzz.targets.settings import ENV
from argvfuzz.targets.spec import Spec

_READING_SECONDS = 300.0  # For the debugging information of a large program.
_LONGEST_INPUT = 1.0  # Seconds. The corpus holds no input that takes as long.


def measure(spec: Spec, inputs: Sequence[Path], seconds: float = TIME_LIMIT) -> LineCoverage:
    spec = spec.replace(against=None)
    job = {"target": spec.as_json("/"), "inputs": [*map(os.path.abspath, inputs)], "time": seconds}
    with contextlib.closing(Channel(__name__, spec[ENV], spec.secrets)) as channel:
        try:
            answer = channel.ask(job, seconds + _READING_SECONDS)
        except NoAnswer:
            raise UserError(f"the replay of {spec.name} did not finish.") from None
    files = list(_sources(answer["statements"], answer["reached"], spec))
    if not files:
        raise UserError(f"the source of {spec.name} is not where it was when it was built.")
    return LineCoverage(files, len(inputs), answer["replayed"], answer["fatal"])


def _sources(
    statements: dict[str, list[int]], reached: dict[str, list[int]], spec: Spec
) -> Iterator[SourceFile]:
    paths = sorted(path for path in statements if os.path.isabs(path) and os.path.isfile(path))
    root = os.path.commonpath(map(os.path.dirname, paths)) if paths else ""
    for path in paths:
        with contextlib.suppress(OSError):
            text = spec.secrets.hide(Path(path).read_bytes()).decode("utf-8-sig", "replace")
            lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
            own = frozenset(number for number in statements[path] if number <= len(lines))
            missed = own.difference(reached.get(path, ()))
            if own:
                yield SourceFile(os.path.relpath(path, root), lines, own, missed, frozenset())


def _replay(requests: Iterator[Any]) -> Iterator[dict[str, object]]:
    from argvfuzz.execute.executable.forkserver import ForkServer
    from argvfuzz.execute.executable.line_tables import statements_in
    from argvfuzz.execute.limits import Limits
    from argvfuzz.inputs.codec import decode_input
    from argvfuzz.observe.instruments import Instruments
    from argvfuzz.targets.opening import open_target
    from argvfuzz.targets.pipeline import Pipeline

    job, scratch = next(requests), sys.argv[1]
    spec, inputs = Spec.from_json(job["target"], "/"), job["inputs"]
    target = open_target(spec, Instruments(), scratch, readable=[*{*map(os.path.dirname, inputs)}])
    assert isinstance(target, Pipeline)
    server = target.executor
    assert isinstance(server, ForkServer)
    lines = {at: it for module in server.covered() for at, it in statements_in(module).items()}
    server.watch_lines(list(lines))
    deadline, replayed, fatal = time.monotonic() + job["time"], 0, 0
    for path in inputs:
        if time.monotonic() > deadline:
            break
        # A run in the same folder may have merged the input away.
        with contextlib.suppress(FileNotFoundError):
            outcome = server.run(decode_input(Path(path).read_bytes()), Limits(_LONGEST_INPUT))
            fatal += outcome.broke or outcome.hung
        replayed += 1
    yield {
        "statements": _by_file(lines.values()),
        "reached": _by_file(lines[address] for address in server.reached_lines()),
        "replayed": replayed - fatal,
        "fatal": fatal,
    }


def _by_file(groups: Iterable[set[tuple[str, int]]]) -> dict[str, list[int]]:
    numbers = defaultdict(list)
    for path, number in set().union(*groups):
        numbers[path].append(number)
    return numbers


if __name__ == "__main__":
    serve(_replay)
