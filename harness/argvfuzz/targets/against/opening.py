"""Opens a program together with the one that it is compared with."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace

from argvfuzz.errors import UserError
from argvfuzz.observe.comparison import ComparisonSetup
from argvfuzz.observe.failure import DIFFERENCE
from argvfuzz.observe.instruments import Instruments
from argvfuzz.oracles.against.both import BothSides
from argvfuzz.oracles.against.oracle import Differences, Preexisting
from argvfuzz.oracles.against.pair import OURS, THEIRS, Pair
from argvfuzz.oracles.against.side import Side
from argvfuzz.oracles.oracle import Oracle
from argvfuzz.search.stages.differences import OtherProgram
from argvfuzz.targets.against.naming import other_of
from argvfuzz.targets.against.sides import LocalSide, RemoteSide
from argvfuzz.targets.pipeline import Pipeline
from argvfuzz.targets.promises import IGNORE
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.settings import AGAINST
from argvfuzz.targets.spec import Spec


def open_compared(
    spec: Spec, instruments: Instruments, scratch: str, open_ours: Callable[[Sequence[str]], Target]
) -> Target:
    """`open_ours` confines this process, which may then also read the paths that it is given."""
    other, fuzzing = other_of(spec), instruments.fuzzing
    comparison = instruments.comparison = ComparisonSetup()
    theirs: Side | None = None
    if spec.kind.python_code or other.spec.kind.python_code:
        theirs = remote = RemoteSide(other.name, other.spec, scratch, fuzzing=fuzzing)
        package, root = remote.start()
        inside = os.path.join(os.path.realpath(other.tree), "")
        if other.tree and not os.path.join(os.path.realpath(root), "").startswith(inside):
            raise UserError(
                f"{AGAINST.flag}: {package} is imported from {root}, and not from {other.name}."
            )
        comparison.shares_workspace = True
        if other.tree and fuzzing:
            comparison.old_root = root
            comparison.trees = [(other.repository, other.tree)] * bool(other.repository)
    ours = _pipeline(open_ours([other.tree] if other.tree else [*other.spec.kind.code]))
    if theirs is None:
        quiet = Instruments()
        quiet.comparison = comparison
        opened = _pipeline(other.spec.kind.open(quiet, scratch))
        theirs = LocalSide(other.name, other.spec, opened, aside=False)
    name = spec.name if spec.name != other.name else "this program"
    sides = LocalSide(name, spec, ours, aside=True), theirs
    pair = Pair(sides, ours.timeouts.full_limits, instruments.remark, versions=bool(other.tree))
    changed, compares = comparison.changed_lines, DIFFERENCE not in spec[IGNORE]
    both = BothSides(ours.executor, pair, changed, hurried=fuzzing, compares=compares)

    def oracles(own: Sequence[Oracle], hurried: bool) -> list[Oracle]:
        differences = Differences(pair, both, hurried=hurried)
        return [Preexisting(own, pair, both, differences if compares else None), differences]

    def help_of(path: tuple[str, ...]) -> tuple[str, str]:
        return pair.manuals.of_side(OURS, path).text, pair.manuals.of_side(THEIRS, path).text

    ours.search.add_part(OtherProgram(help_of, pair.lacking))
    return replace(
        ours,
        executor=both,
        oracles=oracles(ours.oracles, fuzzing),
        full_oracles=oracles(ours.full_oracles or ours.oracles, False),
    )


def _pipeline(target: Target) -> Pipeline:
    assert isinstance(target, Pipeline)
    return target
