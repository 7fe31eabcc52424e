"""The two programs, and which of their differences on one input count."""

import functools
import itertools
import re
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from argvfuzz.execute.channel import ask_for_time
from argvfuzz.execute.limits import Limits
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import TIMEOUT
from argvfuzz.observe.output import UNKNOWN_FLAG
from argvfuzz.observe.results import Result
from argvfuzz.oracles.against.remarks import Topic, remark
from argvfuzz.oracles.against.side import Side, SideOutcome
from argvfuzz.oracles.against.ways import Way, way_of
from argvfuzz.oracles.comparing import Aspect, Comparer, Difference
from argvfuzz.oracles.noise import Noise, words_of
from argvfuzz.syntax.two_manuals import NamedLine, TwoManuals

OURS, THEIRS = 0, 1

_USAGE = re.compile(r"^\W*usage\b", re.IGNORECASE | re.MULTILINE)
_UNKNOWN_WORD = re.compile(
    r"invalid choice|is not one of|ambiguous|(no such|unknown|unrecogni[sz]ed) (sub)?command",
    re.IGNORECASE,
)
_OWN_PROCESS = re.compile(r"/proc\b|/dev/(fd|std)")  # Each side finds something else there.
_VERSION = re.compile(r"\d+\.\d[\w.+-]*\w|\d+\.\d")
_LOOKED_AT = 2000
_SAME_HELP = 0.6  # Two versions of a program share this much of their helps' words.
# An output that is one of two at random looks steady on both sides once in 4 ** 12 times. A slow
# program gets fewer repeats, since it also runs fewer inputs that could pass by chance.
_REPEATS, _LEAST_REPEATS, _REPEATING_SECONDS = 12, 6, 1.0
_SEEDS_FOR_ORDER = 5  # Two words stay in their order with so many seeds once in 32 times.


class Compared(NamedTuple):
    answers: tuple[SideOutcome, SideOutcome]
    ways: dict[Way, Difference]  # The gravest first.

    @property
    def results(self) -> tuple[Result, Result]:
        return self.answers[OURS].result, self.answers[THEIRS].result


class Pair:
    def __init__(
        self, sides: tuple[Side, Side], limits: Limits, say: Callable[[str], None], versions: bool
    ) -> None:
        """`versions` is set if the two are known to be versions of one program."""
        self.sides, self.limits, self._say, self._versions = sides, limits, say, versions
        self._full_limits, self.names = limits, (sides[OURS].name, sides[THEIRS].name)
        self.manuals = TwoManuals(*(functools.partial(self._text, it) for it in (OURS, THEIRS)))
        # By command, the flags that the other program has been seen not to know.
        self.lacking: set[tuple[tuple[str, ...], str]] = set()
        self._said: set[tuple[Topic, tuple[str, ...]]] = set()

    def run(self, side: int, given: Input, *, fresh: bool = False, seed: int = 0) -> SideOutcome:
        ask_for_time()
        return self.sides[side].run(given, self.limits, fresh=fresh, seed=seed)

    def _ask(self, side: int, given: Input) -> SideOutcome:
        """For an answer that is kept, and so must not be cut short."""
        ask_for_time()
        return self.sides[side].run(given, self._full_limits)

    def _text(self, side: int, argv: list[str]) -> str:
        return self._ask(side, Input(argv)).text

    def say(self, topic: Topic, *items: str) -> None:
        if (topic, items) not in self._said:
            self._said.add((topic, items))
            self._say(remark(topic, items))

    @functools.cached_property
    def are_versions(self) -> bool:
        """Otherwise they are two implementations, and neither has lost what the other has."""
        pages = [self.manuals.of_side(it) for it in (OURS, THEIRS)]
        if self._versions or not all(page.names for page in pages):
            return True
        one, other = ({*words_of(page.text)} for page in pages)
        return len(one & other) >= _SAME_HELP * max(len(one), len(other))

    @functools.cached_property
    def _version_texts(self) -> list[str]:
        answers = (self._ask(side, Input(["--version"])) for side in (OURS, THEIRS))
        return [it.result.output for it in answers if not it.result.status]

    @functools.cached_property
    def _comparer(self) -> Comparer:
        ours, theirs = ({*side.words} for side in self.sides)
        versions = [{*_VERSION.findall(it)} for it in (*self._version_texts, "", "")]
        return Comparer(Noise((ours ^ theirs) | (versions[0] ^ versions[1])))

    def compare(
        self, given: Input, answers: tuple[SideOutcome, SideOutcome] | None = None
    ) -> Compared:
        """At first sight. Without their `answers`, both are run."""
        ours, theirs = answers = answers or (self.run(OURS, given), self.run(THEIRS, given))
        # A run cuts short inputs that are only slow, so a time-out proves nothing.
        if theirs.crash not in ("", TIMEOUT) and ours.is_comparable and theirs.is_whole:
            self.say(Topic.MENDED, theirs.crash)
        if not (ours.is_comparable and theirs.is_comparable):
            return Compared(answers, {})
        if ours.result == theirs.result and ours.errors == theirs.errors:
            return Compared(answers, {})
        if any(map(_OWN_PROCESS.search, given.texts())):
            return Compared(answers, {})
        found = self._comparer.differences(given, ours.result, theirs.result)
        return Compared(answers, self._ways(given, ours, theirs, found))

    def steady(self, given: Input, first: Compared, thorough: bool) -> Compared:
        """Less what varies by itself. To be `thorough`, also from one process to the next."""
        seeds, repeats = [0], _REPEATS if thorough else 1
        if thorough:  # The start of another process is spared where only the status differs.
            seeds += [0 if all(way.is_of_status for way in first.ways) else 1]
            seeds += range(2, _SEEDS_FOR_ORDER + 1) if Way.ORDER in first.ways else ()
            seeds += [0] * (_LEAST_REPEATS - len(seeds))
        deadline = time.monotonic() + _REPEATING_SECONDS

        def again(side: int) -> Iterator[Result]:
            for seed in seeds:
                yield self.run(side, given, fresh=thorough, seed=seed).result
            while time.monotonic() < deadline:
                yield self.run(side, given, fresh=thorough).result
            yield from itertools.repeat(first.results[side])

        turns = again(OURS).__next__, again(THEIRS).__next__
        found = self._comparer.steady_differences(given, first.results, turns, repeats)
        return first._replace(ways=self._ways(given, *first.answers, found))

    def _ways(
        self, given: Input, ours: SideOutcome, theirs: SideOutcome, found: list[Difference]
    ) -> dict[Way, Difference]:
        reading = self.manuals.read(given.argv)
        unknown = [self._unknown(reading, it) for it in (ours, theirs)]
        if unknown[THEIRS] and not unknown[OURS]:
            self.lacking.update((reading.path, flag) for flag in unknown[THEIRS])
            self.say(Topic.ONLY_OURS, *unknown[THEIRS])
            return {}
        if unknown[OURS] and not unknown[THEIRS]:
            listed = self.manuals.of_side(THEIRS, reading.path)
            known = [it for it in unknown[OURS] if it in listed.mentions or it in listed.commands]
            if not self.are_versions:
                self.say(Topic.ONLY_THEIRS, *known) if known else None
                return {}
            if not theirs.result.status or (known and not _USAGE.search(_complaint(theirs))):
                statuses = (f"status {it.result.status}" for it in (ours, theirs))
                return {Way.LOST: Difference(Aspect.STATUS, next(statuses), next(statuses))}
        if any(self._is_help(reading, it) for it in (ours, theirs)):
            if found and "--version" not in reading.names:
                self.say(Topic.HELP)
            return {}
        if ours.result.status and theirs.result.status:
            if _are_messages(ours, theirs):
                found = [it for it in found if it.aspect is not Aspect.OUTPUT]
            said = (Result(0, _complaint(it), {}, {}) for it in (ours, theirs))
            is_said = (Topic.WORDING, ()) in self._said
            if not is_said and self._comparer.differences(given, next(said), next(said)):
                self.say(Topic.WORDING)
        elif theirs.result.status and self._is_unknown_word(_complaint(theirs)):
            self.say(Topic.VALUES)
            return {}
        elif ours.result.status and "ambiguous" in _complaint(ours):  # By a new option.
            return {}
        ways: dict[Way, Difference] = {}
        for difference in found:
            ways.setdefault(way_of(difference), difference)
        return dict(sorted(ways.items(), key=lambda it: it[0] is not Way.EMPTIES))

    def _unknown(self, reading: NamedLine, answer: SideOutcome) -> list[str]:
        """The line's flags and commands of which the program says that it doesn't know them."""
        lines = _complaint(answer).splitlines() if answer.result.status else []
        said = " ".join(it for it in lines if UNKNOWN_FLAG.search(it))
        named = {*re.findall(r"(?<![\w-])--?\w[\w-]*", said)}
        # As getopt has it: "invalid option -- 'x'".
        named |= {f"-{it}" for it in re.findall(r"(?:-- |option: )['`‘]?(\w)\b", said)}
        if re.search(r"(?i)(invalid|illegal|bad) argument", said):
            named = set()
        choices = " ".join(it.partition("(choose")[0] for it in lines if _UNKNOWN_WORD.search(it))
        commands = [it for it in reading.path if it in words_of(choices)]
        return [it for it in reading.flags if it in named] + commands

    def _is_unknown_word(self, complaint: str) -> bool:
        if UNKNOWN_FLAG.search(complaint) or _UNKNOWN_WORD.search(complaint):
            return True
        return bool(_USAGE.search(complaint)) and not self.are_versions

    def _is_help(self, reading: NamedLine, answer: SideOutcome) -> bool:
        output = answer.result.output
        if answer.result.status or answer.result.files:
            return False
        if "--help" in reading.names or "--version" in reading.names:
            return True
        helps = (self.manuals.of_side(it, reading.path) for it in (OURS, THEIRS))
        # A program that ignores these flags has printed its usual output.
        is_page = any(it.names and it.text == answer.text for it in helps)
        is_version = bool(reading.flags and _VERSION.search(output)) and self._has_version_flag
        return (
            is_page or bool(_USAGE.match(output)) or (is_version and output in self._version_texts)
        )

    @functools.cached_property
    def _has_version_flag(self) -> bool:
        return self._ask(OURS, Input([])).result.output not in self._version_texts


def _complaint(answer: SideOutcome) -> str:
    text = answer.errors or answer.result.output
    return text if len(text) < 2 * _LOOKED_AT else text[:_LOOKED_AT] + text[-_LOOKED_AT:]


def _are_messages(ours: SideOutcome, theirs: SideOutcome) -> bool:
    """Whether two that fail have printed errors, or stopped at one. A checker prints findings."""
    outputs = [it.result.output for it in (ours, theirs)]
    if any(map(_USAGE.match, outputs)):
        return True
    if not all(outputs):
        return bool(ours.errors or theirs.errors)
    return all(it.count("\n") <= 1 for it in outputs)
