"""With an option whose help says that it only checks, shows or pretends, no given file changes."""

import re
from collections.abc import Collection, Hashable, Iterator

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.samples import FILES
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.contents.samples import sample_like
from argvfuzz.observe.failure import DRY_RUN_WRITES, Failure
from argvfuzz.oracles.oracle import RunInput
from argvfuzz.oracles.promises.check import (
    Check,
    altered_files,
    flags_in,
    is_orderly,
    name_in_input,
    names,
    names_output,
    untidy,
)
from argvfuzz.syntax.manual import ManualLine, Use
from argvfuzz.syntax.promised import asks_to_write, may_only_show, pretends, promises_no_change

_OVERRIDES = re.compile(r"\b(even (with|in|if|when|under|during)|anyway|overrid|despite)")


class DryRunWrites(Check):
    name = DRY_RUN_WRITES

    def traits(self, given: Input, outcome: Outcome) -> Collection[Hashable]:
        paths = dict(altered_files(given, outcome))
        line = paths and self.manual.read(given.argv)
        return [frozenset((*flags_in(given), *paths))] if line and _promising(line) else ()

    def judge(
        self, given: Input, outcome: Outcome, line: ManualLine, run: RunInput
    ) -> Iterator[Failure]:
        promising = _promising(line)
        dry = min(promising, key=_firmness)
        others = [it for it in line.uses if it not in promising]
        # A program that takes its options first has taken this one for a file.
        is_late = any(at < dry.start for at in line.operands)
        if is_late and (outcome.status or dry.flag in outcome.text):
            return
        altered = (path for path, _ in altered_files(given, outcome))
        path = next((it for it in altered if _is_given(it, given, outcome, line)), None)
        if path is None or any(_takes_back(it, dry) for it in others):
            return
        promise: str | None = dry.promise
        if not promises_no_change(dry.option):
            promise = _habit(dry, path, given, line, run)
        elif asking := [it for it in others if asks_to_write(it.option)]:
            # Where nothing is written without such an option, a dry run can only be about that.
            plain = given.replace(argv=line.without(*promising, *asking))
            if not pretends(dry.option) or path in dict(altered_files(plain, run(plain))):
                return
        verb = "changed" if outcome.changes[path].new else "removed"
        broken = f"{path} was {verb} in spite of {dry.name}"
        if promise:
            yield self.failure(given, line.place(dry.name), broken, promise)


def _promising(line: ManualLine) -> list[Use]:
    uses = (it for it in line.uses if promises_no_change(it.option) or may_only_show(it.option))
    return [it for it in uses if not _is_opposite(it)]


def _firmness(use: Use) -> tuple[bool, bool, str]:
    return not pretends(use.option), not promises_no_change(use.option), use.name


def _habit(dry: Use, path: str, given: Input, line: ManualLine, run: RunInput) -> str | None:
    """The promise of an option that keeps a plainer line, or a usual file, from being changed."""
    others = [it for it in line.uses if it is not dry]
    if any(asks_to_write(it.option) or names_output(it) for it in others):
        return None
    name, usual = name_in_input(path), sample_like(path) or FILES["sample.txt"]
    named = {it: data for it, data in given.files.items() if it == name or it in given.argv}
    plain = Input(line.without(*others), named, given.stdin)
    for shown in dict.fromkeys(
        (plain, plain.holding(name, usual), plain.holding(name, untidy(usual)))
    ):
        outcome = run(shown)
        if not is_orderly(outcome) or outcome.status > 1 or any(altered_files(shown, outcome)):
            continue
        wet = shown.replace(argv=line.without(*line.uses))
        if name in outcome.access.read and path in dict(altered_files(wet, run(wet))):
            return f"{dry.name} keeps a plain line from changing its file"
    return None


def _is_opposite(use: Use) -> bool:
    """In a row such as `--dry-run / --no-dry-run`, the description is of the first."""
    flags = use.option.flags
    longs = [it for it in flags if it.startswith("--")]
    is_pair = " / " in use.option.shown or any(f"--no-{it[2:]}" in flags for it in longs)
    return is_pair and bool(longs) and flags.index(use.flag) > flags.index(longs[0])


def _takes_back(use: Use, dry: Use) -> bool:
    said = use.option.description.lower()
    negates = use.option is dry.option or f"--no-{dry.name[2:]}" in use.option.flags
    speaks_of_it = dry.name in said or "dry" in said
    return negates or bool(_OVERRIDES.search(said) and speaks_of_it)


def _is_given(path: str, given: Input, outcome: Outcome, line: ManualLine) -> bool:
    """A report or a log that the input asks for is no file to work on."""
    values = [*(value for use in line.uses for value in use.values), *given.env.values()]
    was_read = name_in_input(path) in outcome.access.read
    if naming := [it for it in line.uses if any(path in value for value in it.values)]:
        return was_read and not any(names_output(it) for it in naming)
    if any(names(line.argv[at], path) for at in line.operands):
        return True
    if any(path in it for it in (*values, *_contents(given))):
        return False
    # What an earlier command has left unasked is the program's own record of its work.
    is_own = bool(given.before) and path.startswith(".") and name_in_input(path) not in given.files
    return not is_own and (was_read or outcome.changes[path].new is None)


def _contents(given: Input) -> Iterator[str]:
    return (data.decode(errors="replace") for data in given.files.values())
