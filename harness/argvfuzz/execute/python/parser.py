"""Calls someone else's parser of a grammar: `--parser module:function`."""

import reprlib
import sys
import time
from collections.abc import Callable, Mapping
from types import CodeType

from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.python.blame import is_caused_by
from argvfuzz.execute.python.watchdog import Overdue, Watchdog
from argvfuzz.execute.refusals import Refusals
from argvfuzz.execute.workspace import empty
from argvfuzz.inputs.input import Input
from argvfuzz.model.reading import UNMODELED, Malformed, Reading
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import TIMEOUT, PassedLimit
from argvfuzz.observe.identity import headline_of, raised
from argvfuzz.observe.instruments import Instruments

_DEEPEST = 20
_HANG = Limits(seconds=1)
_KNOWN_HANG = Limits(seconds=0.03)
_RETURNED, _CUT_SHORT, _REFUSED = Outcome(), Outcome(hung=True), Outcome(ending=Ending.REFUSED)
_TOO_LONG = PassedLimit(TIMEOUT, "one parse takes more than 1 s of CPU time")


class ParserCall:
    def __init__(
        self, name: str, factory: object, grammar_file: str, instruments: Instruments
    ) -> None:
        self._parse = _make_parser(name, factory, grammar_file)
        sys.dont_write_bytecode = True  # That would be refused, and listed.
        self._instruments = instruments
        self._refusals = Refusals(sandbox.current())
        self._refusals.finish(keep=True)
        self._error: Exception | None = None
        self._watchdog = Watchdog(time.CLOCK_THREAD_CPUTIME_ID)  # A wait is libFuzzer's to end.
        self._hangs: set[CodeType] = set()  # The functions in which a parse was cut short.
        self._used = False

    def read(self, argv: list[str]) -> Reading:
        self._watchdog.resume()
        try:
            result = self._parse(argv)
        except Exception as error:
            self._error = error
            raise
        finally:
            self._watchdog.pause()
        return reading_from(result)

    def run(self, parses: Callable[[], object], given: Input) -> Outcome:
        """Make any number of calls of `read` as one input of the sandbox. They may be repeated."""
        endings, self._error = self._instruments.endings, None
        counts = endings.tobytes()
        # The first parse may have a grammar to load.
        is_timed, self._used = self._used and self._instruments.fuzzing, True
        self._refusals.start()
        try:
            if is_timed:
                outcome = self._timed(parses)
            else:
                parses()
                outcome = _RETURNED
        finally:
            refused = self._refusals.finish()
        if refused.limit is not None:
            if box := sandbox.current():
                empty(box.rules.scratch)
            return Outcome(limit=refused.limit, stack=refused.stack)
        if refused.refusals:
            self._instruments.refused(given, refused.refusals)
            if self._error is not None and is_caused_by(refused, self._error):
                endings[:] = memoryview(counts).cast("q")
                endings[Ending.REFUSED] += 1
                self._instruments.complained(headline_of(self._error))
                return _REFUSED
        return outcome

    def _timed(self, parses: Callable[[], object]) -> Outcome:
        """Cut short a parse that spins, so that one hang doesn't use up a run."""
        for limits in (_KNOWN_HANG, _HANG) if self._hangs else (_HANG,):
            try:
                with self._watchdog.watching(limits):
                    self._watchdog.pause()
                    parses()
                    return _RETURNED
            except Overdue as overdue:
                code = overdue.stack[-1].f_code
                if code in self._hangs:
                    return _CUT_SHORT
        self._hangs.add(code)
        # It has no stack: the process that confirms it finds where the time goes.
        return Outcome(hung=True, limit=_TOO_LONG)


def _make_parser(name: str, factory: object, grammar_file: str) -> Callable[[list[str]], object]:
    usage = "--parser names a function that takes a grammar file and returns parse(args)."
    if not callable(factory):
        raise UserError(f"{name} is not a function. {usage}")
    try:
        parse: object = factory(grammar_file)
    except (Exception, SystemExit) as error:
        cause = raised(error)
        raise UserError(
            f"{name} failed on {grammar_file}: {cause.message} (in {cause.frame})."
        ) from error
    if not callable(parse):
        raise UserError(f"{name} returned {reprlib.repr(parse)}. {usage}")
    return parse


def reading_from(result: object, depth: int = 0) -> Reading:
    """A copy of a reading that comes as a mapping. Raises Malformed."""
    if not isinstance(result, Mapping) or not isinstance(result.get("action"), str):
        raise _malformed('no "action" string in a mapping', result)
    fields, effects = result.get("fields", {}), result.get("effects", [])
    commands, complete = result.get("commands", []), result.get("complete", True)
    if not isinstance(fields, Mapping) or not all(isinstance(name, str) for name in fields):
        raise _malformed('"fields" that are no mapping of names', fields)
    if not isinstance(effects, list | tuple | set | frozenset) or not all(
        isinstance(effect, str) for effect in effects
    ):
        raise _malformed('"effects" that are no list of names', effects)
    if not isinstance(effects, set | frozenset) and list(effects) != sorted(set(effects)):
        raise _malformed('"effects" that are not sorted and distinct', effects)
    if result["action"] == UNMODELED.action:
        if fields or effects or commands:
            raise _malformed("fields or effects, though it is unmodeled", result)
        return UNMODELED
    if not isinstance(complete, bool):
        raise _malformed('a "complete" that is no boolean', complete)
    values = {name: _value(value) for name, value in fields.items()}
    return Reading(
        result["action"], values, frozenset(effects), _commands(commands, depth), complete
    )


def _value(value: object) -> object:
    if isinstance(value, str | int):
        return value
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return tuple(value)
    raise _malformed("a field that is no boolean, integer, string or list of strings", value)


def _commands(commands: object, depth: int) -> list[tuple[str, Reading]]:
    if (
        depth > _DEEPEST
        or not isinstance(commands, list | tuple)
        or not all(
            isinstance(it, Mapping) and isinstance(it.get("program"), str) for it in commands
        )
    ):
        raise _malformed('"commands" that are no list of readings with a "program"', commands)
    return [(it["program"], reading_from(it, depth + 1)) for it in commands]


def _malformed(flaw: str, evidence: object) -> Malformed:
    return Malformed(flaw, reprlib.repr(evidence))
