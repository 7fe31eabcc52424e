"""A command that leaves its own result alone on other contents does so on these too."""

import itertools
import re
from collections.abc import Collection, Hashable, Iterator

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.samples import FILES
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.contents.samples import sample_like
from argvfuzz.observe.failure import UNSTABLE, Failure
from argvfuzz.oracles.comparing import Aspect, result_of, with_outcomes
from argvfuzz.oracles.oracle import RunInput
from argvfuzz.oracles.promises.check import (
    Check,
    altered_files,
    flags_in,
    is_orderly,
    name_in_input,
    names,
)
from argvfuzz.syntax.manual import ManualLine

_WITNESSES = 5  # Contents that it changes once and no more. `bump` has none.
_MOST_TRIED = 40
_MOST_OPTIONS = 4
_MOST_LINES = 8
_REPEATS = 2
# With these the user says what is done to the file, so the program promises nothing.
_SCRIPTED = re.compile(r"(?i)script|command|expression|regex|pattern|replac|substitut|program")
_EACH_TIME = re.compile(
    r"(?i)\b(append|prepend|insert|add|increment|increas|decreas|decrement|bump|rotat|revers|shift"
    r"|shuffl|random|toggl|swap|invert|stamp|timestamp|prefix|suffix|number|encod|decod|encrypt"
    r"|escap|unescap|quot|pop|next|each (run|time)|every (run|time)|passes|one level)"
)
# The result is another kind of text, which the same line is not meant to be given.
_CONVERTS = re.compile(r"(?i)\b(conver|translat|export|render|compil|language\b|output\b)")


class Unstable(Check):
    name = UNSTABLE

    def traits(self, given: Input, outcome: Outcome) -> Collection[Hashable]:
        if not outcome.changes or given.before or not (paths := _rewritten(given, outcome)):
            return ()
        return {*flags_in(given), *paths, *given.files}

    def judge(
        self, given: Input, outcome: Outcome, line: ManualLine, run: RunInput
    ) -> Iterator[Failure]:
        again = _after(given, outcome)
        second = run(again)
        first = _rewritten(given, outcome)
        path = next((it for it in _rewritten(again, second) if it in first), None)
        if path is None or not _is_held(path, line):
            return
        result = result_of(second)
        idle = result._replace(files={}, before={})
        sides = (lambda: result_of(run(again))), (lambda: idle)
        differences = self.comparer.steady_differences(again, (result, idle), sides, _REPEATS)
        differences = [it for it in differences if (it.aspect, it.path) == (Aspect.FILES, path)]
        contents = outcome.changes[path].before or b""
        if differences and (promise := _promise(path, contents, given, line, run)):
            broken = f"a second run changes {path} again"
            failure = self.failure(given, line.place("changes its own result"), broken, promise)
            runs = "after the second run", "after the first run"
            yield with_outcomes(failure, (result_of(outcome), result), differences, runs)


def _rewritten(given: Input, outcome: Outcome) -> list[str]:
    """The files that it has read and changed. Many fixers end with status 1 when they have."""
    if not is_orderly(outcome) or outcome.status not in (0, 1):
        return []
    changed = (
        path for path, it in altered_files(given, outcome) if it.after not in (None, it.before)
    )
    return [it for it in changed if it in outcome.access.read and not it.startswith(".")]


def _after(given: Input, outcome: Outcome) -> Input:
    """The same input, with the files as this run has left them."""
    for path, change in altered_files(given, outcome):
        if change.after is not None:
            given = given.holding(name_in_input(path), change.after)
    return given


def _is_held(path: str, line: ManualLine) -> bool:
    words = [line.argv[at] for at in line.operands]
    if any(path in value for use in line.uses for value in use.values):
        return False  # It is the output as well.
    if sum(names(word, path) for word in words) > 1:
        return False
    scripted = [it.option.shown for it in line.uses if it.values]
    scripted += [it.name for form in line.page.forms for it in form if not it.repeats]
    return not any(map(_SCRIPTED.search, scripted))


def _promise(
    path: str, contents: bytes, given: Input, line: ManualLine, run: RunInput
) -> str | None:
    """The evidence is gathered anew for each input, so that a finding needs no other."""
    seen = f"changes {_WITNESSES} other contents of {path} once, and then leaves them alone"
    # An option that is meant to change a file each time may find nothing to do in some.
    if any(_EACH_TIME.match(it.option.description) for it in line.uses):
        return None
    if _is_mostly_stable(path, contents, given, run):
        return f"the same line {seen}"
    for use in line.uses[:_MOST_OPTIONS]:
        plainer = given.replace(argv=line.without(use))
        is_meant = _EACH_TIME.search(use.said) or _CONVERTS.search(use.said)
        if not is_meant and _is_mostly_stable(path, contents, plainer, run):
            return f"without {use.name}, the line {seen}"
    return None


def _is_mostly_stable(path: str, contents: bytes, given: Input, run: RunInput) -> bool:
    results, against = list[bytes | None](), 0
    sample = sample_like(path) or FILES["sample.txt"]
    pairs = itertools.zip_longest(_variations(sample), _variations(contents))
    # Variations of the failing contents may share their fault, so only an unstable variation of
    # the sample counts against the program being mostly stable.
    candidates = {data: at == 0 for pair in pairs for at, data in enumerate(pair) if data}
    for data, is_neutral in itertools.islice(candidates.items(), _MOST_TRIED):
        other = given.holding(path, data)
        first = run(other)
        if path not in _rewritten(other, first) or not (first.changes[path].after or b"").strip():
            continue
        again = _after(other, first)
        second = run(again)
        if path in dict(altered_files(again, second)):
            against += is_neutral
        elif is_orderly(second) and second.status in (0, first.status):
            results.append(first.changes[path].after)
        if len(results) >= max(_WITNESSES, against) and len(set(results)) > 1:
            return True
        if against > len(results) + _WITNESSES:
            break
    return False


def _variations(data: bytes) -> Iterator[bytes]:
    """The text and parts of it, each also untidy in ways that a formatter mends."""
    lines = data.splitlines(keepends=True)
    parts = [data, b"".join(lines[::-1])]
    for count in range(1, min(len(lines), _MOST_LINES)):
        parts += [b"".join(lines[:count]), b"".join(lines[count:])]
    for at, part in enumerate(parts):
        untidy = [
            part.replace(b"\n", b"  \n") + b"\n\n",
            re.sub(rb"(?<=\S) ", b"   ", part),
            part + part,
            re.sub(rb"(?<=\S) ?([=:,]) ?", rb"\1", part).rstrip(),
        ]
        yield from untidy if at == 0 else [untidy[at % len(untidy)]]
        yield part
