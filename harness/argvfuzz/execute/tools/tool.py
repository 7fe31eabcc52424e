"""The installed tool of a grammar, as an executor."""

import contextlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.execute.executor import Executor, Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.tools import guard
from argvfuzz.execute.tools.fixture import Fixture, Recipe, recipe_for
from argvfuzz.execute.tools.scene import NEVER_RUN, Scene
from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending
from toolgrammar import Action, Grammar
from toolgrammar.schema import Language

_SECONDS = 2.0
_MOST_REMEMBERED = 8000
_SCRIPTED = tuple(language.value for language in Language)


class Observation(NamedTuple):
    """What a line did."""

    status: int | None  # None if it was cut short.
    effects: Mapping[str, str]  # Each with its evidence.
    errors: str  # The start of stderr.
    changed: tuple[str, ...]  # Paths, as seen from the folder in which it ran.
    programs: tuple[str, ...]  # The names of those that it started.
    seconds: float


def require(program: str) -> None:
    """Raise UserError unless lines of this program can be run here."""
    if program in NEVER_RUN:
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
        self._scenes: dict[str, Scene] = {}
        self._recipes: dict[str, Recipe] = {}
        self._remembered: dict[tuple[str, ...], Observation] = {}
        self._last: tuple[tuple[str, ...], object, bool] | None = None
        self._scene(grammar.program)

    def fixture(self, program: str | None = None) -> Fixture:
        """That of the tool, or of a program that it wraps."""
        return self._scene(program or self.grammar.program).fixture

    def read(self, argv: Sequence[str]) -> tuple[object, bool]:
        """A line's reading, and whether it may be run. Several ask in turn, so the last is kept."""
        if self._last is None or self._last[0] != tuple(argv):
            reading = self.grammar.parse(list(argv))
            self._last = tuple(argv), reading, may_run(self.grammar.program, argv, reading)
        return self._last[1:]

    def observe(self, argv: Sequence[str], seconds: float = _SECONDS) -> Observation | None:
        """Run the words after the program's name in a fresh fixture, unless `may_run` forbids."""
        if known := self.recall(argv):
            return known
        reading, allowed = self.read(argv)
        if not allowed:
            return None
        parts = _parts(self.grammar.program, reading)
        scene = self._scene(parts[-1][0] if parts else self.grammar.program)
        started = time.monotonic()
        try:
            run = scene.run([self.grammar.program, *argv], seconds)
        except OSError as error:
            if error.filename not in (
                None,
                self.grammar.program,
                shutil.which(self.grammar.program),
            ):
                raise
            return None  # No program can be given these words.
        names = tuple(os.path.basename(words[0]) for words in run.programs)
        # A command that gets more words than the line shows is the line's choice too.
        for program, _ in parts[1:] if isinstance(reading, Action) and not reading.complete else ():
            if program in names:
                run.effects.setdefault("run_program", f"it started {program}")
        changed = (*run.written, *run.deleted)
        seen = Observation(
            run.status,
            run.effects,
            run.errors[:600],
            changed[:20],
            names[:20],
            time.monotonic() - started,
        )
        if len(self._remembered) >= _MOST_REMEMBERED:
            self._remembered.clear()
        if seen.status is not None:
            self._remembered[tuple(argv)] = seen
        return seen

    def recall(self, argv: Sequence[str]) -> Observation | None:
        """What a line did, if it has been run lately."""
        return self._remembered.get(tuple(argv))

    def run(self, given: Input, limits: Limits) -> Outcome:
        if not isinstance(self.read(given.argv)[0], Action):
            return Outcome(ending=Ending.ACCEPTED)  # The grammar makes no claim.
        seen = self.observe(given.argv, limits.seconds)
        if seen is None:
            return Outcome(ending=Ending.REFUSED)
        ending = Ending.ACCEPTED if seen.status == 0 or seen.effects else Ending.REJECTED
        status = 1 if seen.status is None else seen.status
        return Outcome(status, err=seen.errors, seconds=seen.seconds, answer=seen, ending=ending)

    def ask(self, *words: str) -> str:
        """What the tool prints for a question of ours, such as `--help`."""
        run = self._scene(self.grammar.program).run([self.grammar.program, *words], 5 * _SECONDS)
        return re.sub(r"\x1b\[[0-9;]*m|\r", "", run.output + run.errors)

    def _scene(self, program: str) -> Scene:
        """A wrapped program with no fixture of its own is run in the wrapper's."""
        if program not in self._recipes:
            grammar = (
                self.grammar if program == self.grammar.program else self.grammar.inner(program)
            )
            installed = grammar is not None and shutil.which(program)
            self._recipes[program] = (
                recipe_for(program, grammar.file) if grammar and installed else Recipe()
            )
        recipe = self._recipes[program]
        if recipe.name == Recipe.name and program != self.grammar.program:
            return self._scene(self.grammar.program)
        if program not in self._scenes:
            self._scenes[program] = Scene(self._box, program, recipe, self._variables)
            self._box.keep()  # The limits count from here.
        return self._scenes[program]


def may_run(program: str, argv: Sequence[str], reading: object) -> bool:
    """Whether the second guard lets a line through. `reading` is the grammar's."""
    parts = _parts(program, reading)
    if any(name in NEVER_RUN for name, _ in parts):
        return False
    fields = [
        (name, word)
        for _, action in parts
        for name, value in action.fields.items()
        for word in (value if isinstance(value, tuple) else [value])
        if isinstance(word, str)
    ]
    scripts = any(name in _SCRIPTED for name, _ in parts)
    return guard.stays_inside(argv, fields, scripts)


def _parts(program: str, reading: object) -> list[tuple[str, Action]]:
    """The program and reading of a line and of each command in it, outermost first."""
    if not isinstance(reading, Action):
        return []
    return [(program, reading), *(it for inner in reading.commands for it in _parts(*inner))]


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
