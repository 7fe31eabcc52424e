"""What proposes a target's inputs. The engine's mutator takes the turns that it leaves."""

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.argv.vocabulary import Vocabulary


class Generator:
    """This one has fixed words, and leaves every turn to the mutator."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def vocabulary(self) -> Vocabulary:
        """The words for the mutator. A new object says that there are new ones."""
        return self._vocabulary

    def suggestion(self) -> Input | None:
        """The next input, or nothing if it is the mutator's turn."""
        return None

    def passes_over(self, given: Input) -> bool:
        """Whether running the input would cost much and tell nothing."""
        return False

    def traced(self, given: Input) -> None:
        """No run is watched closely."""

    def learn(self, given: Input, outcome: Outcome, failed: bool, findings: int) -> None:
        """Take note of what an input did."""
