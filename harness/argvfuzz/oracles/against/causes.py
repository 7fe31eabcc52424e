"""A difference's cause: the least that an input needs to differ in that way."""

from collections.abc import Iterator
from typing import NamedTuple

from argvfuzz.inputs.input import Input
from argvfuzz.inputs.reducer import chunks, reduce
from argvfuzz.oracles.against.pair import Compared, Pair
from argvfuzz.oracles.against.ways import Way

_UNLISTED = "(an unlisted option)"
_SOME = "(some options)"
_EARLIER = "(an earlier command)"


class DifferenceCause(NamedTuple):
    path: tuple[str, ...]  # Of commands.
    needs: frozenset[str]  # Options, variables, and files that the line doesn't name.
    way: Way

    @property
    def place(self) -> str:
        """An option names a cause well enough. Without one, the way has to tell causes apart."""
        way = "the result differs" if self.needs and self.way.is_of_text else self.way
        conditions = " ".join([*self.path, *sorted(self.needs)])
        return f"{conditions}: {way}" if conditions else str(way)


def cause_of(given: Input, way: Way, pair: Pair) -> DifferenceCause:
    """With all that the input has, needed or not."""
    reading = pair.manuals.read(given.argv)
    listed = pair.manuals.of_both(reading.path).mentions
    needs = {it if it in listed or way is Way.LOST else _UNLISTED for it in reading.names}
    if needs and way.is_of_status and not pair.are_versions:
        needs = {_SOME}  # One of two implementations checks its line less, in countless ways.
    needs.update(f"${name}" for name in given.env)
    words = "\0".join(word for argv in (*given.before, given.argv) for word in argv)
    needs.update(name for name in given.files if _is_configuration(name) and name not in words)
    needs.update([_EARLIER] if given.before else [])
    return DifferenceCause(reading.path, frozenset(needs), way)


def reduced(
    given: Input, compared: Compared, pair: Pair, *, careful: bool = False
) -> tuple[Input, Compared]:
    """The input with the fewest words and parts that still differs in its gravest way.

    Its contents stay: they hold the cause's data, and to shrink them takes long. If `careful`,
    every step is seen to be steady, so that the input can't slip from a difference into noise.
    """
    seen = {given: compared}
    best = given

    def holds(candidate: Input) -> bool:
        if candidate not in seen:
            found = pair.compare(candidate)
            seen[candidate] = (
                pair.steady(candidate, found, True) if careful and found.ways else found
            )
        return next(iter(seen[best].ways)) in seen[candidate].ways

    apart = given.replace(argv=pair.manuals.read(given.argv).argv)
    best = apart if holds(apart) else given
    for simpler in reduce(best, (_fewer_words, _fewer_parts), holds):
        best = simpler
    return best, seen[best]


def _fewer_words(given: Input) -> Iterator[Input]:
    argv = given.argv
    operands = [word for word in argv if word in given.files or word.startswith("sample.")]
    if 0 < len(operands) < len(argv):
        yield given.replace(argv=operands)
    for start, stop in chunks(len(argv)):
        yield given.replace(argv=argv[:start] + argv[stop:])


def _fewer_parts(given: Input) -> Iterator[Input]:
    if given.before:
        yield given.replace(before=[])
    for name in given.env:
        yield given.replace(env={key: it for key, it in given.env.items() if key != name})
    for name in filter(_is_configuration, given.files):
        yield given.replace(files={key: it for key, it in given.files.items() if key != name})


def _is_configuration(name: str) -> bool:
    return name.startswith((".", "~")) or name.endswith((".toml", ".cfg", ".ini", ".conf", "rc"))
