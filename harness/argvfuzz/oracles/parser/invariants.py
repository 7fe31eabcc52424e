"""What any parser of a grammar must do, judged without knowing the right reading."""

from collections.abc import Callable
from time import perf_counter, process_time
from typing import Final

from argvfuzz.inputs.quoting import shell_line
from argvfuzz.model.line import ModelLine
from argvfuzz.model.model import Model
from argvfuzz.model.reading import UNMODELED, Malformed, Reading
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.identity import raised
from toolgrammar.schema import Kind

SLOW_PARSE: Final = "slow-parse"
NONDETERMINISTIC: Final = "nondeterministic"
UNDECLARED_RESULT: Final = "undeclared-result"
UNDECLARED_FLAG: Final = "undeclared-flag"
UNDECLARED_LETTER: Final = "undeclared-letter"

_clock: Final[Callable[[], float]] = perf_counter  # The native build looks an import up each time.


class Broken(Exception):
    """Ends the checks of a line at its first failure."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


class CheckedParser:
    """The parser under test. Each method raises Broken where an invariant does not hold."""

    def __init__(self, model: Model, parse: Callable[[list[str]], Reading]) -> None:
        self.model = model
        self.parse = parse
        self.most_seconds = 1.0
        self._since = _clock()  # The end of the last parse, which spares a look at the clock.

    def read(self, argv: list[str]) -> Reading:
        """One parse, which raises nothing and is not slow."""
        start = self._since
        reading = self._call(argv)
        self._since = _clock()
        if self._since - start >= self.most_seconds:
            # The wall clock is cheap, but it counts a busy machine and one-time loading as well.
            start = process_time()
            self._call(argv)
            self._since = _clock()
            if process_time() - start >= self.most_seconds:
                message = f"one parse takes more than {self.most_seconds:g} s of CPU time"
                raise Broken(Failure(SLOW_PARSE, "parse", message, tuple(argv)))
        return reading

    def check(self, argv: list[str]) -> Reading:
        """A reading that is declared, and that a second parse repeats."""
        self._since = _clock()
        return self.vet(argv, self.read(argv))

    def vet(self, argv: list[str], reading: Reading) -> Reading:
        self.check_repeats(argv, reading)
        self.check_declared(argv, reading)
        return reading

    def check_declared(self, argv: list[str], reading: Reading) -> None:
        flaw = undeclared(self.model, reading)
        if flaw is not None:
            readings = {"parser": reading.as_dict()}
            message = f"the reading has {flaw[0]}: {flaw[1]}"
            raise Broken(
                Failure(UNDECLARED_RESULT, flaw[0], message, tuple(argv), readings=readings)
            )

    def check_repeats(self, argv: list[str], first: Reading) -> None:
        second = self.read(argv)
        if not first.same(second):
            readings = {"first parse": first.as_dict(), "later parse": second.as_dict()}
            message = "two parses of this line differ"
            raise Broken(
                Failure(NONDETERMINISTIC, "parse", message, tuple(argv), readings=readings)
            )

    def _call(self, argv: list[str]) -> Reading:
        try:
            return self.parse(argv.copy())
        except Malformed as error:
            message = f"the result has {error.args[0]}: {error.args[1]}"
            raise Broken(Failure(UNDECLARED_RESULT, error.args[0], message, tuple(argv))) from None
        except (Exception, SystemExit) as error:
            raise Broken(raised(error, argv)) from None


def undeclared(model: Model, reading: Reading) -> tuple[str, str] | None:
    """What a reading has that its grammar does not declare: the kind of thing, and its name."""
    if reading is UNMODELED:
        return None
    layout = model.layouts.get(reading.action)
    if layout is None:
        return "an undeclared action", reading.action
    for name, value in reading.fields.items():
        kind = layout.kinds.get(name)
        if kind is None:
            return "an undeclared field", name
        if not _is_of_kind(value, kind):
            return f"a value that no {kind.value} field holds", f"{name} = {value!r}"
    for program, inner in reading.commands:
        inner_model = model.inner(program)
        if inner_model is None:
            return "an unknown inner program", program
        flaw = undeclared(inner_model, inner)
        if flaw is not None:
            return flaw
    for effect in reading.effects:
        if effect not in model.schema.effects and not _inherits(reading, effect):
            return "an undeclared effect", effect
    return None


def _inherits(reading: Reading, effect: str) -> bool:
    return any(effect in inner.effects for _, inner in reading.commands)


def _is_of_kind(value: object, kind: Kind) -> bool:
    """Whether a field of this kind can hold the value when it is not at its default."""
    if kind is Kind.BOOL:
        return value is True
    if kind is Kind.STRING:
        return isinstance(value, str)
    if kind is Kind.COUNT:
        return isinstance(value, int) and value is not True and value > 0
    if not isinstance(value, tuple) or not value:
        return False
    previous: str | None = None
    for item in value:
        if not isinstance(item, str):
            return False
        if kind is Kind.SET and previous is not None and item <= previous:
            return False
        previous = item
    return True


def holds(reading: Reading, word: str) -> bool:
    """Whether a word is the value of a field, or one of them."""
    for value in reading.fields.values():
        if value == word or (isinstance(value, tuple) and word in value):
            return True
    return False


def holds_innermost(reading: Reading, word: str) -> bool:
    """Whether a word is a value in a reading without inner commands: this one, or one inside it."""
    if reading.commands:
        return any(holds_innermost(inner, word) for _, inner in reading.commands)
    return holds(reading, word)


def swallowed(line: ModelLine, position: int) -> bool:
    """Whether an option took the word, as a value that was later replaced or as a terminator."""
    return any(it.start < position < it.stop for it in line.occurrences)


def accepted(argv: list[str], flag: str, in_cluster: bool, reading: Reading) -> Failure:
    """The failure for a line that was read in spite of an undeclared flag."""
    check = UNDECLARED_LETTER if in_cluster else UNDECLARED_FLAG
    place = "long flag" if flag.startswith("--") else "short flag"
    message = f"{shell_line([flag])} is not declared, yet the line was read as {reading.action}"
    return Failure(check, place, message, tuple(argv), readings={"parser": reading.as_dict()})
