"""A stage is one idea for making inputs. It runs on every target that observes what it needs."""

import enum
import importlib
import pkgutil
from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeAlias, TypeVar

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.search.corpus import Seed
from argvfuzz.syntax.line import Line

if TYPE_CHECKING:
    from argvfuzz.search.search import Search

T = TypeVar("T")


class Traced(NamedTuple):
    """Asks for a closely watched run, whose outcome has a `trace` and all of the output."""

    subject: Line | Input
    marker: str | None = None


class Pause(enum.Enum):
    """A job is resumed as soon as it has its outcome. After this, it waits for its next turn."""

    PAUSE = enum.auto()


PAUSE = Pause.PAUSE

# A line or an input that has run lately is answered from memory, with only the end of its output.
Request: TypeAlias = Line | Input | Traced | Pause
# A coroutine that yields requests, and is sent the outcome of each.
Steps: TypeAlias = Generator[Request, Outcome, T]
Job: TypeAlias = Generator[Request, Outcome, None]

SKIPPED = Outcome(status=1, failed=True)  # The answer to a request that was not run.


class Stage:
    """A subclass in `stages/` is a stage. It adds jobs when the search tells it of news."""

    name: ClassVar[str]
    needs: ClassVar[Observed] = Observed.NOTHING
    share: float = 1  # Of the time, beside the shares of the other stages that have work.
    # Its urgent jobs find the commands' bases, and what other stages find waits for those.
    opens: ClassVar[bool] = False

    def __init__(self, search: "Search") -> None:
        self.search = search

    def start(self) -> None:
        """Called once, before any input."""

    def on_syntax(self) -> None:
        """There may be new commands or slots, or a command has got a better base."""

    def on_seed(self, seed: Seed) -> None:
        """An input has joined the corpus."""

    def add(self, job: Job, price: float = 1, *, urgent: bool = False) -> None:
        self.search.add(type(self), job, price, urgent=urgent)


def stages_for(observed: Observed) -> list[type[Stage]]:
    """The stages that need no more than this, in the order of their names."""
    root, found = importlib.import_module(f"{__package__}.stages"), dict[str, type[Stage]]()
    packages = [root]
    for package in packages:
        for file in pkgutil.iter_modules(package.__path__):
            if file.ispkg and Observed[file.name.upper()] not in observed:
                continue
            module = importlib.import_module(f"{package.__name__}.{file.name}")
            packages += [module] * file.ispkg
            classes = (it for it in vars(module).values() if isinstance(it, type))
            found |= {it.name: it for it in classes if issubclass(it, Stage) and it is not Stage}
    return [stage for _, stage in sorted(found.items()) if stage.needs in observed]


def each(requests: Iterable[Request]) -> Job:
    """A job that doesn't look at its outcomes."""
    for request in requests:  # noqa: UP028 - `yield from` would send the outcomes on.
        yield request
