"""A fuzzing process under a supervisor. It notes a failure in the staging folder and goes on."""

import collections
import functools
import gc
import os
import sys
import tempfile
from json import dumps, load  # A target may replace those in `json`.
from posix import _exit  # A target replaces the one in `os`.
from typing import Any, NoReturn

from argvfuzz import compiled
from argvfuzz.errors import UserError
from argvfuzz.execute.processes import out_of_reach

# The staging folder's contents.
JOB = "job.json"
MATERIAL = "material"
STATS = "stats"
NOTES = "notes"
AVOID = "avoid"
ARTIFACTS = "artifacts"
CORPUS = "corpus"
TEMPORARY = "tmp"
SCRATCH = "scratch"
WRITTEN_BY_LIBFUZZER = (ARTIFACTS, CORPUS, TEMPORARY)

# libFuzzer's parent would delete a job's log, so its jobs inherit its own under this number.
_SUPERVISORS_LOG = 199
_INTERRUPTED = 72  # A job that ends with this status ends the parent too.
_SHORTEST_JOB = 30  # libFuzzer's first jobs last a second or two, less than a worker's start-up.
# A full collection walks the corpus and all modules, and would take up to a tenth of the time.
# Young ones stay frequent, because garbage may hold open files.
_COLLECTION_THRESHOLDS = 2000, 10, 100


def work(staging: str, notes: int, argv: list[str]) -> None:
    gc.set_threshold(*_COLLECTION_THRESHOLDS)
    compiled.activate()
    from argvfuzz.engine.feedback import FuzzingInstruments
    from argvfuzz.engine.flags import Flags, paths_in
    from argvfuzz.engine.loading import Loading
    from argvfuzz.engine.shared_stats import JOBS, STOP, SharedStats, private_row
    from argvfuzz.inputs.codec import encode_input
    from argvfuzz.inputs.input import Input
    from argvfuzz.observe.failure import Failure, Identity
    from argvfuzz.observe.other_workers import OtherWorkers
    from argvfuzz.project_files import holds_credentials
    from argvfuzz.targets.opening import open_target
    from argvfuzz.targets.spec import Spec

    flags = Flags.among(argv)
    if flags.delegate():
        from argvfuzz.engine.fuzzing import start_children

        os.dup2(2, _SUPERVISORS_LOG)
        start_children(argv)
    stats = SharedStats.open(os.path.join(staging, STATS))
    if "stop_file" in flags:  # A job of -fork.
        if stats.header[STOP]:
            _exit(_INTERRUPTED)
        os.dup2(_SUPERVISORS_LOG, 2)
        argv.append(f"-max_total_time={max(_SHORTEST_JOB, flags.number('max_total_time'))}")
    with open(os.path.join(staging, JOB)) as file:
        job = load(file)
    hits: collections.Counter[tuple[Identity, bool, bool]] = collections.Counter()

    def report(given: Input, failure: Failure) -> None:
        key = failure.identity, failure.preexisting, False
        # A well-formed input is the better finding, however rare it is among malformed ones.
        better = *key[:2], True
        if spec.kind.runs_once and not hits[better]:
            from argvfuzz.oracles.form import is_well_formed  # Its parsers wait for the target's.

            key = better if is_well_formed(given, failure) else key
        hits[key] += 1
        # The first hit may not replay, so later ones are offered too, ever more rarely.
        if hits[key].bit_count() == 1:
            # An input from an earlier run may have what was no secret then.
            data = secrets.hide(encode_input(given), b"x")
            _note(notes, {"input": data.hex(), "failure": failure.as_json()})

    spec = Spec.from_json(job["target"], "/")
    secrets = spec.secrets  # The target may change its environment.
    # A merge runs old inputs again, and has to finish when the fuzzing has stopped.
    merging = "merge_inner" in flags
    header, row = (private_row(), private_row()) if merging else (stats.header, stats.claim_row())
    scratch = tempfile.mkdtemp(dir=os.path.join(staging, SCRATCH))
    writable = [os.path.join(staging, name) for name in WRITTEN_BY_LIBFUZZER]
    plan = [job["plan"], os.path.dirname(job["plan"])] if job["plan"] else []
    readable = [staging, *paths_in(argv), *plan]
    stages = None if merging else stats.stages
    instruments = FuzzingInstruments(row, stats.goals, functools.partial(_note, notes), stages)
    instruments.others = OtherWorkers(max(0, header[JOBS] - 1), stats.recent)
    instruments.has_plan = bool(job["plan"])
    if os.path.exists(material := os.path.join(staging, MATERIAL)):
        instruments.material_file = material
    instruments.seed = flags.number("seed") or os.getpid()
    instruments.timed = not flags.number("runs")

    def remark_on(path: str) -> None:
        if not holds_credentials(name := os.path.relpath(path, spec.folder)):
            instruments.remark(f"No input has the values of {name}, as git doesn't track it.")

    if secrets.files:
        secrets.files.on_file = remark_on
    target = open_target(spec, instruments, scratch, writable, readable)
    from argvfuzz.engine import fuzzing

    loop = fuzzing.make_loop(spec, target, report, header, row)
    loop.loads = Loading(stats.header, functools.partial(_note, notes), merging)
    if job["plan"]:
        loop.plan = fuzzing.plan_mutator(job["plan"], spec, functools.partial(_give_up, notes))
    for entry in os.scandir(os.path.join(staging, AVOID)):
        with open(entry, "rb") as fatal:
            loop.avoided.add(fatal.read())

    def tell_of(fault: str) -> None:
        os.write(2, fault.encode(errors="backslashreplace"))
        name = fault.strip().rpartition("\n")[2].partition(":")[0]
        instruments.remark(f"A fault in argvfuzz itself ({name}) ended a worker. The log has it.")

    fuzzing.fuzz(argv, loop, secrets, tell_of)


def _note(notes: int, note: dict[str, Any]) -> None:
    # One write in append mode keeps the lines of several workers apart.
    os.write(notes, dumps(note, default=repr).encode() + b"\n")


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
