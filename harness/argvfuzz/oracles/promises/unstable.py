"""A command that leaves its own result alone on other contents does so on these too."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.samples import FILES
from argvfuzz.inputs.input import STDIN, Input, bytes_of, is_utf_8
from argvfuzz.mutation.contents.samples import sample_like, suffix_of
from argvfuzz.observe.failure import UNSTABLE, Failure
from argvfuzz.oracles.comparing import Aspect, Comparer, result_of, with_outcomes
from argvfuzz.oracles.oracle import RunInput
from argvfuzz.oracles.promises.check import (
    Check,
    altered_files,
    flags_in,
    is_orderly,
    name_in_input,
    names,
    succeeded,
    untidy,
)
from argvfuzz.syntax.manual import Manual, ManualLine, Use
from argvfuzz.syntax.promised import is_formatter

_WITNESSES = 5  # Contents that it changes once and no more. `bump` has none.
_MOST_TRIED = 40
_MOST_OPTIONS = 4
_ENOUGH_REFUSALS = 4
_MOST_LINES = 8
_REPEATS = 2
_LONGEST_OUTPUT = 1 << 15  # Characters. A longer one may not have been kept whole.
_SEEN = f"changes {_WITNESSES} {{}} once, and then leaves them alone"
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

    def __init__(self, manual: Manual, comparer: Comparer, *, hurried: bool) -> None:
        """If `hurried`, it soon leaves lines alone that change their file each time."""
        super().__init__(manual, comparer)
        self._hurried = hurried
        self._unpromised: Counter[Hashable] = Counter()

    def traits(self, given: Input, outcome: Outcome) -> Collection[Hashable]:
        if given.before:
            return ()
        paths = _rewritten(given, outcome) if outcome.changes else _printed(given, outcome)
        if not paths or (line := self.read(given)) is None:
            return ()
        if not (outcome.changes or is_formatter(line.page.about)):
            return ()
        if self._unpromised[_shape(line)] >= _ENOUGH_REFUSALS:
            return ()
        kinds = map(suffix_of, (*paths, *given.files))
        return {(line.page, bool(line.uses), it) for it in (*flags_in(given), *kinds)}

    def judge(
        self, given: Input, outcome: Outcome, line: ManualLine, run: RunInput
    ) -> Iterator[Failure]:
        if not outcome.changes:
            yield from self._judge_output(given, outcome, line, run)
            return
        again = _after(given, outcome)
        second = run(again)
        first = _rewritten(given, outcome)
        path = next((it for it in _rewritten(again, second) if it in first), None)
        if path is None or not _is_held(path, line):
            return
        self._unpromised[_shape(line)] += self._hurried
        result = result_of(second)
        idle = result._replace(files={}, before={})
        sides = (lambda: result_of(run(again))), (lambda: idle)
        differences = self.comparer.steady_differences(again, (result, idle), sides, _REPEATS)
        differences = [it for it in differences if (it.aspect, it.path) == (Aspect.FILES, path)]
        contents = outcome.changes[path].before or b""
        if differences and (promise := _promise(path, contents, given, line, run)):
            self._unpromised[_shape(line)] = 0
            broken = f"a second run changes {path} again"
            failure = self.failure(given, line.place("changes its own result"), broken, promise)
            runs = "after the second run", "after the first run"
            yield with_outcomes(failure, (result_of(outcome), result), differences, runs)

    def _judge_output(
        self, given: Input, outcome: Outcome, line: ManualLine, run: RunInput
    ) -> Iterator[Failure]:
        """A formatter that prints its result is given that in place of what it has read."""
        ((name, printed),) = _printed(given, outcome).items()
        again = given.holding(name, printed)
        second = run(again)
        if not _printed(again, second) or not _is_held(name or "-", line):
            return
        self._unpromised[_shape(line)] += self._hurried
        results = result_of(second), result_of(outcome)
        sides = (lambda: result_of(run(again))), (lambda: result_of(run(given)))
        differences = self.comparer.steady_differences(again, results, sides, _REPEATS)
        if not differences or any(_is_meant(it) for it in line.uses):
            return
        if _is_mostly_stable(name, _held(given, name), given, run, _printed):
            broken = "given its own output, it prints something else"
            promise = f"the same line {_SEEN.format('other texts')}"
            failure = self.failure(given, line.place("changes its own result"), broken, promise)
            runs = "the second run", "the first run"
            yield with_outcomes(failure, results, differences, runs, again)


def _shape(line: ManualLine) -> Hashable:
    return line.page, frozenset(it.name for it in line.uses)


def _held(given: Input, name: str) -> bytes:
    return (given.stdin if name == STDIN else given.files.get(name, FILES.get(name))) or b""


def _printed(given: Input, outcome: Outcome) -> dict[str, bytes]:
    """By the one file or stdin that it has read, its output, if that is another text."""
    if not succeeded(outcome) or outcome.changes or not 0 < len(outcome.out) < _LONGEST_OUTPUT:
        return {}
    read = [it for it in outcome.access.read if it in given.argv] + [STDIN] * outcome.access.stdin
    printed = bytes_of(outcome.out)
    is_other = len(read) == 1 and _held(given, read[0]) not in (b"", printed)
    return {read[0]: printed} if is_other and is_utf_8(_held(given, read[0])) else {}


def _rewritten(given: Input, outcome: Outcome) -> dict[str, bytes]:
    """The files that it has read and changed. Many fixers end with status 1 when they have."""
    if not is_orderly(outcome) or outcome.status not in (0, 1):
        return {}
    return {
        path: it.after
        for path, it in altered_files(given, outcome)
        if it.after is not None and it.after != it.before
        if path in outcome.access.read and not path.startswith(".")
    }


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
    seen = _SEEN.format(f"other contents of {path}")
    # An option that is meant to change a file each time may find nothing to do in some.
    if any(_EACH_TIME.match(it.option.description) for it in line.uses):
        return None
    if _is_mostly_stable(path, contents, given, run, _rewritten):
        return f"the same line {seen}"
    for use in line.uses[:_MOST_OPTIONS]:
        plainer = given.replace(argv=line.without(use))
        if not _is_meant(use) and _is_mostly_stable(path, contents, plainer, run, _rewritten):
            return f"without {use.name}, the line {seen}"
    return None


def _is_meant(use: Use) -> bool:
    return bool(_EACH_TIME.search(use.said) or _CONVERTS.search(use.said))


def _is_mostly_stable(
    path: str,
    contents: bytes,
    given: Input,
    run: RunInput,
    made: Callable[[Input, Outcome], dict[str, bytes]],
) -> bool:
    results, against = list[bytes](), 0
    sample = sample_like(path) or FILES["sample.txt"]
    pairs = itertools.zip_longest(_variations(sample), _variations(contents))
    # Variations of the failing contents may share their fault, so only an unstable variation of
    # the sample counts against the program being mostly stable.
    candidates = {data: at == 0 for pair in pairs for at, data in enumerate(pair) if data}
    for data, is_neutral in itertools.islice(candidates.items(), _MOST_TRIED):
        other = given.holding(path, data)
        first = run(other)
        if not (result := made(other, first).get(path, b"")).strip():
            continue
        again = _after(other, first).holding(path, result)
        second = run(again)
        if path in made(again, second) or path in dict(altered_files(again, second)):
            against += is_neutral
        elif is_orderly(second) and second.status in (0, first.status):
            results.append(result)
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
        spoilt = [
            untidy(part),
            re.sub(rb"(?<=\S) ", b"   ", part),
            part + part,
            re.sub(rb"(?<=\S) ?([=:,]) ?", rb"\1", part).rstrip(),
        ]
        yield from spoilt if at == 0 else [spoilt[at % len(spoilt)]]
        yield part
