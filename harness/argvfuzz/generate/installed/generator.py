"""Shares the time between the searches and the engine's mutator, and filters with the parser."""

import random
from dataclasses import dataclass, replace

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.tools.tool import InstalledTool
from argvfuzz.generate.generator import Generator
from argvfuzz.generate.installed import misplacing
from argvfuzz.generate.installed.drafts import draft_of
from argvfuzz.generate.installed.experience import Experience
from argvfuzz.generate.installed.sweeps import Search, Sweeps
from argvfuzz.generate.installed.words import Lexicon
from argvfuzz.inputs.input import Input
from argvfuzz.model.model import Model
from argvfuzz.observe.instruments import Instruments
from argvfuzz.syntax.grammar.vocabulary import schema_vocabulary
from toolgrammar import Action
from toolgrammar.schema import Rules, Schema, Table

_MOST_TRIES = 200  # For one turn, before the engine gets to look at its clock.
_THINKING, _MUTATING = 0.0001, 0.0005  # The seconds that a turn costs before its line is run.
_FEATURES = 1 << 14
_LONGEST_LINE = 400  # In characters. What a longer one does, a shorter one does too.


@dataclass
class _Turn:
    search: Search | None  # None for the mutator.
    share: float
    cost: float = 0.0
    answer: Outcome | None = None


class InstalledLines(Generator):
    def __init__(self, model: Model, tool: InstalledTool, instruments: Instruments) -> None:
        rng = random.Random(instruments.seed)
        self._model, self._tool, self._instruments, self._rng = model, tool, instruments, rng
        self._experience = Experience()
        lexicon = Lexicon(model, tool, rng)
        vocabulary = schema_vocabulary(_without_rules(model.schema))
        words = [*lexicon.fixture.names, *(word for it in lexicon.dangerous for word in it)]
        super().__init__(replace(vocabulary, words=tuple(words), invalid_rate=0.05))
        sweeps = Sweeps(model, lexicon, self._experience, rng)
        self._mutator = self._current = _Turn(None, 1)
        self._turns = [
            _Turn(sweeps.alarming_options(), 100),
            _Turn(sweeps.suspicious_options(), 14),
            _Turn(sweeps.operands(), 4),
            _Turn(sweeps.other_options(), 6),
            _Turn(sweeps.pairs(), 3),
            _Turn(sweeps.global_options(valued=True), 8),
            _Turn(sweeps.global_options(valued=False), 1),
            _Turn(misplacing.passed_on(sweeps), 5),
            _Turn(misplacing.excused_values(sweeps), 2),
            _Turn(misplacing.settings(sweeps), 2),
            _Turn(misplacing.variables(sweeps), 6),
            _Turn(misplacing.scripts(sweeps), 6),
            _Turn(misplacing.at_random(sweeps), 3),
            self._mutator,
        ]
        self._awaited: list[str] | None = None
        self._features = memoryview(b"")

    def suggestion(self) -> Input | None:
        for _ in range(_MOST_TRIES):
            self._awaited = None
            self._current = turn = min(self._turns, key=lambda it: it.cost)
            turn.cost += (_THINKING if turn.search else _MUTATING) / turn.share
            if turn.search is None:
                return None
            try:
                argv = turn.search.send(turn.answer)
            except StopIteration:
                self._turns.remove(turn)
                continue
            turn.answer = self._tool.recall(Input(argv))
            if turn.answer is None and argv and self._can_run(argv):
                self._awaited = argv
                return Input(argv)
        return None

    def passes_over(self, given: Input) -> bool:
        argv = given.argv
        if argv == self._awaited:
            return False
        return not self._can_run(argv) or self._tool.recall(given) is not None

    def learn(self, given: Input, outcome: Outcome, failed: bool, findings: int) -> None:
        if outcome.effects is None:
            return
        seen = self._tool.recall(given) or outcome
        self._current.cost += seen.seconds / self._current.share
        if given.argv == self._awaited:
            self._current.answer = seen
        if not self._features:  # libFuzzer takes counters once it runs.
            self._features = memoryview(bytearray(_FEATURES))
            self._instruments.share_counters(self._features)
        line = self._model.read(given.argv)
        if draft := draft_of(line, self._model.schema.single_dash):
            for feature in self._experience.learn(draft, seen):
                self._features[feature % _FEATURES] = 1

    def _can_run(self, argv: list[str]) -> bool:
        if sum(map(len, argv)) > _LONGEST_LINE:
            return False
        reading, allowed = self._tool.read(argv)
        return allowed and isinstance(reading, Action)


def _without_rules(schema: Schema) -> Schema:
    """The mutator's near misses of patterns are slow to make, and name nothing in a fixture."""

    def plain(table: Table) -> Table:
        return table._replace(options=tuple(it._replace(rules=Rules()) for it in table.options))

    actions = [
        usage._replace(
            table=plain(usage.table), slots=tuple(it._replace(rules=Rules()) for it in usage.slots)
        )
        for usage in schema.actions
    ]
    return schema._replace(globals=plain(schema.globals), actions=tuple(actions))
