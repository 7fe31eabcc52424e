"""Opens a target in a confined process, to learn its words and the modules that it loads."""

import contextlib
import os
import sys
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from argvfuzz.errors import UserError
from argvfuzz.execute.channel import Channel, serve
from argvfuzz.execute.child import NoAnswer
from argvfuzz.inputs.codec import encode_input
from argvfuzz.mutation.argv.vocabulary import Vocabulary
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.opening import open_target
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.settings import ENV
from argvfuzz.targets.spec import Spec

_TIME_LIMIT = 60.0
_LESSONS, _LINES_A_LESSON, _LEARNING_SECONDS = 10, 20, 5.0


@dataclass(frozen=True)
class TargetSurvey:
    words: list[str]
    seeds: list[list[str]]
    modules: dict[str, str]  # For each top-level module, the folder on the import path that has it.


def survey(spec: Spec) -> TargetSurvey:
    """A program may hang or crash while it is studied, so the last of several answers counts."""
    answer, request = None, spec.as_json("/")
    with (
        contextlib.closing(Channel(__name__, spec[ENV], spec.secrets)) as channel,
        contextlib.suppress(NoAnswer),
    ):
        while True:
            answer = channel.ask(None if answer else request, _TIME_LIMIT)
    if answer is None:
        raise UserError(f"{spec.name} hangs or crashes as it is loaded.")
    return TargetSurvey(**answer)


def _answers(requests: Iterator[Any]) -> Iterator[object]:
    spec, scratch = Spec.from_json(next(requests), "/"), sys.argv[1]
    before = set(sys.modules)
    instruments = Instruments()
    instruments.searching = spec.kind.learns_words
    target = open_target(spec, instruments, scratch)
    deadline = time.monotonic() + _LEARNING_SECONDS
    tried: list[list[str]] = []
    for _ in range(_LESSONS):
        known = target.vocabulary()
        seeds = [*map(list, known.seeds), *tried]
        yield vars(TargetSurvey(sorted(set(_words(known))), seeds, _modules(before)))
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


if __name__ == "__main__":
    serve(_answers)
