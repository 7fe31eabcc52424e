"""Hands a target to Atheris."""

from collections.abc import Callable, Sequence
from typing import NoReturn

import atheris

from argvfuzz import compiled
from argvfuzz.engine.loop import Loop
from argvfuzz.rng import Rng
from argvfuzz.targets.failure import Failure
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.spec import Kind, Spec

_LONGEST_WORD = 256


def make_loop(
    spec: Spec,
    target: Target,
    report: Callable[[list[str], Failure], None],
    header: memoryview,
    row: memoryview,
    plan: str | None = None,
) -> Loop:
    from argvfuzz.mutation.mutators import VALUE_MUTATORS

    # libFuzzer's own mutator knows what the target compared its words with, so it gets half.
    byte_mutators = [*VALUE_MUTATORS, *[_libfuzzer_mutate] * len(VALUE_MUTATORS)]
    loop = Loop(target, report, byte_mutators, header, row)
    loop.deepens = spec.kind is not Kind.PROGRAM
    if plan is not None:
        import toolgrammar
        from argvfuzz.mutation.loading import load_plan

        grammar = toolgrammar.load(spec.grammar) if spec.grammar else None
        loop.plan = load_plan(plan, grammar).custom_mutator
    return loop


def fuzz(argv: Sequence[str], loop: Loop) -> NoReturn:
    callback: Callable[[bytes], None] = loop.test_one_input
    if not compiled.active():
        # With no coverage at all, as from a policy in another language, libFuzzer gives up.
        callback = atheris.instrument_func(lambda data: loop.test_one_input(data))
    atheris.Setup(list(argv), callback, custom_mutator=loop.mutate, custom_crossover=loop.crossover)
    raise SystemExit(atheris.Fuzz())


def start_children(argv: Sequence[str]) -> NoReturn:
    """Run as the parent of `-fork` or `-merge`, which must stay free to start programs."""
    atheris.Setup(list(argv), lambda data: None)
    raise SystemExit(atheris.Fuzz())


def _libfuzzer_mutate(data: bytes, rng: Rng) -> bytes:
    # A constant from a comparison is inserted, so it is the whole word only if the word was empty.
    start = b"" if rng.chance(0.2) else data[:_LONGEST_WORD]
    mutant: bytes = atheris.Mutate(start, len(start) + 32)
    return mutant
