"""A program behind the protocol of all targets."""

import re
import sys

from argvfuzz.execute.pacing import Pacer
from argvfuzz.execute.processes import MEMORY_LIMIT_MB
from argvfuzz.execute.python.entry import Entry
from argvfuzz.execute.python.environment import Environment, Outcome
from argvfuzz.execute.python.locating import locate
from argvfuzz.execute.python.watchdog import Limits, Overdue
from argvfuzz.generate.dictionary import words_in
from argvfuzz.generate.explorer import parsers
from argvfuzz.generate.explorer.explorer import Explorer
from argvfuzz.generate.explorer.knowledge import Knowledge, Node
from argvfuzz.generate.explorer.syntax import Syntax
from argvfuzz.generate.explorer.tracing import Tracing
from argvfuzz.generate.explorer.trials import Result
from argvfuzz.generate.vocabulary import Vocabulary
from argvfuzz.observe.blocks import BlockMap
from argvfuzz.observe.failure import TIMEOUT, Failure, Identity
from argvfuzz.observe.instruments import Instruments
from argvfuzz.oracles.crash import Judge
from argvfuzz.targets.spec import Spec

_TRACING_PATIENCE = 3
_RECHECK_PATIENCE = 4
_QUICK_IMPORT = 0.03
_BEARABLE_IMPORT = 0.1
_RENEWAL_SHARE = 0.1
_VARYING = re.compile(r"""'[^']*'|"[^"]*"|\S*[/\\]\S*|\d+""")


class ProgramTarget:
    def __init__(self, spec: Spec, instruments: Instruments, scratch: str) -> None:
        location = locate(spec.name)
        self._instruments = instruments
        self._blocks = BlockMap(location.package)
        instruments.trace_imports(self._blocks)
        self._environment = Environment(scratch, confined=spec.sandbox, hurried=instruments.fuzzing)
        self._entry = Entry(spec.name, location, self._environment)
        self._judge = Judge(location.package, spec.expect, spec.timeout)
        self._full_limits = Limits(spec.timeout, spec.timeout, MEMORY_LIMIT_MB)
        self._pacer = Pacer(spec.timeout, lambda: bool(self._blocks.fresh()))
        self._knowledge = Knowledge(location.program)
        self._explorer = Explorer(self._knowledge, self._pacer.shuns)
        self._seen_blocks = 0
        self._seen_codes: set[tuple[str, int]] = set()
        self._confirmed: set[Identity] = set()
        self._awaited: list[str] | None = None
        self._last_good: list[str] | None = None
        self._used_seconds = 0.0  # Since the program was last imported.

    def vocabulary(self) -> Vocabulary:
        return self._knowledge.vocabulary()

    def suggestion(self) -> list[str] | None:
        if self._awaited is not None:  # The engine skips only what has been fatal.
            self._pacer.condemn(self._awaited)
        self._awaited = self._explorer.suggestion(lambda argv: self.sample(argv, 0))
        return self._awaited

    def sample(self, argv: list[str], salt: int) -> Failure | None:
        trial, self._awaited = self._explorer.trial_for(argv), None
        if trial is None and (self._pacer.shuns(argv) or self._explorer.is_costly_repeat(argv)):
            return None
        tracing = trial.tracing if trial else None
        quick = self._entry.import_seconds < _QUICK_IMPORT
        if quick and self._used_seconds * _RENEWAL_SHARE > self._entry.import_seconds:
            self._renew()
        outcome = self._run(argv, tracing)
        failure = None if _trips_argparse(argv) else self._judge.failure(outcome.error, argv)
        if failure and failure.identity not in self._confirmed:
            outcome, failure = self._recheck(argv, outcome, failure, tracing)
        if outcome.refused:
            self._instruments.refused()
        if outcome.error is None and outcome.status == 0:
            self._last_good = argv
        result = self._result(argv, outcome)
        if trial is not None and tracing is not None:
            self._learn(argv, trial.line.node, tracing)
        elif not result.fresh or isinstance(outcome.error, Overdue):  # First times are slow.
            self._pacer.note(argv, outcome.seconds)
        self._explorer.observe(argv, result, salt)
        return failure

    def failures(self, argv: list[str]) -> list[Failure]:
        if self._used_seconds and self._entry.import_seconds < _BEARABLE_IMPORT:
            self._renew()
        used, self._used_seconds = self._used_seconds, 1.0
        outcome = self._entry.run(argv, self._full_limits)
        failure = self._judge.failure(outcome.error, argv)
        if used and failure and failure.identity not in self._confirmed:
            self._renew()
            return self.failures(argv)
        if outcome.refused:
            self._instruments.refused()
        self._confirmed.update([failure.identity] if failure else [])
        return [failure] if failure else []

    def _renew(self) -> None:
        self._entry.renew()
        self._used_seconds = 0.0

    def _run(self, argv: list[str], tracing: Tracing | None, patience: float = 1) -> Outcome:
        self._blocks.clear()
        if tracing is None:
            outcome = self._entry.run(argv, self._pacer.limits(patience))
        else:
            outcome = self._entry.run(argv, self._pacer.limits(_TRACING_PATIENCE), tracing.on_call)
        self._used_seconds += outcome.seconds
        return outcome

    def _recheck(
        self, argv: list[str], outcome: Outcome, failure: Failure, tracing: Tracing | None
    ) -> tuple[Outcome, Failure | None]:
        """Run a new failure again with more time, or in a new import: we may be to blame."""
        if failure.check == TIMEOUT:
            outcome = self._run(argv, None, _RECHECK_PATIENCE)
            return outcome, self._confirm(outcome, argv)
        # That costs too much for a large program, unless it has stopped working altogether.
        good = self._last_good if self._entry.import_seconds >= _QUICK_IMPORT else None
        if good is not None and self._entry.run(good, self._pacer.limits()).error is None:
            self._confirmed.add(failure.identity)
            return outcome, failure
        self._renew()
        outcome = self._run(argv, tracing)
        return outcome, self._confirm(outcome, argv)

    def _confirm(self, outcome: Outcome, argv: list[str]) -> Failure | None:
        failure = self._judge.failure(outcome.error, argv)
        if failure is not None:
            self._confirmed.add(failure.identity)
        return failure

    def _result(self, argv: list[str], outcome: Outcome) -> Result:
        hits = self._blocks.hits()
        fresh = hits & ~self._seen_blocks
        self._seen_blocks |= hits
        return Result(
            text=outcome.out + outcome.err,
            blocks=hits,
            fresh=fresh,
            status=outcome.status,
            ending=_ending(argv, outcome),
            failed=outcome.error is not None,
            seconds=outcome.seconds,
        )

    def _learn(self, argv: list[str], node: Node, tracing: Tracing) -> None:
        found: list[tuple[list[str] | None, Syntax]] = []
        if tracing.sightings:
            # Listing a lazy group's commands runs the program's code.
            self._environment.run(
                lambda: found.extend(parsers.read(tracing.sightings)), [], self._full_limits
            )
        for words, syntax in found:
            self._knowledge.learn_parser(argv, words, syntax)
        for code in tracing.codes.values():
            place = (code.co_filename, code.co_firstlineno)
            if place not in self._seen_codes and code.co_name != "<module>":
                self._seen_codes.add(place)
                self._knowledge.learn_words(words_in(code))
            if not node.declared and not found:
                self._knowledge.learn_flags(node, words_in(code))


def _trips_argparse(argv: list[str]) -> bool:
    """Before Python 3.13, argparse turns the value `--` into a list, which fells any program."""
    attached = any(re.fullmatch(r"-.*=--|-\w+--", word) for word in argv)
    affected = sys.version_info < (3, 13) and "argparse" in sys.modules
    return affected and (attached or argv.count("--") > 1)


def _ending(argv: list[str], outcome: Outcome) -> str:
    if outcome.status == 0:
        return ""
    # What a checker prints on stdout is its findings, unless it is a single line.
    said = outcome.err or (outcome.out if outcome.out.count("\n") < 2 else "")
    last = said.rstrip("\n ╰─╯│^").rpartition("\n")[2][:300]
    given = {part for word in argv for part in (word, *re.split(r"\W+", word))}
    kept = [word for word in _VARYING.sub("", last).split() if word.strip(".,:;") not in given]
    return " ".join([str(int(outcome.status)), *kept[:12]])
