"""The installed tool of a grammar, as an executor."""

import contextlib
import itertools
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.execute.executor import Executor, Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.tools import guard
from argvfuzz.execute.tools.fixture import Fixture, FixtureFile, fixture_file
from argvfuzz.execute.tools.running import FixtureRunner, NotStarted
from argvfuzz.inputs.input import Input
from argvfuzz.observe.changes import Changes
from argvfuzz.observe.ending import Ending
from toolgrammar import Action, Grammar

_ASKING_SECONDS = 10.0
_MOST_REMEMBERED = 8000
# Of an outcome that is remembered, so that memory stays flat.
_REMEMBERED_CHARACTERS, _REMEMBERED_NAMES = 600, 20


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


class InstalledTool(Executor):
    def __init__(
        self, grammar: Grammar, box: sandbox.Sandbox, variables: Mapping[str, str] | None = None
    ) -> None:
        require(grammar.program)
        guard.prove(box)
        self.grammar = grammar
        self._box, self._variables = box, variables or {}
        self._runners: dict[str, FixtureRunner] = {}
        self._remembered: dict[Input, Outcome] = {}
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

    def run(self, given: Input, limits: Limits) -> Outcome:
        """An input that the guard stops has None for its effects."""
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
        self._remember(given, outcome)
        return outcome

    def recall(self, given: Input) -> Outcome | None:
        """A short outcome of an input that has been run lately, with no stdout or contents."""
        return self._remembered.get(given)

    def effects(self, given: Input, seconds: float) -> Mapping[str, str]:
        """Those of an input, which is run unless it has been lately."""
        return (self.recall(given) or self.run(given, Limits(seconds))).effects or {}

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

    def _remember(self, given: Input, outcome: Outcome) -> None:
        if len(self._remembered) >= _MOST_REMEMBERED:
            self._remembered.clear()
        if not outcome.hung:
            self._remembered[given] = replace(
                outcome,
                out="",
                err=outcome.err[:_REMEMBERED_CHARACTERS],
                changes=Changes(itertools.islice(outcome.changes.items(), _REMEMBERED_NAMES)),
                programs=outcome.programs[:_REMEMBERED_NAMES],
            )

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
