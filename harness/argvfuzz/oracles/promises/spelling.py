"""Two lines that mean the same end alike: whatever the spelling, and the order of their files."""

import enum
import itertools
import re
from collections.abc import Collection, Hashable, Iterator
from typing import NamedTuple

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.inputs.spelling import is_short, spell
from argvfuzz.observe.failure import SPELLING, Failure
from argvfuzz.observe.results import Result
from argvfuzz.oracles.comparing import Aspect, Difference, result_of, with_outcomes
from argvfuzz.oracles.oracle import RunInput
from argvfuzz.oracles.promises.check import Check, flags_in, is_orderly, succeeded
from argvfuzz.syntax.declared import option_of
from argvfuzz.syntax.helptext.options import Listed
from argvfuzz.syntax.manual import ManualLine, Use, ends_run, is_plain

_MOST_RESPELLINGS = 8
_MOST_WITNESSES = 8
_MOST_FILES = 8
# Parsers differ, by design, on a value that is empty, or begins as a flag or a file of words does.
_PLAIN_VALUE = re.compile(r"[^-+=@\s].*", re.DOTALL)
_FILES = re.compile(r"(?i)(file|path|source|input|target|filename)s\b")
_RUNS_ONE = re.compile(r"(?i)\b(run|execut|launch|interpret|script|program|arg(ument)?s?\b)")
_IN_ORDER = re.compile(
    r"(?i)\b(first|last|later|earlier|previous) (\w+ )?(file|input|one)|\bin (the )?(\w+ )?order\b"
    r"|\b(join|merg|stack|concatenat|compar|overrid|preced|layer)"
)


class Contrast(enum.StrEnum):
    ALIAS = "short or long"
    ATTACHMENT = "attached or separate"
    CLUSTER = "clustered or apart"


class SpellingChange(NamedTuple):
    form: Contrast
    use: Use
    start: int
    stop: int
    words: list[str]

    def of(self, given: Input, words: list[str] | None = None) -> Input:
        argv = given.argv
        return given.replace(argv=[*argv[: self.start], *(words or self.words), *argv[self.stop :]])


class SpellingCheck(Check):
    name = SPELLING

    def traits(self, given: Input, outcome: Outcome) -> Collection[Hashable]:
        flags = flags_in(given)
        if not is_orderly(outcome) or not (flags or len(given.argv) > 1):
            return ()
        if (line := self.manual.read(given.argv)) is None:
            return ()
        ended = line.page, bool(outcome.status)
        traits: set[Hashable] = {(*ended, it.use.name, it.form) for it in _respellings(line)}
        if files := _listed_files(line):
            unread = [line.argv[at] not in outcome.access.read for at in files]
            traits.add((*ended, len(files), unread[0], unread[-1], bool(outcome.err)))
            traits.update((*ended, it.name) for it in line.uses)
        return traits

    def judge(
        self, given: Input, outcome: Outcome, line: ManualLine, run: RunInput
    ) -> Iterator[Failure]:
        ours = result_of(outcome)
        for it in itertools.islice(_respellings(line), _MOST_RESPELLINGS):
            if failure := self._respelt(it, given, ours, run):
                yield failure
        if files := _listed_files(line):
            yield from self._reordered(files, given, ours, line, run)

    def _respelt(
        self, it: SpellingChange, given: Input, ours: Result, run: RunInput
    ) -> Failure | None:
        other, old = it.of(given), given.argv[it.start : it.stop]
        outcome = run(other)
        results = ours, result_of(outcome)
        if outcome.hung or outcome.refusals or not self.comparer.differences(given, *results):
            return None
        if results[0].status and results[1].status:
            return None
        if _echoes(results[0], results[1], old[0]) or _echoes(results[1], results[0], it.words[0]):
            return None
        promise = self._promise(it, given, run)
        differences = self._steady(given, other, results, run) if promise else []
        if not promise or not differences:
            return None
        spellings = " ".join(old), " ".join(it.words)
        broken = "{} and {} differ in {}".format(*spellings, differences[0].aspect)
        # A parser that mishandles clusters does so with any letters.
        subject = "letters" if it.form is Contrast.CLUSTER else it.use.name
        place = " ".join((*it.use.page.path, f"{subject}: {it.form}"))
        failure = self.failure(given, place, broken, promise)
        return with_outcomes(failure, results, differences, spellings, other)

    def _steady(
        self, given: Input, other: Input, results: tuple[Result, Result], run: RunInput
    ) -> list[Difference]:
        again = (lambda: result_of(run(given))), (lambda: result_of(run(other)))
        return self.comparer.steady_differences(given, results, again)

    def _promise(self, it: SpellingChange, given: Input, run: RunInput) -> str | None:
        """Where the program has said or shown that it takes both spellings for the same."""
        use = it.use
        if use.values and len(use.option.flags) > 1:
            # In `-p, --style=slash` the letter may stand for the flag with that value.
            letters = (flag for flag in use.option.flags if is_short(flag))
            bare = (Input([*given.argv[: it.start], flag]) for flag in letters)
            if any(succeeded(run(each)) for each in bare) or re.search(r"=[a-z]", use.option.shown):
                return None
        if it.form is Contrast.ALIAS:
            return f'{" ".join((*use.page.path, "--help"))} lists them as one: "{use.option.shown}"'
        for apart, together, unknown in itertools.islice(_witnesses(it), _MOST_WITNESSES):
            one, other = (result_of(run(it.of(given, words))) for words in (apart, together))
            if one.status or self.comparer.differences(given, one, other):
                continue
            # If an unknown word gives the same result, the parser may simply have ignored ours.
            ignored = result_of(run(it.of(given, unknown)))
            if self.comparer.differences(given, other, ignored):
                return f"it takes {' '.join(apart)} and {' '.join(together)} for the same"
        return None

    def _reordered(
        self, files: list[int], given: Input, ours: Result, line: ManualLine, run: RunInput
    ) -> Iterator[Failure]:
        def having(words: list[str]) -> Input:
            return given.replace(
                argv=[*given.argv[: files[0]], *words, *given.argv[files[-1] + 1 :]]
            )

        words = [given.argv[at] for at in files]
        other = having(words[::-1])
        outcome = run(other)
        results = ours, result_of(outcome)
        if not is_orderly(outcome) or bool(ours.status) == bool(outcome.status):
            return
        alone = [run(having([word])) for word in words]
        is_read = [word in it.access.read for word, it in zip(words, alone, strict=True)]
        if not any(is_read) or not any(map(succeeded, alone)):
            return
        # A program that runs its first file hands it the others, unopened.
        access = (outcome if ours.status else run(given)).access
        tried = {*access.read, *access.sought}
        listed = line.page.forms[0][-1]
        hands_on = not all(is_read) or _RUNS_ONE.search(f"{line.page.about} {listed.name}")
        if hands_on and any(
            it and word not in tried for word, it in zip(words, is_read, strict=True)
        ):
            return
        if _IN_ORDER.search(line.page.text.partition("\n  -")[0] + listed.description):
            return
        differences = self._steady(given, other, results, run)
        if any(it.aspect is Aspect.STATUS for it in differences):
            broken = "the order of its files decides between success and failure"
            promise = f'its usage takes them as one list: "{listed.name}..."'
            failure = self.failure(given, line.place("order of files"), broken, promise)
            orders = " ".join(words), " ".join(words[::-1])
            yield with_outcomes(failure, results, differences[:1], orders, other)


def _respellings(line: ManualLine) -> Iterator[SpellingChange]:
    """Of the options before the first operand: later words may be another program's."""
    end = min(line.operands, default=len(line.argv))
    uses = list(itertools.takewhile(lambda it: it.start < end and is_plain(it.option), line.uses))
    for start, group in itertools.groupby(uses, lambda it: it.start):
        *letters, use = group
        stop = use.stop
        if len(use.values) != bool(use.option.value) or line.is_clustered(use) != bool(letters):
            return
        if not all(map(_PLAIN_VALUE.fullmatch, use.values)):
            continue
        values, word = list(use.values), line.argv[start]
        if letters:
            apart = [*(it.flag for it in letters), *spell(use.flag, values, use.attached)]
            yield SpellingChange(Contrast.CLUSTER, use, start, stop, apart)
            continue
        if word.startswith(f"{use.flag}=") and is_short(use.flag):
            continue  # To some parsers the `=` is part of the value.
        if not use.attached:
            for flag in _aliases(use):
                yield SpellingChange(Contrast.ALIAS, use, start, stop, [flag, *values])
        if values and (is_short(use.flag) or use.flag.startswith("--")):
            words = spell(use.flag, values, not use.attached)
            if words[0] not in line.page.options or words[0] == use.flag:
                yield SpellingChange(Contrast.ATTACHMENT, use, start, stop, words)
        following = next((it for it in uses if it.start == stop and it.page is use.page), None)
        if following and not following.option.value and not values:
            joined = word + line.argv[stop][1:]
            if is_short(word) and is_short(line.argv[stop]) and joined not in use.page.options:
                yield SpellingChange(Contrast.CLUSTER, following, start, stop + 1, [joined])


def _aliases(use: Use) -> list[str]:
    """A row with two long flags may be of an option and its opposite."""
    flags = use.option.flags
    longs = [it for it in flags if not is_short(it)]
    if len(longs) != 1 or not longs[0].startswith("--") or " / " in use.option.shown:
        return []
    if sum(longs[0] in it.flags for it in use.page.help.options) > 1:
        return []
    return longs if is_short(use.flag) else [it for it in flags if is_short(it)]


def _witnesses(it: SpellingChange) -> Iterator[tuple[list[str], list[str], list[str]]]:
    """Other words in the same two forms, and in the second with a flag that it doesn't have."""
    use = it.use
    options = [each for each in use.page.help.options if is_plain(each) and not ends_run(each)]
    unknown = next((f"-{each}" for each in "QZYJK" if f"-{each}" not in use.page.options), "-9")
    if it.form is Contrast.CLUSTER:
        letters = [flag for each in options if not each.value for flag in _like(each, "-a")]
        pairs = [*itertools.pairwise(letters), *itertools.pairwise(letters[::-1])]
        for one, other in [*pairs[: _MOST_WITNESSES // 2], *((each, each) for each in letters)]:
            yield [one, other], [one + other[1]], [unknown + unknown[1]]
        return
    stranger = unknown if is_short(use.flag) else "--zqxv"
    for option in sorted(options, key=lambda each: each is not use.option):
        for flag in _like(option, use.flag) if option.value else ():
            for value in option_of(option).values.usual[:2]:
                yield [flag, value], spell(flag, [value], True), spell(stranger, [value], True)


def _like(option: Listed, flag: str) -> list[str]:
    """One of its flags that is short if this one is."""
    return [it for it in option.flags if is_short(it) == is_short(flag)][:1]


def _echoes(result: Result, other: Result, word: str) -> bool:
    """Whether it repeats its own command line, as in the head of a generated file."""
    pattern = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])")
    ours, theirs = ("\n".join((it.output, *it.files.values())) for it in (result, other))
    more = len(pattern.findall(ours)) > len(pattern.findall(theirs))
    return more and bool(result.status) == bool(other.status)


def _listed_files(line: ManualLine) -> list[int]:
    """The places of the operands that each usage line takes as one list of files."""
    forms, operands = line.page.forms, line.operands
    if len(operands) < 2 or not forms or not all(is_plain(it.option) for it in line.uses):
        return []
    for *fixed, last in forms:
        if not (last.repeats or _FILES.search(last.name)) or len(fixed) != len(forms[0]) - 1:
            return []
        if any(it.repeats or not it.required for it in fixed):
            return []
    files = operands[len(forms[0]) - 1 :]
    words = [line.argv[at] for at in files]
    if not 2 <= len(files) <= _MOST_FILES or files[-1] - files[0] >= len(files):
        return []
    distinct = len(set(words)) == len(words) and all(map(_PLAIN_VALUE.fullmatch, words))
    return files if distinct else []
