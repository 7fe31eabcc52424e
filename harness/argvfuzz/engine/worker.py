"""A fuzzing process under a supervisor. It notes a failure in the staging folder and goes on."""

import collections
import functools
import json
import os
import sys
import tempfile
from os import _exit
from typing import Any, NoReturn

from argvfuzz import compiled
from argvfuzz.errors import UserError
from argvfuzz.targets.processes import out_of_reach

# The staging folder's contents.
JOB = "job.json"
BOARD = "board"
NOTES = "notes"
AVOID = "avoid"
ARTIFACTS = "artifacts"
CORPUS = "corpus"
TEMPORARY = "tmp"
SCRATCH = "scratch"
WRITTEN_BY_LIBFUZZER = (ARTIFACTS, CORPUS, TEMPORARY)


def work(staging: str, notes: int, argv: list[str]) -> None:
    compiled.activate()
    from argvfuzz.engine.board import Board
    from argvfuzz.engine.feedback import FuzzingInstruments
    from argvfuzz.engine.flags import Flags
    from argvfuzz.targets.failure import Failure, Identity
    from argvfuzz.targets.opening import open_target
    from argvfuzz.targets.spec import Spec

    if Flags.among(argv).delegate():
        from argvfuzz.engine.fuzzing import start_children

        start_children(argv)
    with open(os.path.join(staging, JOB)) as file:
        job = json.load(file)
    hits: collections.Counter[Identity] = collections.Counter()

    def report(words: list[str], failure: Failure) -> None:
        hits[failure.identity] += 1
        # The first hit may not replay, so later ones are offered too, ever more rarely.
        if hits[failure.identity].bit_count() == 1:
            _note(notes, {"argv": words, "failure": failure.as_json()})

    spec = Spec.from_json(job["target"], "/")
    board = Board.open(os.path.join(staging, BOARD))
    row = board.claim_row()
    scratch = tempfile.mkdtemp(dir=os.path.join(staging, SCRATCH))
    writable = [os.path.join(staging, name) for name in WRITTEN_BY_LIBFUZZER]
    target = open_target(spec, FuzzingInstruments(row, board.goals), scratch, writable)
    from argvfuzz.engine import fuzzing

    loop = fuzzing.make_loop(spec, target, report, board.header, row)
    if job["plan"]:
        loop.plan = fuzzing.plan_mutator(job["plan"], spec, functools.partial(_give_up, notes))
    for entry in os.scandir(os.path.join(staging, AVOID)):
        with open(entry, "rb") as fatal:
            loop.avoided.add(fatal.read())
    fuzzing.fuzz(argv, loop)


def _note(notes: int, note: dict[str, Any]) -> None:
    # One write in append mode keeps the lines of several workers apart.
    os.write(notes, json.dumps(note, default=repr).encode() + b"\n")


def _give_up(notes: int, error: UserError) -> NoReturn:
    _note(notes, {"error": str(error)})
    _exit(2)


def main(launcher: str, *flags: str) -> None:
    staging = os.path.dirname(launcher)
    notes = out_of_reach(os.open(os.path.join(staging, NOTES), os.O_WRONLY | os.O_APPEND))
    try:
        work(staging, notes, [launcher, *flags])
    except UserError as error:
        _give_up(notes, error)


if __name__ == "__main__":
    main(*sys.argv[1:])
