"""A vocabulary laid out for drawing, so that what is rare in it comes up often."""

from collections.abc import Callable
from typing import Final

from argvfuzz.inputs.spelling import is_short
from argvfuzz.mutation.argv.vocabulary import (
    CommandPath,
    Level,
    Operand,
    Option,
    Takes,
    Values,
    Vocabulary,
)
from argvfuzz.rng import Rng

_ANY_OPERANDS: Final = CommandPath((Level(operands=(Operand(least=0, most=None),)),))
_NO_VALUES: Final = Values()


def is_switch(option: Option) -> bool:
    """Whether a cluster goes on after the option's letter."""
    takes = option.takes
    return takes is Takes.NOTHING or (takes is not Takes.VALUE and option.values.closed)


def _letters(options: list[Option]) -> list[str]:
    return [flag[1] for it in options for flag in it.flags + it.negations if is_short(flag)]


class Stretch:
    """A level with its options laid out for drawing."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self.options = [option for option in level.options for _ in range(option.weight)]
        self.required = [option for option in level.options if option.required]
        self.by_flag = {flag: option for option in level.options for flag in option.flags}
        self.valued = [it for it in level.options if not is_switch(it)]
        self.switches = _letters([it for it in level.options if is_switch(it)])
        self.letters = _letters(
            [it for it in level.options if it.takes in (Takes.NOTHING, Takes.MAYBE_NEXT)]
        )


class Route:
    """A command as the stretches that a line passes through."""

    def __init__(self, command: CommandPath, known: dict[int, Stretch]) -> None:
        self.stretches: list[Stretch] = []
        for level in command.levels:
            if id(level) not in known:
                known[id(level)] = Stretch(level)
            self.stretches.append(known[id(level)])
        self.own = self.stretches[-1]
        # A command with more options needs more lines, though not in proportion.
        self.share = max(1, command.weight * int((len(self.own.by_flag) + 1) ** 0.5))
        self.outer = [option for stretch in self.stretches[:-1] for option in stretch.options]
        self.anywhere = [option for option in self.outer if option.flags[0] in self.own.by_flag]
        self.shared_flags = {flag for option in self.anywhere for flag in option.flags}


class RoutePart:
    """One option or operand of a route; or, with neither, the route itself."""

    def __init__(
        self,
        route: Route,
        stretch: Stretch,
        option: Option | None = None,
        operand: Operand | None = None,
    ) -> None:
        self.route = route
        self.stretch = stretch
        self.option = option
        self.operand = operand
        field = option or operand
        self.values = _NO_VALUES if field is None else field.values
        self.family = self._family()
        self.kind = self._kind()

    def _family(self) -> object:
        """Places of one family take their words in the same way."""
        if self.option is None:
            return self.operand is None
        return self.option.takes, self.values.closed

    def _kind(self) -> object:
        """Places of one kind are read by the same code throughout."""
        level, option = self.stretch.level, self.option
        where = (self.stretch is self.route.own, bool(self.values.usual))
        if option is not None:
            shared = option.flags[0] in self.route.shared_flags
            return where, shared, option.once, option.count, option.weight > 1
        words = frozenset([min(len(spelling), 3) for spelling in level.spellings])
        slots = tuple([(it.least, it.most, it.late) for it in level.operands])
        return where, level.options_first, words, slots, len(self.route.stretches)


class PlaceSampler:
    """Draws a family, a kind, then a place, so one `many` option is not lost among 500 switches."""

    def __init__(self, places: list[RoutePart], wanted: Callable[[RoutePart], bool]) -> None:
        families: dict[object, dict[object, list[RoutePart]]] = {}
        self.places = [place for place in places if wanted(place)] or places
        for place in self.places:
            families.setdefault(place.family, {}).setdefault(place.kind, []).append(place)
        self.families = [list(kinds.values()) for kinds in families.values()]

    def draw(self, rng: Rng) -> RoutePart:
        kinds = self.families[rng.below(len(self.families))]
        places = kinds[rng.below(len(kinds))]
        return places[rng.below(len(places))]


class VocabularyIndex:
    def __init__(self, vocabulary: Vocabulary) -> None:
        known: dict[int, Stretch] = {}
        self.routes = [Route(it, known) for it in vocabulary.commands or (_ANY_OPERANDS,)]
        self.commands = [RoutePart(route, route.own) for route in self.routes]
        self.draws = [place for place in self.commands for _ in range(place.route.share)]
        self.outer = [option for route in self.routes for option in route.outer]
        self.flags = [flag for stretch in known.values() for flag in stretch.by_flag]
        self.command_words = [
            word
            for stretch in known.values()
            for spelling in stretch.level.spellings
            for word in spelling
        ]

    def draw(self, rng: Rng) -> RoutePart:
        """A command, by its share."""
        return self.draws[rng.below(len(self.draws))]

    def places(self) -> list[RoutePart]:
        places = self.commands.copy()
        for route in self.routes:
            for stretch in route.stretches:
                places += [RoutePart(route, stretch, option=it) for it in stretch.level.options]
                places += [RoutePart(route, stretch, operand=it) for it in stretch.level.operands]
        return places
