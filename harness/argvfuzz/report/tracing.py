"""The confined process that replays inputs under coverage.py, and notes the lines that ran.

Each note is sent at once, so what was noted outlasts a hang or a crash.
"""

import contextlib
import glob
import os
import sys
import time
from collections.abc import Iterator
from importlib.machinery import PathFinder
from importlib.util import find_spec
from typing import Any

import coverage

from argvfuzz.errors import UserError
from argvfuzz.execute.channel import serve
from argvfuzz.inputs.codec import decode_input
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.opening import open_target
from argvfuzz.targets.spec import Spec

_SECONDS_BETWEEN_NOTES = 0.25


def replay(requests: Iterator[Any]) -> Iterator[dict[str, object]]:
    job, scratch = next(requests), sys.argv[1]
    spec, inputs = Spec.from_json(job["target"], "/"), job["inputs"]
    home, own = _sources(spec, job["name"])
    include = [os.path.join(path, "*") if os.path.isdir(path) else path for path in own]
    omit = [os.path.join(path, "**", "*-packages", "*") for path in own]
    meter = coverage.Coverage(data_file=None, config_file=False, include=include, omit=omit)
    meter.start()
    target = open_target(spec, Instruments(), scratch, readable=[*{*map(os.path.dirname, inputs)}])
    noted: dict[str, set[int]] = {}

    def new_lines(done: int) -> dict[str, object]:
        data, news = meter.get_data(), {}
        for file in data.measured_files():
            if fresh := set(data.lines(file) or ()) - noted.setdefault(file, set()):
                noted[file] |= fresh
                news[file] = list(fresh)
        return {"done": done, "lines": news}

    yield {"home": home, "package": own[0], **new_lines(0)}
    last = time.monotonic()
    for index, path in enumerate(inputs):
        yield {"running": index}
        # A run in the same folder may have merged the input away.
        with contextlib.suppress(FileNotFoundError), open(path, "rb") as file:
            target.failures(decode_input(file.read()))
        if time.monotonic() - last > _SECONDS_BETWEEN_NOTES:
            yield new_lines(index + 1)
            last = time.monotonic()
    yield new_lines(len(inputs))


def _sources(spec: Spec, name: str) -> tuple[str, list[str]]:
    """The folder that holds the target's code, and that code: its package, and its neighbours."""
    folders = [*spec.path, spec.folder]
    if ":" not in name:
        from argvfuzz.execute.python.locating import locate

        before, sys.path[:0] = sys.path[:], folders
        location, sys.path[:] = locate(name), before
        if location.script:
            return os.path.dirname(location.script), [location.script]
        name = location.module
    top = name.partition(":")[0].partition(".")[0]
    found = PathFinder.find_spec(top, folders) or (find_spec(top) if top else None)
    if found is None:
        raise UserError(f"{top} can't be imported: there is no such module.")
    package = os.path.realpath([*(found.submodule_search_locations or ()), found.origin or top][0])
    home = os.path.dirname(package)
    shared = glob.glob("*.dist-info", root_dir=home) or home == os.path.dirname(os.__file__)
    return home, [package] if shared else [package, home]


if __name__ == "__main__":
    serve(replay)
