"""Holds a program's target to its promises."""

import functools
from dataclasses import replace
from typing import TYPE_CHECKING

from argvfuzz.observe.failure import DIFFERENCE, PROMISE, PROMISES, VARIES, Failure
from argvfuzz.targets.settings import AGAINST, Setting

if TYPE_CHECKING:
    from argvfuzz.targets.pipeline import Pipeline
    from argvfuzz.targets.spec import Spec

CHECK: Setting[tuple[str, ...]] = Setting(
    "check", (), "Hold each run of the program to this function.", "MODULE:FUNCTION"
)
IGNORE: Setting[tuple[str, ...]] = Setting(
    "ignore", (), "Leave out this promise, or differences.", "CHECK", says_what=False, excuses=True
)
IGNORABLE = (*PROMISES, DIFFERENCE)


def held_to_promises(pipeline: "Pipeline", spec: "Spec") -> "Pipeline":
    from argvfuzz.oracles.endless import unless_endless
    from argvfuzz.oracles.promises.promises import Promises
    from argvfuzz.search.stages.repeats import repeat

    promises = Promises(
        pipeline.executor,
        pipeline.timeouts,
        pipeline.search.syntax.guide,
        program=spec.kind.program,
        own=spec[CHECK],
        ignored=spec[IGNORE],
        fuzzing=pipeline.instruments.fuzzing,
        compared=AGAINST in spec,
        timed=pipeline.instruments.timed,
        kept=pipeline.instruments.reseeded,
        ask_again=functools.partial(repeat, pipeline.search),
    )
    sampling, full = (
        [unless_endless(it, promises.whole_manual) for it in oracles]
        for oracles in (pipeline.oracles, pipeline.full_oracles or pipeline.oracles)
    )
    # The other oracles may run the program again, after which its files are gone.
    return replace(
        pipeline,
        oracles=[promises.own, *sampling, promises.while_fuzzing],
        full_oracles=[promises.own, *full, promises],
    )


def checks_hash_seeds(spec: "Spec") -> bool:
    """Whether `varies` would have to start a new Python for each line."""
    kind = spec.kind
    return IGNORE in kind.settings and bool(kind.python_code) and VARIES not in spec[IGNORE]


def narrowed_to(failure: Failure, spec: "Spec") -> "Spec":
    """Without the checks that are not the failure's, which would only slow its shrinking."""
    if IGNORE not in spec.kind.settings:
        return spec
    others = (it for it in IGNORABLE if it != failure.check or it in spec[IGNORE])
    return spec.replace(ignore=tuple(others), check=spec[CHECK] * (failure.check == PROMISE))
