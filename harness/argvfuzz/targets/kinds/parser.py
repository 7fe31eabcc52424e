"""Someone else's parser of a grammar, held against the bundled one."""

import dataclasses
import functools
import sys
from collections.abc import Callable

from argvfuzz.inputs.input import Input
from argvfuzz.mutation.argv.vocabulary import Vocabulary
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.kinds.grammar import OfGrammar
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.settings import Setting

PARSER = Setting("parser", "", "Fuzz this parser of the grammar.", "MODULE:FUNCTION")

# Every check of a line takes time in the square of its length.
_MOST_WORDS = 8
_MOST_CHARACTERS = 100

_Watch = Callable[[Callable[[], list[Failure]], Input], list[Failure]]


class ParserKind(OfGrammar):
    noun = "parser"
    chosen_by = (PARSER,)
    has_readings = True

    @property
    def slug_parts(self) -> list[str]:
        return [self.name, self.noun, self.spec[PARSER]]

    @property
    def description(self) -> str:
        return f"the parser {self.spec[PARSER]} of the grammar {self.name}"

    @property
    def python_code(self) -> str:
        return self.spec[PARSER]

    def open(self, instruments: Instruments, scratch: str) -> Target:
        from argvfuzz.execute.python.importing import import_attribute, traced_files

        # First, so that the user's code gets its own version of PyYAML.
        name, earlier = self.spec[PARSER], set(sys.modules)
        factory = import_attribute(name, instruments)
        from argvfuzz.execute.python.parser import ParserCall
        from argvfuzz.observe.constants import constants_in
        from argvfuzz.oracles.parser.watched import watched
        from argvfuzz.targets.fused import FusedTarget

        grammar = self.grammar()
        call = ParserCall(name, factory, str(grammar.path), instruments)
        target = FusedTarget(grammar, [self.spec.corpus], instruments, call.read)
        files = traced_files(name, earlier)

        def vocabulary() -> Vocabulary:
            texts, limits = constants_in(files)
            return dataclasses.replace(target.vocabulary(), constants=texts, limits=limits)

        watch = functools.partial(watched, call)
        return _Watched(target, watch, functools.cache(vocabulary), instruments.fuzzing)


class _Watched:
    """The target under the eye of the sandbox. If `hurried`, no input may take long."""

    def __init__(
        self, target: Target, watch: _Watch, words: Callable[[], Vocabulary], hurried: bool
    ) -> None:
        self._hurried = hurried
        self.vocabulary = words
        self.suggestion = target.suggestion
        self._target = target
        self._watch = watch

    def sample(self, given: Input, salt: int) -> Failure | None:
        def check() -> list[Failure]:
            return list(filter(None, [self._target.sample(given, salt)]))

        return next(iter(self._watch(check, given)), None)

    def failures(self, given: Input) -> list[Failure]:
        long = len(given.argv) > _MOST_WORDS or sum(map(len, given.argv)) > _MOST_CHARACTERS
        if long and self._hurried:
            return list(filter(None, [self.sample(given, 0)]))
        return self._watch(lambda: self._target.failures(given), given)
