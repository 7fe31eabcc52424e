"""A command that fails doesn't leave a file that it was given emptied, cut or removed."""

import itertools
import os
import re
from collections.abc import Collection, Hashable, Iterator

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input, text_of
from argvfuzz.observe.changes import Changes, FileChange
from argvfuzz.observe.failure import DATA_LOSS, Failure
from argvfuzz.oracles.oracle import RunInput
from argvfuzz.oracles.promises.check import (
    OUTPUT,
    Check,
    altered_files,
    flags_in,
    name_in_input,
    names,
    names_output,
    succeeded,
)
from argvfuzz.syntax.manual import ManualLine

_REMOVED, _EMPTIED, _CUT = "removed", "emptied", "cut short"
_MOST_DROPPED = 6
_CONSENT = b"y\n" * 20
_ERROR = re.compile(
    r"(?i)error|fail|fatal|abort|can ?not|can't|could ?n|unable|invalid|\bbad\b|unknown|unsupported"
    r"|not (a |an )?(valid|found|supported)|no such|unexpected|malformed|denied"
)
_PROMISE = "a command that fails keeps the files that it was given, as every program is trusted to"


class DataLoss(Check):
    name = DATA_LOSS

    def traits(self, given: Input, outcome: Outcome) -> Collection[Hashable]:
        # A status without a word, or one that the sandbox has caused, is no failure of its own.
        failed = outcome.broke or (outcome.status and outcome.text.strip())
        if not failed or outcome.refusals:
            return ()
        losses = {loss for _, loss in _losses(given, outcome)}
        return losses and {*losses, (frozenset(flags_in(given)), len(given.argv), *losses)}

    def judge(
        self, given: Input, outcome: Outcome, line: ManualLine, run: RunInput
    ) -> Iterator[Failure]:
        for path, loss in _losses(given, outcome):
            if not _is_input(path, given, outcome, line, run):
                continue
            if _tells_of_a_change(path, given, outcome, run):
                continue
            if _is_its_job(path, given, outcome, line, run):
                return
            place = line.place("removes" if loss == _REMOVED else "truncates")
            how = "crashed" if outcome.broke else f"failed with status {outcome.status}"
            yield self.failure(given, place, f"it {how}, and left {path} {loss}", _PROMISE)
            return


def _losses(given: Input, outcome: Outcome) -> Iterator[tuple[str, str]]:
    for path, change in altered_files(given, outcome):
        if (loss := _loss(change, outcome.broke)) and not _survives(change, outcome.changes):
            yield path, loss


def _loss(change: FileChange, crashed: bool) -> str | None:
    """Layout and case may have changed on the way, so only letters and digits count."""
    before, after = _substance(change.before), _substance(change.after)
    if len(after) >= len(before):
        return None
    if change.new is None:
        return _REMOVED
    if not change.new.is_file:
        return None
    if not after:
        return _EMPTIED
    return _CUT if before.startswith(after) or (crashed and 2 * len(after) < len(before)) else None


def _substance(data: bytes | None) -> str:
    return re.sub(r"\W+", "", text_of(data or b"")).casefold()


def _survives(change: FileChange, changes: Changes) -> bool:
    """Whether it was moved, or has a backup."""
    return any((change.before or b"") in (it.after or b"") for it in changes.values())


def _is_input(path: str, given: Input, outcome: Outcome, line: ManualLine, run: RunInput) -> bool:
    """Whether the program was given the file, and was not also told to write to it."""
    naming = [it for it in line.uses if any(path in value for value in it.values)]
    places = [at for at in line.operands if names(line.argv[at], path)]
    elsewhere = [*given.env.values(), *map(text_of, [*given.files.values(), given.stdin or b""])]
    elsewhere += [line.argv[at] for at in line.operands if at not in places]
    if any(map(names_output, naming)) or len(naming) + len(places) > 1:
        return False
    if any(path in it for it in elsewhere):
        return False
    was_read = name_in_input(path) in outcome.access.read
    if not places:
        return was_read
    index = line.operands.index(places[0])
    is_last = 0 < index == len(line.operands) - 1
    forms = [it[-1 if is_last else min(index, len(it) - 1)] for it in line.page.forms]
    if any(OUTPUT.search(it.name) or OUTPUT.match(it.description) for it in forms):
        return False
    return was_read or not index or not _would_make(path, places[0], given, run)


def _would_make(path: str, at: int, given: Input, run: RunInput) -> bool:
    fresh = "unused" + os.path.splitext(path)[1]
    argv = [*given.argv[:at], fresh, *given.argv[at + 1 :]]
    return fresh in run(given.replace(argv=argv)).changes


def _tells_of_a_change(path: str, given: Input, outcome: Outcome, run: RunInput) -> bool:
    """Many fixers end with status 1 when they have changed a file, and with 0 the next time."""
    after = outcome.changes[path].after
    if outcome.broke or outcome.status != 1 or after is None or _ERROR.search(outcome.text):
        return False
    return succeeded(run(given.holding(name_in_input(path), after)))


def _is_its_job(path: str, given: Input, outcome: Outcome, line: ManualLine, run: RunInput) -> bool:
    """As in `rm a missing`: it has done all that it does to this file when it succeeds."""
    # With fewer operands it asks fewer questions, so the given answers may no longer fit.
    stdins = [given.stdin, *[_CONSENT] * (outcome.access.stdin and bool(given.stdin))]
    for stdin, argv in itertools.product(stdins, list(_with_fewer_operands(path, line))):
        alone = run(given.replace(argv=argv, stdin=stdin))
        change = alone.changes.get(path)
        if change is None or change.after != outcome.changes[path].after:
            continue
        made = [name for name, it in alone.changes.items() if name != path and it.after]
        done = all(name in outcome.changes and outcome.changes[name].after for name in made)
        if done and (succeeded(alone) or _tells_of_a_change(path, given, alone, run)):
            return True
    return False


def _with_fewer_operands(path: str, line: ManualLine) -> Iterator[list[str]]:
    argv, operands = line.argv, line.operands
    own = [at for at in operands if names(argv[at], path)][:1]
    own = own or [at for at in operands if _holds(argv[at], path)][:1]
    others = [at for at in operands if at not in own]
    choices = [others, others[1:], others[:-1], *([at] for at in others[:_MOST_DROPPED])]
    for dropped in dict.fromkeys(map(tuple, filter(None, choices))):
        yield [word for at, word in enumerate(argv) if at not in dropped]
    if own and not names(argv[own[0]], path):  # Another file of its folder may be what fails.
        yield [path if at in own else word for at, word in enumerate(argv) if at not in others]


def _holds(word: str, path: str) -> bool:
    folder = os.path.normpath(word)
    return folder == os.curdir or path.startswith(folder + os.sep)
