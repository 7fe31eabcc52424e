"""What in an input is to blame for a failure, as far as only a search can tell."""

from collections.abc import Callable
from dataclasses import replace
from time import monotonic  # A target may replace the one in `time`.

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import Failure, Identity
from argvfuzz.syntax.line import Line, Piece
from argvfuzz.syntax.syntax import Syntax

_MOST_OPTIONS = 6  # Of one line.
_MOST_VALUES = 3  # Usual ones, to try in the place of one.
_MOST_SECONDS = 1.0  # For one failure. A line that works may take far longer than one that fails.
_MOST_WRITTEN = 20_000


class Blame:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._own_files: set[str] = set()  # The program has made them, and no word named them.
        self._written: set[int] = set()  # Hashes of what it has put into those.
        self._bad_values: dict[Identity, list[tuple[str, ...]]] = {}

    def note(self, given: Input, outcome: Outcome) -> None:
        for name, data in outcome.access.written.items():
            if name not in self._own_files:
                is_new = name not in given.files and name not in self._syntax.files
                if not is_new or any(name in word for word in given.argv):
                    continue
            if len(self._written) < _MOST_WRITTEN:
                self._own_files.add(name)
                self._written.add(hash((name, data)))

    def explained(
        self, given: Input, outcome: Outcome, failure: Failure, run: Callable[[Input], Outcome]
    ) -> Failure:
        own = {name: data for name, data in given.files.items() if name in self._own_files}
        damaged = [name for name, data in own.items() if hash((name, data)) not in self._written]
        if failure.identity not in self._bad_values:
            self._bad_values[failure.identity] = self._options_to_blame(given, outcome, run)
        blamed = self._bad_values[failure.identity]
        return replace(failure, damaged=damaged or None, bad_values=blamed or None)

    def _options_to_blame(
        self, given: Input, outcome: Outcome, run: Callable[[Input], Outcome]
    ) -> list[tuple[str, ...]]:
        line = self._syntax.line_of(given)
        # Any other failure is too slow to try again, or needs its oracle to show.
        pieces = line.pieces if outcome.broke and not outcome.hung and not outcome.limit else ()
        valued = [it for it in pieces if it.slot.flags and it.slot.open and it.values]
        deadline = monotonic() + _MOST_SECONDS
        suspects = (it for it in valued[:_MOST_OPTIONS] if monotonic() < deadline)
        return [it.slot.flags for it in suspects if _is_value(line, it, run, deadline)]


def _is_value(line: Line, piece: Piece, run: Callable[[Input], Outcome], deadline: float) -> bool:
    """Whether the line works once the option has a usual value."""
    if not line.setup.files.keys().isdisjoint(piece.values):
        return False  # What the file holds is to blame.
    for value in [it for it in piece.slot.usual if it not in piece.values][:_MOST_VALUES]:
        outcome = run(given := line.setting(piece.slot, value).input())
        if not outcome.broke and not outcome.hung and outcome.ending_for(given) is Ending.ACCEPTED:
            return True
        if monotonic() > deadline:
            break
    return False
