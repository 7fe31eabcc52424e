"""The functions that make, feed and release an object, found by type and ranked by name."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from argvfuzz.drivers.c.api import Api, Category, Function, Type, words
from argvfuzz.drivers.c.roles import DATA, Argument, Role, classify, vocabulary

PARSES = vocabulary(
    "parse load loads loadb read decode deserialize unpack compile comp scan import tokenize "
    "decompress uncompress inflate update feed push"
)
BORROWS = vocabulary("get find lookup peek first last next prev child parent at name add append")
_MAKES = vocabulary("new create alloc allocate make open init initialize initialise setup begin")
_INITS = vocabulary("init initialize initialise setup starts decoder encoder default")
_FEEDS = vocabulary("input src source feed update push write append add set mem buffer string")
_FREES = vocabulary("free destroy delete del release close unref decref put dispose")
_UNREFS = vocabulary("unref decref")
_ENDS = vocabulary("end fini deinit cleanup clear done term terminate finalize uninit destruct")
_DERIVES = vocabulary("copy dup duplicate clone ref incref reset detach reference")
_GLOBAL_INIT = re.compile(r"\w+ (\d+ )?((global|library|lib) )?init(iali[sz]e)?")
_OPPOSITES = [
    (vocabulary("decoder decode decompress decompression uncompress inflate d"), "decode"),
    (vocabulary("encoder encode compress compression deflate c"), "encode"),
]
_COSTS = {Role.HANDLE: 1.5, Role.VALUE: 3, Role.PATH: 2, Role.FILE: 2, Role.DESCRIPTOR: 3}
_COSTS |= {Role.CALLBACK: 1.5, Role.NUMBER: 1, Role.STRINGS: 1, Role.FORMAT: 3}


@dataclass(frozen=True)
class ObjectUse:
    """A function, and the place where it takes the object: None if it returns it."""

    function: Function
    place: int | None


class Lifecycle:
    def __init__(self, api: Api, target: Function) -> None:
        self._api, self._target = api, target
        self._slots: dict[str, list[Argument]] = {}

    def slots(self, function: Function) -> list[Argument]:
        if function.name not in self._slots:
            self._slots[function.name] = classify(function.parameters, function)
        return self._slots[function.name]

    def takes_data(self, function: Function) -> bool:
        return any(slot.role in DATA for slot in self.slots(function))

    def makers(self, type_: Type, with_data: bool) -> list[ObjectUse]:
        """Ways to get an object: as a result, through a pointer, or by initialising a struct."""
        scored = []
        for function in self._others:
            takes = [s for s in self.slots(function) if s.type.handle == type_.handle]
            stores = [s for s in self.slots(function) if _stored(s.type) == type_.handle]
            makes, parses = says(function, _MAKES), says(function, PARSES)
            parses = parses and self.takes_data(function)
            if releases(function) or says(function, _DERIVES):
                continue
            if len(takes) == 1 and type_.pointee.size and not takes[0].type.pointee.const:
                inits = says(function, _INITS | _MAKES) and takes[0].place == 0
                inits = inits and (with_data or not self.takes_data(function))
                if not (inits or (parses and with_data)) or function.result.handle == type_.handle:
                    continue
                use, score = ObjectUse(function, takes[0].place), 2.5 if inits else 1.0
            elif not takes and (stores or function.result.handle == type_.handle):
                use = ObjectUse(function, stores[0].place if stores else None)
                score = 3 * (makes or parses) - 3 * says(function, BORROWS)
            else:
                continue
            if self.takes_data(function):
                score += 2 + 4 * parses if with_data else -3
            scored.append((score + self._fit(use, self._target), use))
        return _best(scored, 4, floor=-4)

    def feeders(self, type_: Type, surely: bool = False) -> list[ObjectUse]:
        """Ways to give the input to an object that is already made."""
        scored = []
        for function in self._others:
            slots = self.slots(function)
            if slots and slots[0].type.handle == type_.handle and self.takes_data(function):
                score = len(_FEEDS.intersection(words(function.name))) + 2 * says(function, PARSES)
                score += 3 * says(function, vocabulary("input src source feed update"))
                score += any(slot.role is Role.BUFFER for slot in slots)
                if not slots[0].type.pointee.const:
                    scored.append(
                        (score + self._fit(ObjectUse(function, 0), None), ObjectUse(function, 0))
                    )
        return _best(scored, 3, floor=1.5 if surely else -1)

    def releasers(self, type_: Type, maker: Function, in_place: bool = False) -> list[ObjectUse]:
        """`in_place` is for a struct of the caller's, of which only the contents are released."""

        def fits(slot: Argument, alone: bool) -> bool:
            if type_.handle:
                return type_.handle in (slot.type.handle, None if in_place else _stored(slot.type))
            return slot.type.key == type_.key and alone

        scored = []
        for function in filter(releases, self._others):
            for slot in (
                each for each in self.slots(function) if fits(each, len(function.parameters) == 1)
            ):
                use = ObjectUse(function, slot.place)
                score = says(function, _ENDS if in_place else _FREES) + says(function, _UNREFS)
                scored.append((score + self._fit(use, maker) - slot.place, use))
        return _best(scored, 3, floor=-8)

    def deallocators(self, maker: Function) -> list[ObjectUse]:
        """The library's own `free`."""
        return self._ranked(
            lambda function: (
                says(function, vocabulary("free"))
                and [each.type.key for each in function.parameters] == ["void *"]
                and not function.parameters[0].type.handle
            ),
            maker,
            place=0,
        )

    def global_initialisers(self) -> list[ObjectUse]:
        return self._ranked(
            lambda function: (
                not function.parameters
                and function.result.kind is not Category.POINTER
                and _GLOBAL_INIT.fullmatch(" ".join(words(function.name))) is not None
                and words(function.name)[0] == words(self._target.name)[0]
            ),
            self._target,
            place=None,
        )

    def related(self) -> list[Function]:
        """What a driver is likely to call, apart from the target."""
        uses = []
        for slot in self.slots(self._target):
            if slot.role is Role.HANDLE:
                for maker in self.makers(slot.type, not self.takes_data(self._target))[:1]:
                    uses += [maker, *self.releasers(slot.type, maker.function)[:1]]
        if self._target.result.kind is Category.POINTER:
            uses += self.releasers(self._target.result, self._target)[:1]
        return list(dict.fromkeys(use.function for use in uses))

    @cached_property
    def _others(self) -> list[Function]:
        return [each for each in self._api.library if each.name != self._target.name]

    def _ranked(
        self, test: Callable[[Function], bool], kin: Function, place: int | None
    ) -> list[ObjectUse]:
        uses = [ObjectUse(function, place) for function in self._others if test(function)]
        return _best([(self._fit(use, kin), use) for use in uses], 1, floor=-8)

    def _fit(self, use: ObjectUse, kin: Function | None) -> float:
        """Higher for a function that is plain, public, and named like `kin`."""
        function = use.function
        own, other = set(words(function.name)), set(words(kin.name) if kin else ())
        verbs = _MAKES | _INITS | _FREES | _ENDS | PARSES
        shared = {word for word in own & other if word not in ("v", "ex") and not word.isdigit()}
        score = 1.5 * len(shared) - 0.6 * len(own - other - verbs) - 0.1 * bool(function.expands_to)
        sides = [{side for said, side in _OPPOSITES if said & name} for name in (own, other)]
        score -= 4 * (all(sides) and sides[0] != sides[1]) + 0.3 * (sides[0] == {"encode"})
        slots = [slot for slot in self.slots(function) if slot.place != use.place]
        score -= sum(_COSTS.get(slot.role, 0.3) for slot in slots)
        private = function.name.startswith("_") or function.name.endswith("_")
        return score - 3 * (private or function.variadic) - 2 * function.deprecated


def says(function: Function, choices: frozenset[str]) -> bool:
    """Older names run their words together, as in `regfree` and `gzopen`."""
    name = words(function.name)
    joined = any(len(choice) > 3 and name[-1].endswith(choice) for choice in choices if name)
    return joined or not choices.isdisjoint(name)


def releases(function: Function) -> bool:
    name = words(function.name)
    # `append` and `output` end like a verb that releases, and `set_end` only names one.
    if not name or name[-1] in ("append", "prepend", "send", "input", "output") or "set" in name:
        return False
    # Some return NULL, for the caller to store over its pointer.
    plain = function.result.kind is not Category.POINTER or says(
        function, vocabulary("free destroy")
    )
    return plain and says(function, _FREES | _ENDS)


def _stored(type_: Type) -> str | None:
    return type_.pointee.handle if type_.points_to(Category.POINTER) else None


def _best(scored: Iterable[tuple[float, ObjectUse]], count: int, floor: float) -> list[ObjectUse]:
    ranked = sorted(scored, key=lambda pair: -pair[0])
    return [use for score, use in ranked if score > floor][:count]
