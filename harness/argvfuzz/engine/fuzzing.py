"""Hands a target to Atheris."""

import gc
import traceback
from collections.abc import Callable, Sequence
from typing import NoReturn, TypeVar

import atheris

from argvfuzz import compiled
from argvfuzz.engine.loop import CustomMutator, Loop
from argvfuzz.errors import UserError
from argvfuzz.execute.variables import Secrets
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import Failure
from argvfuzz.rng import Rng
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.spec import Spec

T = TypeVar("T")

_LONGEST_WORD = 256


def make_loop(
    spec: Spec,
    target: Target,
    report: Callable[[Input, Failure], None],
    header: memoryview,
    row: memoryview,
) -> Loop:
    from argvfuzz.mutation.mutators import VALUE_MUTATORS

    # libFuzzer's own mutator knows what the target compared its words with, so it gets half.
    byte_mutators = [*VALUE_MUTATORS, *[_libfuzzer_mutate] * len(VALUE_MUTATORS)]
    loop = Loop(target, report, byte_mutators, header, row)
    loop.has_full_checks = spec.kind.has_full_checks
    loop.prefers_short = spec.kind.compiled and compiled.active() and loop.own_mutate is None
    return loop


def plan_mutator(path: str, spec: Spec, give_up: Callable[[UserError], NoReturn]) -> CustomMutator:
    """An error in the plan's own code goes to `give_up`: libFuzzer would blame the input."""
    from argvfuzz.mutation.loading import blaming_plan, load_plan

    plan = load_plan(path, spec.kind.grammar())

    def mutate(data: bytes, max_size: int, seed: int) -> bytes:
        try:
            with blaming_plan(path):
                return plan.custom_mutator(data, max_size, seed)
        except UserError as error:
            give_up(error)

    return mutate


def _without(secrets: Secrets, make: Callable[..., bytes]) -> Callable[..., bytes]:
    """Every input comes through here, whatever has learnt a secret from the target."""
    if not secrets and not (secrets.files and secrets.files.watches):
        return make
    return lambda *given: secrets.hide(make(*given), b"x")


def _telling(call: Callable[..., T], on_fault: Callable[[str], object]) -> Callable[..., T]:
    """Atheris prints an error to `sys.stdout`, which by then is the target's and is dropped."""

    def told(*arguments: object) -> T:
        try:
            return call(*arguments)
        except Exception:
            on_fault(traceback.format_exc())
            raise

    return told


def fuzz(
    argv: Sequence[str],
    loop: Loop,
    secrets: Secrets,
    on_fault: Callable[[str], object] | None = None,
) -> NoReturn:
    """`on_fault` gets the traceback of an error in argvfuzz itself, which ends the process."""
    callback: Callable[[bytes], None] = loop.test_one_input
    if not compiled.active():
        # With no coverage at all, as from a policy in another language, libFuzzer gives up.
        callback = atheris.instrument_func(lambda data: loop.test_one_input(data))
    mutate, crossover = (_without(secrets, it) for it in (loop.mutate, loop.crossover))
    if on_fault is not None and not compiled.active():
        callback = _telling(callback, on_fault)
        mutate, crossover = _telling(mutate, on_fault), _telling(crossover, on_fault)
    gc.freeze()  # What is loaded by now stays, so collections need not walk it.
    atheris.Setup(list(argv), callback, custom_mutator=mutate, custom_crossover=crossover)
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
