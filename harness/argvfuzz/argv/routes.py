"""A vocabulary laid out for drawing, so that what is rare in it comes up often."""

from collections.abc import Callable
from typing import Final

from argvfuzz.argv.vocabulary import Command, Level, Operand, Option, Takes, Values, Vocabulary
from argvfuzz.rng import Rng

_ANY_OPERANDS: Final = Command((Level(operands=(Operand(least=0, most=None),)),))
_NO_VALUES: Final = Values()


def is_short(flag: str) -> bool:
    return len(flag) == 2 and flag.startswith("-") and flag != "--"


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
        self.switches = _letters([it for it in level.options if is_switch(it)])
        self.letters = _letters(
            [it for it in level.options if it.takes in (Takes.NOTHING, Takes.MAYBE_NEXT)]
        )


class Route:
    """A command as the stretches that a line passes through."""

    def __init__(self, command: Command, known: dict[int, Stretch]) -> None:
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


class Place:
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

    def kind(self) -> object:
        """Places of one kind are read by the same code."""
        level, option, values = self.stretch.level, self.option, self.values
        where = (self.stretch is self.route.own, bool(values.usual), values.closed)
        if option is not None:
            shared = any(it.flags == option.flags for it in self.route.anywhere)
            return where, shared, option.takes, option.once, option.count, option.weight > 1
        words = {min(len(spelling), 3) for spelling in level.spellings}
        slots = [(it.least, it.most, it.late) for it in level.operands]
        return where, self.operand is None, level.options_first, frozenset(words), tuple(slots)


class Kinds:
    """Draws a kind of place first, so one `many` option is not lost among 500 switches."""

    def __init__(self, groups: list[list[Place]], wanted: Callable[[Place], bool]) -> None:
        kept = [[place for place in group if wanted(place)] for group in groups]
        self.groups = [group for group in kept if group] or groups

    def draw(self, rng: Rng) -> Place:
        group = self.groups[rng.below(len(self.groups))]
        return group[rng.below(len(group))]


class Atlas:
    def __init__(self, vocabulary: Vocabulary) -> None:
        known: dict[int, Stretch] = {}
        self.routes = [Route(it, known) for it in vocabulary.commands or (_ANY_OPERANDS,)]
        self.draws = [route for route in self.routes for _ in range(route.share)]
        self.outer = [option for route in self.routes for option in route.outer]
        self.flags = [flag for stretch in known.values() for flag in stretch.by_flag]
        self.command_words = [
            word
            for stretch in known.values()
            for spelling in stretch.level.spellings
            for word in spelling
        ]

    def route(self, rng: Rng) -> Route:
        return self.draws[rng.below(len(self.draws))]

    def places(self) -> list[Place]:
        places = [Place(route, route.own) for route in self.routes]
        for route in self.routes:
            for stretch in route.stretches:
                places += [Place(route, stretch, option=it) for it in stretch.level.options]
                places += [Place(route, stretch, operand=it) for it in stretch.level.operands]
        return places
