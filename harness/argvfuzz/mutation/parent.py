"""One input with a plan's scopes found in it, from which mutants are drawn."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from argvfuzz.mutation import formats
from argvfuzz.mutation.fixups import Fixup
from argvfuzz.mutation.formats.layout import Format, Layout, Move
from argvfuzz.mutation.mutators import Mutator
from argvfuzz.mutation.patterns import MutationPattern, Site, many, once
from argvfuzz.mutation.places import Lens, Region, apply, start_of, within
from argvfuzz.mutation.scopes import PlanScope
from argvfuzz.mutation.weights import Weighted
from argvfuzz.mutation.words import Named
from argvfuzz.rng import Rng

if TYPE_CHECKING:
    from toolgrammar import Grammar

_ATTEMPTS = 24
_GROWTH = 4096  # Bytes that a mutant may have beyond twice its input's.
_HELD_BYTES = 256  # How much of an ill-formed input goes into the document that replaces it.


class PlanState(NamedTuple):
    """What a plan says, at one moment."""

    scopes: Sequence[PlanScope]
    pattern: MutationPattern
    mutators: Mapping[str, Mutator]
    mix: Weighted[str]  # For a scope without its own.
    format: Format | None = None
    fixups: Sequence[Fixup] = ()
    grammar: Grammar | None = None


class Parent:
    def __init__(self, data: bytes, recipe: PlanState) -> None:
        self._recipe = recipe
        self._whole = any(scope.whole for scope in recipe.scopes)
        self._format: Format | None = None  # Set if the input as a whole is a document.
        if recipe.format and not any(isinstance(scope.where, Named) for scope in recipe.scopes):
            if recipe.format.accepts(data):
                self._format = recipe.format
            elif self._whole:
                self._format, data = recipe.format, recipe.format.holding(data[:_HELD_BYTES])
        self.data = data
        self._limit = 2 * len(data) + _GROWTH
        layout = _sorted(self._format.layout(data)) if self._format else None
        found = [(self._site(scope, layout), scope.weight) for scope in recipe.scopes]
        self._sites = Weighted(
            [site for site, _ in found if site.values],
            [weight for site, weight in found if site.values],
        )

    def mutant(self, rng: Rng, max_size: int | None = None) -> bytes | None:
        """A mutant that differs from the input, if a few attempts find one."""
        data, sites, pattern = self.data, self._sites, self._recipe.pattern
        limit = self._limit if max_size is None else min(self._limit, max_size)
        for attempt in range(_ATTEMPTS if sites.items else 0):
            # Where it is hard to stay small or well-formed, one mutation has the best chance.
            steps = (pattern if attempt < _ATTEMPTS // 3 else once)(sites, rng)
            draft = apply(data, steps, limit, rng)
            if draft != data:
                mutant = self._finished(draft, max_size)
                if mutant is not None and mutant != data:
                    return mutant
        return None

    def unchanged(self, max_size: int | None = None) -> bytes | None:
        """The input after the fixups alone."""
        return self._finished(self.data, max_size)

    def cut_to(self, max_size: int, rng: Rng) -> bytes | None:
        """The input with enough taken out of its scopes to fit."""
        fitting = (self._finished(draft, max_size) for draft in self._cuts(max_size, rng))
        return next((mutant for mutant in fitting if mutant is not None), None)

    def _cuts(self, max_size: int, rng: Rng) -> Iterator[bytes]:
        places = [
            place
            for site in self._sites.items
            for place in (*dict.fromkeys(site.values), *(site.moves or {}).get(Move.DELETE, ()))
        ]
        places.sort(key=lambda place: place.start - place.end)
        for excess in (len(self.unchanged() or self.data) - max_size, len(self.data)):
            for power in range(len(places).bit_length() + 1 if places else 0):
                steps = [(place, partial(_cut, excess)) for place in places[: 1 << power]]
                yield apply(self.data, steps, 0, rng)
        if self._format and self._whole:
            yield self._format.holding(b"")
            yield b"0"  # The shortest document of most formats.

    def _finished(self, draft: bytes, max_size: int | None) -> bytes | None:
        if self._format and not self._format.accepts(draft):
            return None
        if self._recipe.fixups:
            buffer = bytearray(draft)
            try:
                for fixup in self._recipe.fixups:
                    fixup(buffer)
            except OverflowError:  # A length or checksum that does not fit in its field.
                return None
            draft = bytes(buffer)
        return draft if max_size is None or len(draft) <= max_size else None

    def _site(self, scope: PlanScope, layout: Layout | None) -> Site:
        recipe = self._recipe
        mix, places = scope.mix or recipe.mix, scope.places(self.data, recipe.grammar)
        if not (self._format and layout):
            return Site(mix, recipe.mutators, [self._embedded(scope, place) for place in places])
        if scope.whole and layout.values:
            return Site(mix, recipe.mutators, layout.values, layout.moves)
        values = [
            value
            for place in places
            for value in within(layout.values, place) or [self._format.fragment(self.data, place)]
        ]
        moves = {
            move: [inner for place in places for inner in within(candidates, place)]
            for move, candidates in layout.moves.items()
        }
        return Site(mix, recipe.mutators, values, moves)

    def _embedded(self, scope: PlanScope, place: Region) -> Region:
        """The place, with a lens that keeps it well-formed if it holds a document of its own."""
        form = self._recipe.format if scope.json_key is None else formats.load("json")
        if form is None:
            return place
        text = self.data[place.start : place.end]
        if not isinstance(scope.where, Named) and not form.accepts(text):
            return place
        pattern = once if self._recipe.pattern is many else self._recipe.pattern
        inner = PlanState(
            [PlanScope()], pattern, self._recipe.mutators, scope.mix or self._recipe.mix, form
        )
        return place._replace(lens=_Document(place.lens, text, inner))


class _Document:
    """A lens for a document inside an input. It draws its own mutators, from its recipe."""

    def __init__(self, outer: Lens, original: bytes, recipe: PlanState) -> None:
        self._outer = outer
        self._original = original
        self._recipe = recipe
        self._parent: Parent | None = None

    def __call__(self, text: bytes, mutator: Mutator, rng: Rng) -> bytes:
        if text == self._original:
            parent = self._parent = self._parent or Parent(text, self._recipe)
        else:
            parent = Parent(text, self._recipe)
        if isinstance(mutator, partial) and mutator.func is _cut:
            new = parent.cut_to(max(2, len(text) - mutator.args[0]), rng)
        else:
            new = parent.mutant(rng)
        return text if new is None else self._outer(text, lambda old, rng: new, rng)


def _sorted(layout: Layout) -> Layout:
    for places in (layout.values, *layout.moves.values()):
        places.sort(key=start_of)
    return layout


def _cut(excess: int, data: bytes, rng: Rng) -> bytes:
    return data[: max(0, len(data) - excess)]
