"""Opens a target in a confined process, to learn its words and the modules that it loads."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from posix import _exit  # A target replaces the one in `os`.

from argvfuzz.errors import UserError
from argvfuzz.execute.processes import Group, out_of_reach, python_module
from argvfuzz.generate.vocabulary import Vocabulary
from argvfuzz.inputs.codec import encode_input
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.opening import open_target
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.spec import Spec

_TIME_LIMIT = 60.0
_LESSONS, _LINES_A_LESSON, _LEARNING_SECONDS = 10, 20, 5.0


@dataclass(frozen=True)
class Survey:
    words: list[str]
    seeds: list[list[str]]
    modules: dict[str, str]  # For each top-level module, the folder on the import path that has it.


def survey(spec: Spec) -> Survey:
    """A program may hang or crash while it is studied, so the last of several answers counts."""
    with (
        tempfile.TemporaryDirectory(prefix="argvfuzz-", ignore_cleanup_errors=True) as scratch,
        tempfile.TemporaryFile("a+b") as answers,
    ):
        words = [json.dumps(spec.as_json("/")), scratch, str(answers.fileno())]
        command = [*python_module(__name__), *words]
        group = Group(command, {}, [answers.fileno()], stderr=subprocess.DEVNULL)
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                group.process.wait(_TIME_LIMIT)
        finally:
            group.end()
        answers.seek(0)
        whole = [line for line in answers if line.endswith(b"\n")]
    answer = json.loads(whole[-1]) if whole else f"{spec.name} hangs or crashes as it is loaded."
    if isinstance(answer, str):
        raise UserError(answer)
    return Survey(**answer)


def _answers(spec: Spec, scratch: str) -> Iterator[Survey]:
    before = set(sys.modules)
    target = open_target(spec, Instruments(), scratch)
    deadline = time.monotonic() + _LEARNING_SECONDS
    tried: list[list[str]] = []
    for _ in range(_LESSONS):
        known = target.vocabulary()
        seeds = [*map(list, known.seeds), *tried]
        yield Survey(sorted(set(_words(known))), seeds, _modules(before))
        if not spec.kind.learns_words or time.monotonic() > deadline:
            return
        tried += _study(target)


def _study(target: Target) -> Iterator[list[str]]:
    """Run some lines, since a program's words are known only once it has; give those that pass."""
    for _ in range(_LINES_A_LESSON):
        given = target.suggestion()
        if given is not None and not target.sample(given, zlib.crc32(encode_input(given))):
            yield given.argv


def _words(vocabulary: Vocabulary) -> Iterator[str]:
    yield from vocabulary.words
    for level in {id(it): it for command in vocabulary.commands for it in command.levels}.values():
        yield from (word for spelling in level.spellings for word in spelling)
        for option in level.options:
            yield from (*option.flags, *option.negations, *option.values.usual)
        for operand in level.operands:
            yield from operand.values.usual


def _modules(before: set[str]) -> dict[str, str]:
    found = {}
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if name not in before and isinstance(file, str):
            # A module may be known by a second name, which says nothing of its place.
            relative = os.sep + name.replace(".", os.sep)
            folder, known, _ = file.removesuffix("/__init__.py").rpartition(relative)
            if known:
                found[name.partition(".")[0]] = folder
    return found


def main(settings: str, scratch: str, descriptor: str) -> None:
    with open(out_of_reach(int(descriptor)), "w", buffering=1) as out:
        try:
            for answer in _answers(Spec.from_json(json.loads(settings), "/"), scratch):
                print(json.dumps(vars(answer)), file=out)
        except UserError as error:
            print(json.dumps(str(error)), file=out)
    _exit(0)  # The target's threads and exit handlers are not waited for.


if __name__ == "__main__":
    main(*sys.argv[1:])
