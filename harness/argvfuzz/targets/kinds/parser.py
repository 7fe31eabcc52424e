"""Someone else's parser of a grammar as a target: `--parser module:function`."""

import reprlib
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace

from argvfuzz.errors import UserError
from argvfuzz.execute.patience import Patience, Spinning
from argvfuzz.execute.python.importing import import_attribute, traced_files
from argvfuzz.generate.dictionary import constants_in
from argvfuzz.generate.vocabulary import Vocabulary
from argvfuzz.model.reading import UNMODELED, Reading
from argvfuzz.observe.failure import TIMEOUT, Failure, raised
from argvfuzz.observe.instruments import Instruments
from argvfuzz.oracles.parser.invariants import Malformed
from argvfuzz.targets.kinds.grammar import GrammarTarget
from argvfuzz.targets.spec import Spec

_DEEPEST = 20
# Every check of a line takes time in the square of its length.
_MOST_WORDS = 8
_MOST_CHARACTERS = 100


class ParserTarget:
    def __init__(self, spec: Spec, instruments: Instruments) -> None:
        name = spec.parser or ""
        # First, so that the user's code gets its own version of PyYAML.
        earlier = set(sys.modules)
        factory = import_attribute(name, instruments)
        self._target = GrammarTarget(spec, instruments, lambda argv: reading_from(parse(argv)))
        self.grammar = self._target.grammar
        parse = _make_parser(name, factory, str(self.grammar.path))
        self._files = traced_files(name, earlier)
        self._fuzzing = instruments.fuzzing
        if self._fuzzing:
            parse = Patience(parse).parse
        self._vocabulary: Vocabulary | None = None

    def vocabulary(self) -> Vocabulary:
        if self._vocabulary is None:
            texts, limits = constants_in(self._files)
            self._vocabulary = replace(self._target.vocabulary(), constants=texts, limits=limits)
        return self._vocabulary

    def suggestion(self) -> list[str] | None:
        return self._target.suggestion()

    def sample(self, argv: list[str], salt: int) -> Failure | None:
        try:
            return self._target.sample(argv, salt)
        except Spinning as spinning:
            return None if spinning.known else _hang(argv)

    def failures(self, argv: list[str]) -> list[Failure]:
        if self._fuzzing and (len(argv) > _MOST_WORDS or sum(map(len, argv)) > _MOST_CHARACTERS):
            return list(filter(None, [self.sample(argv, 0)]))
        try:
            return self._target.failures(argv)
        except Spinning as spinning:
            return [] if spinning.known else [_hang(argv)]


def _hang(argv: list[str]) -> Failure:
    """It has no place yet: the process that confirms it finds where the time goes."""
    return Failure(TIMEOUT, "", "one parse takes more than 1 s of CPU time", tuple(argv))


def _make_parser(name: str, factory: object, grammar_file: str) -> Callable[[list[str]], object]:
    usage = "--parser names a function that takes a grammar file and returns parse(args)."
    if not callable(factory):
        raise UserError(f"{name} is not a function. {usage}")
    try:
        parse: object = factory(grammar_file)
    except (Exception, SystemExit) as error:
        cause = raised(error, [])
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
