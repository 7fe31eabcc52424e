"""The confined process that replays inputs under coverage.py, and notes the lines that ran.

Each note is sent at once, so what was noted outlasts a hang or a crash.
"""

import contextlib
import os
import sys
import sysconfig
import time
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import coverage

import argvfuzz
from argvfuzz.errors import UserError
from argvfuzz.execute.channel import serve
from argvfuzz.inputs.codec import decode_input
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.opening import open_target
from argvfuzz.targets.spec import Spec

_SECONDS_BETWEEN_NOTES = 0.25


def replay(requests: Iterator[Any]) -> Iterator[dict[str, object]]:
    job, scratch = next(requests), sys.argv[1]
    spec, inputs = Spec.from_json(job["target"], "/").replace(against=""), job["inputs"]
    named = job["name"].partition(":")[0].partition(".")[0]
    # All that runs is measured, as the target may be a wrapper around another package. Unless it
    # is told to include them, coverage.py leaves out installed packages.
    meter = coverage.Coverage(data_file=None, config_file=False, include="*", omit=_omitted(named))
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

    yield {"package": _package(job["name"]), **new_lines(0)}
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


def _omitted(named: str) -> list[str]:
    """Patterns for our own code and the standard library, unless the target is part of them."""
    patterns = [
        os.path.join(it.__path__[0], "*") for it in (argvfuzz, coverage) if it.__name__ != named
    ]
    if named not in sys.stdlib_module_names:
        # site-packages may lie in the standard library's folder, so its entries are named singly.
        for entry in os.scandir(sysconfig.get_path("stdlib")):
            if entry.name.removesuffix(".py") in sys.stdlib_module_names:
                patterns.append(os.path.join(entry, "*") if entry.is_dir() else entry.path)
    return patterns


def _package(name: str) -> str:
    """The file or the folder of the code that the target names."""
    from argvfuzz.execute.python.locating import locate, locate_script

    if ":" not in name or os.sep in name:
        location = locate_script(name) if os.sep in name else locate(name)
        if location.package == "__main__":
            return os.path.realpath(location.script or name)
        name = location.module
    top = name.partition(":")[0].partition(".")[0]
    found = find_spec(top)
    if found is None:
        raise UserError(f"{top} can't be imported: there is no such module.")
    return os.path.realpath([*(found.submodule_search_locations or ()), found.origin or top][0])


if __name__ == "__main__":
    serve(replay)
