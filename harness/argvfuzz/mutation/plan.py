"""The declarative face of mutation."""

from __future__ import annotations

import builtins
import contextlib
import copy
import itertools
import os
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from argvfuzz.mutation import fixups, formats
from argvfuzz.mutation.definitions import (
    checked_bytes,
    checked_name,
    checked_regex,
    checked_slice,
    checked_weight,
)
from argvfuzz.mutation.fixups import ByteOrder, Fixup
from argvfuzz.mutation.mutators import BUILT_IN, DEFAULT_WEIGHTS, Mutator, binary, structure, text
from argvfuzz.mutation.parent import Parent, PlanState
from argvfuzz.mutation.patterns import PATTERNS
from argvfuzz.mutation.scopes import WHOLE, Matches, PlanScope, Range
from argvfuzz.mutation.weights import Weighted
from argvfuzz.mutation.words import Named
from argvfuzz.rng import Rng

if TYPE_CHECKING:
    from toolgrammar import Grammar

F = TypeVar("F", bound=Fixup)
M = TypeVar("M", bound=Mutator)
Mix = str | Iterable[str | Mutator] | Mapping[Any, float]


class Plan:
    """Says where and how to mutate. The same seed, plan and input give the same mutants.

    `pattern` is "once", "many" or "burst". `preserve` names a format in which mutants stay
    well-formed. `grammar`, a bundled name or a file, tells how an argv is read. A plan without
    scopes mutates the whole input. A mistake in a definition raises ValueError.
    """

    def __init__(
        self,
        seed: int = 0,
        pattern: str = "many",
        preserve: str | None = None,
        *,
        grammar: str | os.PathLike[str] | Grammar | None = None,
    ) -> None:
        self.seed = _checked_seed(seed)
        self.pattern = checked_name(pattern, "pattern", PATTERNS)
        self.preserve = (
            None if preserve is None else checked_name(preserve, "format", formats.NAMES)
        )
        if isinstance(grammar, str | os.PathLike):
            import toolgrammar

            grammar = toolgrammar.load(os.fspath(grammar))
        self._grammar = grammar
        # These are replaced and never changed in place, so copies and iterators can share them.
        self._scopes: tuple[PlanScope, ...] = ()
        self._fixups: tuple[Fixup, ...] = ()
        self._words: tuple[bytes, ...] = ()
        self._donors: tuple[bytes, ...] = ()
        self._mutators = BUILT_IN
        self._weights = DEFAULT_WEIGHTS
        self._mix = Weighted(self._weights, self._weights.values())

    def scope(
        self,
        name: str,
        *,
        bytes: slice | None = None,
        json_key: str | None = None,
        option: str | Iterable[str] | None = None,
        operand: str | int | None = None,
        weight: float = 1,
        mutate: Mix | None = None,
    ) -> Plan:
        """Lets a byte range, or the value of an argv's option or operand, be mutated.

        With none of the three, the scope is the whole input. `json_key` narrows it to the
        values of that key. `mutate` lists mutators, or maps them to weights.
        """
        if sum(where is not None for where in (bytes, option, operand)) > 1:
            raise ValueError(f'scope "{name}" takes only one of bytes, option and operand.')
        if not isinstance(json_key, str | None):
            raise ValueError(f"json_key must be a string, not {json_key!r}.")
        where: Range | Named = WHOLE if bytes is None else Range(checked_slice(bytes, "bytes"))
        if option is not None or operand is not None:
            where = Named.of(option, operand)
            if self._grammar:
                where.check(self._grammar)
        return self._add(PlanScope(name, where, json_key), weight, mutate)

    def match(
        self,
        pattern: builtins.bytes | str | re.Pattern[Any],
        group: int | str = 0,
        *,
        weight: float = 1,
        mutate: Mix | None = None,
    ) -> Plan:
        """Lets every match of a regular expression, or one group of each, be mutated."""
        regex = checked_regex(pattern, group)
        return self._add(PlanScope(repr(regex.pattern), Matches(regex, group)), weight, mutate)

    def mutator(self, function: M) -> M:
        """Adds `function(data, rng) -> bytes` under its name, and to the default mix."""
        name = getattr(function, "__name__", None)
        if not callable(function) or not name:
            raise ValueError(f"a mutator must be a function, not {function!r}.")
        if name in self._mutators:
            raise ValueError(f'there is already a mutator "{name}". Rename the function.')
        self._mutators = self._mutators | {name: partial(_call_own, function)}
        self._weights = self._weights | {name: 1.0}
        self._mix = Weighted(self._weights, self._weights.values())
        return function

    def dictionary(self, *words: bytes | str) -> Plan:
        """Adds words for the `dictionary` mutator, which then uses no others."""
        self._words += tuple(checked_bytes(word, "each word") for word in words)
        if self._words:
            self._mutators = self._mutators | {
                "dictionary": partial(text.dictionary, words=self._words)
            }
        return self

    def splice(self, *donors: bytes | str) -> Plan:
        """Adds inputs from which the `splice` mutator takes its pieces."""
        self._donors += tuple(checked_bytes(donor, "each donor") for donor in donors)
        self._mutators = self._mutators | {"splice": partial(structure.splice, donors=self._donors)}
        return self

    def fixup(self, function: F) -> F:
        """Adds `function(buffer)`, which repairs each mutant in place, after earlier fixups."""
        if not callable(function):
            raise ValueError(f"a fixup must be a function, not {function!r}.")
        self._fixups += (function,)
        return function

    def fix_length(self, *, at: slice, of: slice, byteorder: ByteOrder = "big") -> Plan:
        """Adds a fixup that stores, in the bytes `at`, the length of the bytes `of`."""
        self._fixups += (fixups.field(len, at, of, byteorder).store,)
        return self

    def fix_crc32(self, *, at: slice, of: slice, byteorder: ByteOrder = "big") -> Plan:
        """Adds a fixup that stores, in the four bytes `at`, the CRC-32 of the bytes `of`."""
        field = fixups.field(zlib.crc32, at, of, byteorder)
        if field.width != 4:
            raise ValueError(f"a CRC-32 takes 4 bytes, and at={at} has {field.width}.")
        self._fixups += (field.store,)
        return self

    def mutants(self, data: bytes) -> Iterator[bytes]:
        """Mutants of `data`, without end. Where nothing can change, the input after fixups."""
        data = bytes(memoryview(data))
        return _stream(self._parent(data, walk_from=0), self._rng(zlib.crc32(data)))

    def custom_mutator(self, data: bytes, max_size: int, seed: int) -> bytes:
        """One mutant, for `atheris.Setup`. It is empty if the plan allows none so small."""
        parent, rng = self._parent(bytes(data), walk_from=seed), self._rng(seed)
        mutant = parent.mutant(rng, max_size)
        if mutant is None:
            mutant = parent.unchanged(max_size)
        if mutant is None:
            mutant = parent.cut_to(max_size, rng)
        return mutant or b""

    def fixed(self, data: bytes) -> bytes:
        """Internal: the data after the fixups, up to one that counts on bytes that are gone."""
        buffer = bytearray(data)
        with contextlib.suppress(Exception):
            for fixup in self._fixups:
                fixup(buffer)
        return bytes(buffer)

    def derive(
        self,
        *,
        seed: int | None = None,
        preserve: str | None = None,
        grammar: Grammar | None = None,
    ) -> Plan:
        """Internal: a copy in which the settings that are given are replaced."""
        plan = copy.copy(self)
        if seed is not None:
            plan.seed = _checked_seed(seed)
        if preserve is not None:
            plan.preserve = checked_name(preserve, "format", formats.NAMES)
        plan._grammar = grammar or self._grammar
        for scope in self._scopes:
            if isinstance(scope.where, Named):
                scope.where.check(plan._grammar)
        return plan

    def _add(self, scope: PlanScope, weight: float, mutate: Mix | None) -> Plan:
        owner = f'scope "{scope.name}"'
        if not checked_weight(weight, owner):
            raise ValueError(f"the weight of {owner} must be above 0.")
        mix = None if mutate is None else self._checked_mix(mutate, owner)
        self._scopes += (scope._replace(weight=weight, mix=mix),)
        return self

    def _checked_mix(self, mutate: Mix, owner: str) -> Weighted[str]:
        if isinstance(mutate, str) or not isinstance(mutate, Iterable):
            mutate = [mutate]
        pairs = mutate.items() if isinstance(mutate, Mapping) else [(each, 1) for each in mutate]
        named = [(self._name(each), checked_weight(w, f"{each!r} in {owner}")) for each, w in pairs]
        if not any(weight for _, weight in named):
            raise ValueError(f"{owner} needs a mutator with a weight above 0.")
        named.sort()  # A set of names has another order in each process.
        return Weighted((name for name, _ in named), (weight for _, weight in named))

    def _name(self, mutator: str | Mutator) -> str:
        if not callable(mutator):
            return checked_name(mutator, "mutator", self._weights)
        name = f"#{len(self._mutators)}"
        self._mutators = self._mutators | {name: partial(_call_own, mutator)}
        return name

    def _parent(self, data: bytes, walk_from: int) -> Parent:
        walk = partial(binary.walking_bit, steps=itertools.count(walk_from))
        recipe = PlanState(
            self._scopes or (PlanScope(),),
            PATTERNS[self.pattern],
            self._mutators | {"walking_bit": walk},
            self._mix,
            formats.load(self.preserve) if self.preserve else None,
            self._fixups,
            self._grammar,
        )
        return Parent(data, recipe)

    def _rng(self, salt: int) -> Rng:
        # `Random` ignores a seed's sign, so the sign gets a bit of its own.
        return Rng((abs(self.seed) << 1 | (self.seed < 0)) << 64 | salt % 2**64)


def _stream(parent: Parent, rng: Rng) -> Iterator[bytes]:
    while True:
        mutant = parent.mutant(rng)
        if mutant is None:
            mutant = parent.unchanged()
        yield parent.data if mutant is None else mutant


def _checked_seed(seed: object) -> int:
    if isinstance(seed, bool) or not isinstance(seed, int):
        raise ValueError(f"the seed must be an integer, not {seed!r}.")
    return seed


def _call_own(mutator: Mutator, data: bytes, rng: Rng) -> bytes:
    result: object = mutator(data, rng)
    if not isinstance(result, bytes | bytearray):
        name = getattr(mutator, "__name__", mutator)
        raise TypeError(f'the mutator "{name}" must return bytes, not {type(result).__name__}.')
    return bytes(result)
