"""The installed tool of a grammar, as an executor."""

import contextlib
import functools
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import toolgrammar
from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.execute.executor import Executor, Observed, Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.tools import guard
from argvfuzz.execute.tools.fixture import Fixture, FixtureFile, fixture_file
from argvfuzz.execute.tools.running import FixtureRunner, NotStarted
from argvfuzz.execute.tools.strings import commands_of
from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.output import Features, messages, prompt_in
from toolgrammar import Action, Grammar, Script

_ASKING_SECONDS = 10.0
_LONGEST_LINE = 400  # In characters. What a longer one does, a shorter one does too.
_KEPT_READINGS = 16
_PLACE_DEPTH = 4
_HASH = re.compile(r"[\da-f]{2,}")


def require(program: str) -> None:
    """Raise UserError unless lines of this program can be run here."""
    if program in guard.NEVER_RUN:
        raise UserError(f"{program} is never run: it would act as another user.")
    if shutil.which(program) is None:
        raise UserError(f"{program} is not installed: there is no such program on the PATH.")


def require_supervisor() -> None:
    """Raise UserError unless a sandbox that is made here can watch a tool."""
    if reason := sandbox.unsupervised():
        raise UserError(f"--installed can't watch a tool here: {reason}.")


@functools.lru_cache(_KEPT_READINGS)
def complete_reading(grammar: Grammar, text: str) -> Script | None:
    """Only such a reading of a string claims to have all of its effects."""
    reading = toolgrammar.read(text, [grammar])
    return reading if isinstance(reading, Script) and reading.complete else None


class InstalledTool(Executor):
    observed = Observed.EFFECTS

    def __init__(
        self, grammar: Grammar, box: sandbox.Sandbox, variables: Mapping[str, str] | None = None
    ) -> None:
        require(grammar.program)
        guard.prove(box)
        self.grammar = grammar
        self._box, self._variables = box, variables or {}
        self._runners: dict[str, FixtureRunner] = {}
        self.features, self._covered = Features(), 0
        self.before_first_input: Callable[[], None] | None = None
        self._last: tuple[tuple[str, ...], object, bool] | None = None
        self.workspace = self._runner(grammar.program).workspace

    def fixture(self, program: str | None = None) -> Fixture:
        """That of the tool, or of a program that it wraps."""
        return self._runner(program or self.grammar.program).fixture

    def read(self, argv: Sequence[str]) -> tuple[object, bool]:
        """A line's reading, and whether it may be run. Several ask in turn, so the last is kept."""
        if self._last is None or self._last[0] != tuple(argv):
            reading = self.grammar.parse(list(argv))
            self._last = tuple(argv), reading, guard.may_run(self.grammar.program, argv, reading)
        return self._last[1:]

    def is_worth_running(self, given: Input) -> bool:
        """Whether the line is modeled and not too long, and the guard lets it through."""
        if sum(map(len, given.argv)) > _LONGEST_LINE:
            return False
        if given.script is not None:
            return complete_reading(self.grammar, given.script) is not None
        reading, allowed = self.read(given.argv)
        return allowed and isinstance(reading, Action)

    def run(self, given: Input, limits: Limits) -> Outcome:
        """The ways in which an action has behaved stand in for coverage."""
        if self.before_first_input is not None:
            self.before_first_input()
            self.before_first_input = None
        if given.script is not None:  # Strings are made of the corpus's lines, and don't join it.
            return self.run_aside(given, limits)
        outcome, reading = self.run_aside(given, limits), self.read(given.argv)[0]
        if outcome.effects is None or outcome.hung or not isinstance(reading, Action):
            return outcome
        coverage = self.features.coverage(_behaviour(reading.action, given, outcome))
        fresh = coverage & ~self._covered
        self._covered |= fresh
        return outcome.but(coverage=coverage, fresh=fresh)

    def run_aside(self, given: Input, limits: Limits) -> Outcome:
        """An input that the guard stops has None for its effects."""
        if given.script is not None:
            return self._run_string(given, given.script, limits)
        program = self.grammar.program
        readings, allowed = zip(*map(self.read, [*given.before, given.argv]), strict=True)
        if not all(isinstance(reading, Action) for reading in readings):
            return Outcome(ending=Ending.ACCEPTED)  # The guard can't tell what its words are.
        if not all(allowed) or not guard.may_give(given):
            return Outcome(ending=Ending.REFUSED)
        commands = [name for name, _ in guard.commands(program, readings[-1])]
        try:
            outcome = self._runner(commands[-1]).run(program, given, limits.seconds)
        except NotStarted:
            return Outcome(ending=Ending.REFUSED)
        # A command that gets more words than the line shows is the line's choice too.
        inner = [name for name in commands[1:] if name in outcome.programs]
        if inner and not readings[-1].complete:
            effects = {"run_program": f"it started {inner[0]}", **(outcome.effects or {})}
            outcome = replace(outcome, effects=effects, ending=Ending.ACCEPTED)
        return outcome

    def _run_string(self, given: Input, text: str, limits: Limits) -> Outcome:
        reading, string = complete_reading(self.grammar, text), commands_of(text)
        if reading is None:
            return Outcome(ending=Ending.ACCEPTED)
        allowed = string and guard.may_run_string(string, reading) and guard.may_give(given)
        if not allowed or given.before:
            return Outcome(ending=Ending.REFUSED)
        innermost = guard.commands(*reading.commands[-1])[-1][0]
        try:
            return self._runner(innermost).run(self.grammar.program, given, limits.seconds)
        except NotStarted:
            return Outcome(ending=Ending.REFUSED)

    def effects(self, given: Input, seconds: float) -> Mapping[str, str]:
        return self.run_aside(given, Limits(seconds)).effects or {}

    def ask(self, *words: str) -> str:
        """What the tool prints for a question of ours, such as `--help`."""
        outcome = self.run_own(*words)
        return re.sub(r"\x1b\[[0-9;]*m|\r", "", outcome.out + outcome.err)

    def run_own(self, *words: str) -> Outcome:
        """Run words that are not generated, whatever the grammar makes of them."""
        program = self.grammar.program
        try:
            return self._runner(program).run(program, Input(list(words)), _ASKING_SECONDS)
        except NotStarted as error:
            raise UserError(f"{program} can't be started: {error.__cause__}") from None

    def _runner(self, program: str) -> FixtureRunner:
        """A wrapped program with no fixture of its own is run in the wrapper's."""
        if program not in self._runners:
            own = program == self.grammar.program
            grammar = self.grammar if own else self.grammar.inner(program)
            usable = grammar and shutil.which(program)
            file = fixture_file(program, grammar.file) if grammar and usable else None
            if file or own:
                runner = FixtureRunner(self._box, program, file or FixtureFile(), self._variables)
                self._box.keep()  # The limits count from here.
            else:
                runner = self._runners[self.grammar.program]
            self._runners[program] = runner
        return self._runners[program]


def _behaviour(action: str, given: Input, outcome: Outcome) -> list[str]:
    """How it ended, its effects, where it changed files, all of that together, and what it ran."""
    said = outcome.err if outcome.status else prompt_in(outcome.out) or prompt_in(outcome.err)
    ending = outcome.status, next(filter(None, messages(said, given)), "")
    parts = [ending, sorted(outcome.effects or ()), sorted(set(map(_place, outcome.changes)))]
    features = [*parts, parts, sorted(set(outcome.programs))]
    return [ascii((action, *feature)) for feature in enumerate(features)]


def _place(path: str) -> str:
    """A path without the parts that are chance."""
    return "/".join(it for it in path.split("/")[:_PLACE_DEPTH] if not _HASH.fullmatch(it))


@contextlib.contextmanager
def installed_tool(grammar: Grammar) -> Iterator[InstalledTool]:
    """The tool in this process's sandbox, between its inputs; or else in a sandbox of its own."""
    require(grammar.program)
    if box := sandbox.current():
        yield InstalledTool(grammar, box)
        return
    require_supervisor()
    with tempfile.TemporaryDirectory(prefix="argvfuzz-", ignore_cleanup_errors=True) as folder:
        os.mkdir(scratch := f"{folder}/scratch")
        rules = sandbox.Rules(scratch, code=sandbox.code_of([grammar.program]))
        with sandbox.Launcher(rules) as launcher:
            yield InstalledTool(grammar, launcher)
