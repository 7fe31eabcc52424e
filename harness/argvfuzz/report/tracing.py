"""The confined process that replays inputs under coverage.py, and notes the lines that ran.

Each note is a line of JSON in a file, so what was noted outlasts a hang or a crash.
"""

import contextlib
import glob
import json
import os
import sys
import time
from importlib.machinery import PathFinder
from importlib.util import find_spec
from posix import _exit  # A target replaces the one in `os`.

import coverage

from argvfuzz.errors import UserError
from argvfuzz.execute.processes import out_of_reach
from argvfuzz.inputs.codec import decode_input
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.opening import open_target
from argvfuzz.targets.spec import Spec

_SECONDS_BETWEEN_NOTES = 0.25


def replay(spec: Spec, name: str, inputs: list[str], scratch: str, notes: int) -> None:
    home, own = _sources(spec, name)
    include = [os.path.join(path, "*") if os.path.isdir(path) else path for path in own]
    omit = [os.path.join(path, "**", "*-packages", "*") for path in own]
    meter = coverage.Coverage(data_file=None, config_file=False, include=include, omit=omit)
    meter.start()
    target = open_target(spec, Instruments(), scratch, readable=[*{*map(os.path.dirname, inputs)}])
    noted: dict[str, set[int]] = {}

    def note_lines(done: int) -> float:
        data, news = meter.get_data(), {}
        for file in data.measured_files():
            if fresh := set(data.lines(file) or ()) - noted.setdefault(file, set()):
                noted[file] |= fresh
                news[file] = list(fresh)
        _note(notes, done=done, lines=news)
        return time.monotonic()

    _note(notes, home=home, package=own[0])
    last = note_lines(0)
    for index, path in enumerate(inputs):
        _note(notes, running=index)
        # A run in the same folder may have merged the input away.
        with contextlib.suppress(FileNotFoundError), open(path, "rb") as file:
            target.failures(decode_input(file.read()))
        if time.monotonic() - last > _SECONDS_BETWEEN_NOTES:
            last = note_lines(index + 1)
    note_lines(len(inputs))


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


def _note(notes: int, **note: object) -> None:
    os.write(notes, json.dumps(note).encode() + b"\n")


def main(job_file: str, scratch: str, descriptor: str) -> None:
    notes = out_of_reach(int(descriptor))
    with open(job_file) as file:
        job = json.load(file)
    try:
        replay(Spec.from_json(job["target"], "/"), job["name"], job["inputs"], scratch, notes)
    except UserError as error:
        _note(notes, error=str(error))
    _exit(0)  # The target's threads and exit handlers are not waited for.


if __name__ == "__main__":
    main(*sys.argv[1:])
