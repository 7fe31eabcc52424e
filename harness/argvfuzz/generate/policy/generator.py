"""A policy's generator: takes turns between strings, steering, grammar coverage and the mutator."""

from collections.abc import Iterable

from argvfuzz.execute.executor import Outcome
from argvfuzz.generate.generator import Generator
from argvfuzz.generate.policy.scripts import Scripts
from argvfuzz.generate.policy.steering import Steering
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.argv.vocabulary import Vocabulary
from argvfuzz.mutation.shell.recipes import Recipe
from argvfuzz.mutation.shell.spellings import plain_script
from argvfuzz.rng import Rng
from argvfuzz.syntax.grammar.goals import Coverage
from argvfuzz.syntax.policy.grammars import Grammars, ProgramLine

_SCRIPTS_SHARE = 0.6
_SLOW_SCRIPTS_SHARE = 0.45
_MUTATORS_SHARE = 0.2  # Of a single grammar's argvs.
_COVERAGES_SHARE = 0.2
_DENIED_SHARE = 0.2  # Of denied mutants, those that are read and built on.
_MOST_TRIES = 50

Made = ProgramLine | Recipe | list[str]


class PolicyLines(Generator):
    def __init__(
        self,
        vocabulary: Vocabulary,
        grammars: Grammars,
        steering: Steering,
        scripts: Scripts | None,
        coverage: Coverage | None,
        rng: Rng,
        slow: bool,
    ) -> None:
        super().__init__(vocabulary)
        self._grammars, self._steering, self._scripts = grammars, steering, scripts
        self._coverage, self._rng, self._slow = coverage, rng, slow
        self._last: tuple[Input, Made] | None = None
        self._asked: dict[str | None, bool] = {}  # Of a slow policy, which gets nothing twice.

    def suggestion(self) -> Input | None:
        if self._grammars.head and not self._scripts and self._rng.chance(_MUTATORS_SHARE):
            return None
        for _ in range(_MOST_TRIES):
            made = self._next()
            if made is None or (given := self._input(made)) is None:
                continue
            if given.script not in self._asked:
                self._last = given, made
                return given
            self._learn(made, self._asked[given.script], novel=False)
        return None

    def _next(self) -> Made | None:
        rng, share = self._rng, _SLOW_SCRIPTS_SHARE if self._slow else _SCRIPTS_SHARE
        if self._scripts and rng.chance(share):
            return self._scripts.suggestion()
        if self._coverage and not self._slow and rng.chance(_COVERAGES_SHARE):
            argv = self._coverage.next_line()
            found = None if argv is None else self._grammars.read(self._grammars.head + argv)
            if found:
                return found
        return self._steering.suggestion()

    def _input(self, made: Made) -> Input | None:
        if isinstance(made, Recipe):
            return Input(self._grammars.argv(made.argv), script=made.script())
        words = made if isinstance(made, list) else made.words
        if "\0" in "".join(words) or not self._is_admitted(words):
            return None
        if not self._scripts:
            return Input(self._grammars.argv(words))
        script = plain_script(words)
        return Input(self._grammars.argv(words), script=script) if _is_text(script) else None

    def _is_admitted(self, words: list[str]) -> bool:
        if not self._grammars.is_narrowed:
            return bool(words) and words[0] in self._grammars.programs
        found = self._grammars.read(words)
        return found is not None and self._grammars.admits(found)

    def add_gap(self, constructs: Iterable[str]) -> None:
        if self._scripts:
            self._scripts.add_gap(constructs)

    def passes_over(self, given: Input) -> bool:
        last = self._last and self._last[0]
        if last and (given.argv, given.script) == (last.argv, last.script):
            return False
        self._last = None  # It is the mutator's, or one of the working corpus.
        words = self._grammars.head + given.argv
        return self._slow or (given.script is None and self._input(words) is None)

    def learn(self, given: Input, outcome: Outcome, failed: bool, findings: int) -> None:
        if outcome.allowed is None:
            return
        if self._slow:
            self._asked[given.script] = outcome.allowed
        if self._last or given.script is None:
            made = self._last[1] if self._last else self._grammars.head + given.argv
            self._learn(made, outcome.allowed, bool(outcome.fresh))

    def _learn(self, made: Made, allowed: bool, novel: bool) -> None:
        if isinstance(made, Recipe):
            assert self._scripts is not None
            return self._scripts.learn(made, allowed, novel)
        is_telling = allowed or novel or self._slow or self._rng.chance(_DENIED_SHARE)
        if isinstance(made, list) and not is_telling:
            return None
        if found := self._grammars.read(made) if isinstance(made, list) else made:
            self._steering.learn(found, allowed, novel)
            if self._coverage:
                self._coverage.count(found.line)
        return None


def _is_text(script: str) -> bool:
    """An agent sends no bytes that aren't UTF-8."""
    return script.isascii() or not any("\ud800" <= char <= "\udfff" for char in script)
