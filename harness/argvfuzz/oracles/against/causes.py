"""A difference's cause: the least that an input needs to differ.

It depends on the input alone, so that it is the same in every process and after a rebuild.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from argvfuzz.execute.samples import FILES
from argvfuzz.inputs.input import STDIN, Input
from argvfuzz.inputs.reducer import chunks, reduce
from argvfuzz.mutation.contents.samples import sample_like
from argvfuzz.oracles.against.pair import OURS, THEIRS, Compared, Pair
from argvfuzz.oracles.against.settings import configurations, entries, inline_settings
from argvfuzz.oracles.against.ways import Way
from argvfuzz.oracles.noise import words_of

_UNLISTED = "(an unlisted option)"
_SOME = "(some options)"
_EARLIER = "(an earlier command)"
# How a checker names a rule: E501 after the place, or (line-length) at the end.
_RULE = re.compile(
    r"(?m)(?<=\d)[:)\]]? +\[?([A-Z]{1,4}\d{2,4})\b|^ *([A-Z]{1,4}\d{2,4}):"
    r"|\d:.* [(\[]([a-z]{3,}(?:[-_/][a-z\d]+)*)[)\]](?: \[\d\])?$"
)
_FILE_NAME = re.compile(r"\w[\w.-]*")
_MOST_RULES = 3
_MOST_ENTRIES = 40
_MOST_DROPPED = 4


class DifferenceCause(NamedTuple):
    path: tuple[str, ...]  # Of commands.
    # Options, variables, settings and files that the line doesn't name; or else a checker's rule.
    needs: frozenset[str]
    way: Way

    @property
    def is_named_by_needs(self) -> bool:
        """An option names a cause, however that shows. Without one, the way has to."""
        return bool(self.needs - {_SOME}) and self.way is not Way.LOST

    @property
    def conditions(self) -> str:
        return " ".join([*self.path, *sorted(self.needs)])

    @property
    def place(self) -> str:
        way = "the result differs" if self.is_named_by_needs else self.way
        return f"{self.conditions}: {way}" if self.conditions else str(way)

    def explains(self, whole: "DifferenceCause") -> bool:
        is_alike = self.way is whole.way or (self.is_named_by_needs and whole.is_named_by_needs)
        return is_alike and self.path == whole.path and self.needs <= whole.needs


class Sighting(NamedTuple):
    given: Input
    compared: Compared

    @property
    def way(self) -> Way:
        return next(iter(self.compared.ways))


def whole_causes(seen: Sighting, pair: Pair) -> list[DifferenceCause]:
    """With all that the input has, needed or not; and one for each rule. Nothing is run."""
    given, cause = seen.given, _cause_of(seen, pair)
    files = _configurations(given, pair)
    keys = {it.key for name in files for it in entries(given.files[name])}
    keys = {_setting(it, cause, pair) for it in (*keys, *_inline(given, pair).values())}
    return [
        cause._replace(needs=cause.needs.union(keys, rule))
        for rule in [[it] for it in _rules(seen)] or [[]]
    ]


def causes_of(least: Sighting, pair: Pair) -> list[DifferenceCause]:
    """Of an input that is `reduced`. A checker can have several at once."""
    seen, cause = _root(least, pair)
    for name, carrier in _configurations(seen.given, pair).items():
        if key := _decisive_key(seen, name, pair):
            needs = cause.needs - {name, carrier} | {_setting(key, cause, pair)}
            cause = cause._replace(needs=needs)
    for carrier, key in _inline(seen.given, pair).items():
        cause = cause._replace(needs=cause.needs - {carrier} | {_setting(key, cause, pair)})
    rules = [] if cause.needs else _rules(seen)[:_MOST_RULES]
    return [cause._replace(needs=frozenset([it])) for it in rules] or [cause]


def reduced(seen: Sighting, pair: Pair, *, careful: bool = False) -> Sighting:
    """The input with the fewest words and parts that still differs in its gravest way.

    Its contents stay: they hold the cause's data, and to shrink them takes long. If `careful`,
    every step is seen to be steady, so that the input can't slip from a difference into noise.
    """
    given = best = seen.given
    tried = {given: seen.compared}

    def holds(candidate: Input) -> bool:
        if candidate not in tried:
            found = pair.compare(candidate)
            tried[candidate] = (
                pair.steady(candidate, found, True) if careful and found.ways else found
            )
        return next(iter(tried[best].ways)) in tried[candidate].ways

    def fewer_parts(given: Input) -> Iterator[Input]:
        return _fewer_parts(given, pair)

    apart = given.replace(argv=pair.manuals.read(given.argv).argv)
    best = apart if holds(apart) else given
    for simpler in reduce(best, (_fewer_words, fewer_parts), holds):
        best = simpler
    return Sighting(best, tried[best])


def is_old_crash(given: Input, crash: str, pair: Pair) -> bool:
    """Whether both have it without the new options, or another part, that the other stops at."""
    reading = pair.manuals.read(given.argv)
    known, argv = pair.manuals.of_side(THEIRS, reading.path).mentions, list(reading.argv)
    for start, stop in reversed(reading.spans):
        if known.isdisjoint(pair.manuals.read([*reading.path, argv[start]]).flags):
            del argv[start:stop]
    plainer = [given.replace(argv=argv)] * (argv != reading.argv)
    return any(_both_crash(it, crash, pair) for it in (*plainer, *_with_one_less(given, pair)))


def _both_crash(given: Input, crash: str, pair: Pair) -> bool:
    return all(pair.run(side, given).crash == crash for side in (THEIRS, OURS))


def behind_old_crash(given: Input, crash: str, pair: Pair) -> Sighting | None:
    """The difference that leads this program to a crash which both have without some option."""
    for plainer in _with_one_less(given, pair):
        if _both_crash(plainer, crash, pair):
            for other in _with_other_data(given, pair):
                if (seen := _steadily(other, pair)) and _cause_of(reduced(seen, pair), pair).needs:
                    return seen
            break
    return None


def _cause_of(seen: Sighting, pair: Pair) -> DifferenceCause:
    given, way = seen.given, seen.way
    reading = pair.manuals.read(given.argv)
    listed = pair.manuals.of_both(reading.path).mentions
    needs = {it if it in listed or way is Way.LOST else _UNLISTED for it in reading.names}
    # One of two implementations checks its line less, or stops at a NUL, with countless options.
    if needs and (way.is_of_status or way is Way.BINARY) and not pair.are_versions:
        needs = {_SOME}
    needs.update(f"${name}" for name in given.env)
    needs.update(name for name, by in _configurations(given, pair).items() if name == by)
    needs.update([_EARLIER] if given.before else [])
    return DifferenceCause(reading.path, frozenset(needs), way)


def _root(least: Sighting, pair: Pair) -> tuple[Sighting, DifferenceCause]:
    """An option may only change how a cause shows, or bring its data into play.

    Then the others differ without it, in some way or on other data; or else the plain line
    differs in the very same words.
    """
    cause = _cause_of(least, pair)
    for plainer in _with_one_less(least.given, pair) if cause.is_named_by_needs else ():
        others = _with_other_data(plainer, pair) if pair.are_versions else ()
        for other in (plainer, *others):
            if not (seen := _steadily(other, pair)):
                continue
            fewer = _cause_of(seen := reduced(seen, pair), pair)
            is_alike = fewer.is_named_by_needs or _edit(seen) == _edit(least) != _NO_EDIT
            if is_alike and fewer.needs < cause.needs and fewer.path == cause.path:
                return _root(seen, pair)
    return least, cause


def _steadily(given: Input, pair: Pair) -> Sighting | None:
    found = pair.compare(given)
    found = pair.steady(given, found, False) if found.ways else found
    return Sighting(given, found) if found.ways else None


_NO_EDIT = frozenset[str](), frozenset[str]()


def _edit(seen: Sighting) -> tuple[frozenset[str], frozenset[str]]:
    """The words that only one side has, and those that only the other has."""
    difference = seen.compared.ways[seen.way]
    ours, theirs = (frozenset(words_of(it or "")) for it in (difference.first, difference.second))
    return (ours - theirs, theirs - ours) if seen.way.is_of_text else _NO_EDIT


def _rules(seen: Sighting) -> list[str]:
    """Those that only one side reports."""
    ours, theirs = (
        {"".join(groups) for groups in _RULE.findall(it.text)} for it in seen.compared.answers
    )
    echoed = "\0".join(seen.given.texts()) if ours != theirs else ""
    return sorted(it for it in ours ^ theirs if it not in echoed)


def _decisive_key(seen: Sighting, name: str, pair: Pair) -> str | None:
    """The setting that a difference is about, whichever file or option has brought it in.

    Others may be needed only to give it something to work on. So the best is one without which
    both programs do as they do without the whole file.
    """
    given = seen.given
    if not all(name in it.read for it in seen.compared.answers):
        return None  # It is about the file.
    bare = pair.compare(given.replace(files=_without(given, name))).results
    errors = {"", *(it.errors for it in seen.compared.answers)}
    needed = []
    for entry in islice(entries(given.files[name]), _MOST_ENTRIES):
        found = pair.compare(given.holding(name, entry.rest))
        is_sound = all(it.is_comparable and it.errors in errors for it in found.answers)
        if not found.ways and (is_sound or found.results == bare):
            needed.append((found.results == bare, entry.depth, entry.key))
    return max(needed)[2] if needed else None


def _setting(key: str, cause: DifferenceCause, pair: Pair) -> str:
    """A setting and the option of its name are one thing."""
    flag = f"--{key.replace('_', '-')}"
    return pair.manuals.of_both(cause.path).names.get(flag, f"(the setting {key})")


def _configurations(given: Input, pair: Pair) -> dict[str, str]:
    return configurations(given, pair.manuals.read(given.argv).values)


def _inline(given: Input, pair: Pair) -> dict[str, str]:
    return inline_settings(pair.manuals.read(given.argv).values)


def _without(given: Input, name: str) -> dict[str, bytes]:
    return {key: it for key, it in given.files.items() if key != name}


def _fewer_words(given: Input) -> Iterator[Input]:
    argv = given.argv
    operands = [word for word in argv if word in given.files or word.startswith("sample.")]
    if 0 < len(operands) < len(argv):
        yield given.replace(argv=operands)
    for start, stop in chunks(len(argv)):
        yield given.replace(argv=argv[:start] + argv[stop:])


def _fewer_parts(given: Input, pair: Pair) -> Iterator[Input]:
    if given.before:
        yield given.replace(before=[])
    for at, argv in enumerate(given.before):  # The last command may only show what it has left.
        yield given.replace(argv=argv, before=given.before[:at], stdin=None)
    for name in given.env:
        yield given.replace(env={key: it for key, it in given.env.items() if key != name})
    for name, by in _configurations(given, pair).items():
        if name == by:
            yield given.replace(files=_without(given, name))


def _with_one_less(given: Input, pair: Pair) -> Iterator[Input]:
    """Without one of its parts or options."""
    reading = pair.manuals.read(given.argv)
    argv = reading.argv
    lines = (given.replace(argv=argv[:start] + argv[stop:]) for start, stop in reading.spans)
    return islice((*_fewer_parts(given, pair), *lines), _MOST_DROPPED)


def _with_other_data(given: Input, pair: Pair) -> Iterator[Input]:
    """With what it works on twice over, and with the usual sample, also of a missing file."""
    files, configuring = {**FILES, **given.files}, _configurations(given, pair)
    words = [it for it in given.argv if it in files and it not in configuring]
    reading = pair.manuals.read(given.argv)
    plain = (it for it in given.argv if it not in (*reading.values, *reading.path))
    data = {it: files.get(it, b"") for it in (*words, *filter(_FILE_NAME.fullmatch, plain))}
    data |= {STDIN: given.stdin} if given.stdin else {}
    doubled = usual = given
    for name, held in data.items():
        doubled = doubled.holding(name, held.removesuffix(b"\n") + b"\n" + held)
        usual = usual.holding(name, sample_like(name) or FILES["sample.txt"])
    yield from (it for it in dict.fromkeys((doubled, usual)) if it != given)
