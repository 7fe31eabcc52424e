"""The inputs that did something new, which every stage builds on."""

from collections import Counter
from dataclasses import dataclass, field

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.contents.havoc import Hints
from argvfuzz.observe.access import Access
from argvfuzz.rng import Rng
from argvfuzz.search.places import Place, Places
from argvfuzz.search.progress import is_usage_error
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.syntax import Syntax
from argvfuzz.syntax.tree import Subcommand

_MOST_SEEDS = 5000
_MOST_COMPLAINTS = 2000
_MOST_ACCESSES = 20_000
_CLEARLY_DEEPER = 1.15
_FAR_DEEPER = 1.5
_MOST_BASES = 4  # Each new base of a command has all its slots tried again.
_FRESH_WEIGHT = 3
_LEAST_DEPTH = 0.15  # In a weight, as a share of the deepest input's.
_USUAL_PRICE = 0.3
_MOST_PLACE_PRICE = 4  # A seed's depth says more than the order in which its files were met.
_LONG_LINE = 20  # With so many words, a line has half the weight.


@dataclass(eq=False)
class Seed:
    """A member of the corpus."""

    given: Input
    line: Line  # The nearest to its argv.
    outcome: Outcome
    is_exact: bool = True  # Whether `line` is all of the input.
    # It reached new code, got a new complaint or asked for something new; or it is a base.
    # Other seeds only ran some code more or less often, and are worth no orderly search.
    is_promising: bool = True
    has_new_complaint: bool = False
    is_stored: bool = False  # It comes from the working corpus, which may have recorded calls.
    weight: float = 1  # How much random change it is worth. It is 0 once the seed is dropped.
    reads: list[tuple[Place, bytes]] = field(default_factory=list)
    hints: Hints = field(default_factory=Hints)

    @property
    def price(self) -> float:
        """For a job of random changes. Below 1, it has a head start."""
        return _USUAL_PRICE / self.weight

    @property
    def contents_price(self) -> float:
        """The same for changes to what it reads."""
        place = min((place for place, _ in self.reads), key=lambda it: it.price)
        return self.price * min(place.price, _MOST_PLACE_PRICE) * (1 if self.has_own(place) else 2)

    def draw_read(self, rng: Rng) -> tuple[Place, bytes]:
        """One of its reads, mostly from a cheap place."""
        return min(self.reads, key=lambda read: read[0].price * rng.random())

    def has_own(self, place: Place) -> bool:
        """Whether it brings the contents of a place with it, and doesn't find them there."""
        return place.name in self.given.files or not place.name


class Corpus:
    def __init__(self, syntax: Syntax) -> None:
        self.seeds: list[Seed] = []
        self.places = Places(syntax)
        self.bases: dict[Subcommand, tuple[Line, Outcome]] = {}  # The deepest plain line of each.
        self.improved: Counter[Subcommand] = Counter()  # How often each has got a better base.
        self.opened: Counter[Subcommand] = Counter()  # The same, far deeper than a refused one.
        self.best_words: dict[object, str] = {}  # By a slot's values, the one that went furthest.
        self._complaints: set[str] = set()
        self._accesses: set[object] = set()
        self._deepest = 1

    def is_new_complaint(self, complaint: str) -> bool:
        """True only the first time."""
        if complaint in self._complaints or len(self._complaints) >= _MOST_COMPLAINTS:
            return False
        self._complaints.add(complaint)
        return True

    def is_new_access(self, node: Subcommand, access: Access) -> bool:
        """Whether the command has asked for something beyond its line that it never had."""
        if (known := len(self._accesses)) < _MOST_ACCESSES:
            uses = access.read, access.sought, access.variables, access.written, [""] * access.stdin
            self._accesses.update((node, use, it) for use, names in enumerate(uses) for it in names)
        return len(self._accesses) > known

    def add(self, seed: Seed) -> None:
        line, outcome = seed.line, seed.outcome
        self._deepest = max(self._deepest, outcome.depth)
        seed.weight = (_LEAST_DEPTH + outcome.depth / self._deepest) / (
            1 + len(seed.given.argv) / _LONG_LINE
        )
        seed.weight *= _FRESH_WEIGHT if outcome.fresh else 1
        if len(self.seeds) >= _MOST_SEEDS:
            self._drop_lighter_half()
        self.seeds.append(seed)
        # A failure is built on only where there is nothing better, or the program has set it up.
        base = self.bases.get(line.node, (line,))[0]
        # A parser may open a file, and then reject another word.
        is_poor = outcome.failed or (is_usage_error(outcome) and not outcome.fresh)
        if not outcome.hung and (not is_poor or line == base or line.setup.before):
            seed.reads = list(self.places.reads(seed.given, line, outcome, base))
        for place, data in seed.reads:
            place.add(line, data)
        for sought in filter(None, map(self.places.found, outcome.access.sought)):
            sought.add(line)

    def set_base(self, line: Line, outcome: Outcome) -> None:
        if line.node in self.bases:
            old = self.bases[line.node][1]
            self.improved[line.node] += 1
            self.opened[line.node] += bool(old.status) and outcome.depth > old.depth * _FAR_DEEPER
        self.bases[line.node] = line, outcome

    def improves(self, line: Line, outcome: Outcome) -> bool:
        """Whether a line gets clearly further into its command than the base does."""
        if outcome.hung or line.node not in self.bases:
            return False
        base = self.bases[line.node][1]
        opens = (base.status or base.failed) and not (outcome.status or outcome.failed)
        if self.improved[line.node] >= _MOST_BASES and not opens:
            return False
        if outcome.failed:  # Some programs raise an exception for every mistake.
            return base.failed and outcome.depth > base.depth * _CLEARLY_DEEPER
        if base.status and not outcome.status:
            return outcome.depth >= base.depth or base.failed
        if not outcome.status and line.shape[1] < self.bases[line.node][0].shape[1]:
            return outcome.depth >= base.depth  # It does as much without the base's options.
        further = not outcome.status or (base.status != 0 and outcome.complaint != base.complaint)
        return further and outcome.depth > base.depth * _CLEARLY_DEEPER

    def _drop_lighter_half(self) -> None:
        self.seeds.sort(key=lambda seed: -seed.weight)
        for seed in self.seeds[_MOST_SEEDS // 2 :]:
            seed.weight = 0
        del self.seeds[_MOST_SEEDS // 2 :]
