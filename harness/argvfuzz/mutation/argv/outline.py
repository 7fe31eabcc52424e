"""What a fresh line is about, before it is written."""

from typing import Final

from argvfuzz.inputs.spelling import is_short
from argvfuzz.mutation.argv.routes import PlaceSampler, RoutePart, VocabularyIndex
from argvfuzz.mutation.argv.vocabulary import Option, Takes, Values
from argvfuzz.mutation.argv.words import WordSource

_MOST_OPTIONS: Final = 60
_MANY_PLACES: Final = 500
_STRIDE: Final = 1_000_003  # A prime: it steps through any shorter list in a scattered order.


class Outline:
    """What a line must have. The writer draws the rest."""

    def __init__(self, focus: RoutePart) -> None:
        self.route = focus.route
        self.focus = focus
        self.values: list[str] = []  # For the focus. An option occurs once for each.
        self.letters = ""  # Stand before the focus in its cluster.
        self.spelling: list[str] | None = None  # In place of the command words.
        self.flawed: list[str] | None = None  # In place of the focus.
        self.more_options: list[Option] = []  # Further options of the command.


class Outliner:
    """Draws the places that strategies work on."""

    def __init__(self, index: VocabularyIndex, words: WordSource) -> None:
        self.index = index
        self.words = words
        self.rng = words.rng
        places = index.places()
        by_values: dict[Values, list[RoutePart]] = {}
        for place in places:
            if place.values.edge or place.values.usual:
                by_values.setdefault(place.values, []).append(place)
        self.any = PlaceSampler(places, lambda place: True)
        self.valued = PlaceSampler(places, _takes_words)
        self.edged = PlaceSampler(places, lambda place: bool(place.values.edge))
        self.commands = PlaceSampler(
            places, lambda place: place.option is None and place.operand is None
        )
        self.options = PlaceSampler(places, lambda place: place.option is not None)
        self.plural = PlaceSampler(places, takes_many)
        self.clustered = PlaceSampler(places, _ends_cluster)
        self.examples = [
            (group, word)
            for values, group in by_values.items()
            for word in dict.fromkeys(values.usual + values.edge)
        ]
        self.large = len(places) > _MANY_PLACES
        self.turn = self.rng.below(len(self.examples))
        self.command_turn = self.rng.below(len(index.draws))

    def command(self) -> Outline:
        """Mostly the next in turn, by their shares: none waits long through bad luck."""
        if self.rng.chance(0.15):
            return self.focus(self.commands)
        self.command_turn = (self.command_turn + _STRIDE) % len(self.index.draws)
        return Outline(self.index.draws[self.command_turn])

    def example(self) -> Outline:
        """Every known value of every place has its turn before any has a second."""
        self.turn = (self.turn + _STRIDE) % len(self.examples)
        places, word = self.examples[self.turn]
        outline = Outline(places[self.rng.below(len(places))])
        outline.values = [word]
        return outline

    def some(self, options: list[Option]) -> list[Option]:
        """Many of the options, or all, each once and in any order."""
        rng = self.rng
        masked = rng.chance(0.3)
        left = [it for it in options if masked or not it.masks]
        count = min(len(left), rng.between(2, min(_MOST_OPTIONS, 2 * len(left) + 2)))
        return [left.pop(rng.below(len(left))) for _ in range(count)]

    def focus(self, places: PlaceSampler) -> Outline:
        return Outline(places.draw(self.rng))


def _takes_words(place: RoutePart) -> bool:
    if place.option is None:
        return place.operand is not None
    return place.option.takes is not Takes.NOTHING and not place.values.closed


def takes_many(place: RoutePart) -> bool:
    if place.option is None:
        return place.operand is not None and place.operand.most is None
    return not place.option.once or place.option.takes is Takes.MANY


def _ends_cluster(place: RoutePart) -> bool:
    option = place.option
    return option is not None and bool(place.stretch.switches) and any(map(is_short, option.flags))
