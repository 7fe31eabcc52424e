"""A promise of the user's own: the function that `--check` names."""

import inspect
import os
import traceback
from collections.abc import Callable, Iterator, Sequence

from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.execute.commands import run_command
from argvfuzz.execute.executor import Executor, Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.python.importing import import_attribute
from argvfuzz.inputs.input import Input
from argvfuzz.observe import effects
from argvfuzz.observe.changes import Changes
from argvfuzz.observe.failure import PROMISE, Failure, is_ours
from argvfuzz.observe.instruments import Instruments
from argvfuzz.oracles.oracle import RunInput
from argvfuzz.oracles.promises.check import is_orderly

_USAGE = "--check names a function that takes one run, and fails by raising AssertionError."


class UserCheck:
    def __init__(self, name: str, program: str, executor: Executor, limits: Limits) -> None:
        self._name, self._program, self._executor, self._limits = name, program, executor, limits
        function = import_attribute(name, Instruments())
        try:
            if not callable(function) or inspect.iscoroutinefunction(function):
                raise TypeError("it is no plain function")
            inspect.signature(function).bind(None)
        except TypeError as error:
            raise UserError(f"{name} can't be called with a run: {error}. {_USAGE}") from None
        self._function: Callable[[effects.Run], object] = function
        self.has_followed = False  # Its last call ran a command in the workspace.

    def __call__(self, given: Input, outcome: Outcome, run: RunInput) -> Iterator[Failure]:
        """The workspace has to be as the input has left it."""
        self.has_followed = False
        if not is_orderly(outcome):
            return
        try:
            self._function(self._run([self._program, *given.argv], given, outcome, outcome.changes))
        except AssertionError as error:
            frame = _own_frame(error)
            said = str(error) or frame.line or "it failed"
            where = f"{os.path.basename(frame.filename)}:{frame.lineno}"
            message = f"{said}\nThe promise: {self._name}, at {where}"
            yield Failure(PROMISE, f"{self._name}: {frame.line}", message, tuple(given.argv))
        except UserError:
            raise
        except (Exception, SystemExit) as error:
            frame = _own_frame(error)
            raise UserError(
                f"{frame.filename}:{frame.lineno}: {self._name} raised {error!r} for the line"
                f" {given.argv!r}. {_USAGE}"
            ) from None

    def _run(
        self, argv: Sequence[str], given: Input, outcome: Outcome, changes: Changes
    ) -> effects.Run:
        workspace = self._executor.workspace
        start = dict(workspace.states())
        for path, (old, _) in changes.items():
            start.pop(real := os.path.normpath(f"{workspace.work}/{path}"), None)
            start |= {real: old} if old else {}

        def then(*words: str) -> effects.Run:
            later = self._follow(words, given)
            return self._run(words, given, later, changes.followed_by(later.changes.load()))

        return effects.Run(
            argv,
            None if outcome.hung else outcome.status or int(outcome.broke),
            [],
            changes.written(),
            changes.removed(),
            then,
            workspace.work,
            start,
            changes,
            output=outcome.out,
            errors=outcome.err,
            stdin=given.stdin or b"",
        )

    def _follow(self, words: Sequence[str], given: Input) -> Outcome:
        self.has_followed = True
        following = Input(list(words[1:]), env=given.env, stdin=given.stdin)
        if words and words[0] == self._program:
            return self._executor.follow(following, self._limits)
        if (box := sandbox.current()) is None:
            raise UserError(f"{self._name}: then() starts other programs only in the sandbox.")
        return run_command(box, self._executor.workspace, words[:1], following, self._limits)


def _own_frame(error: BaseException) -> traceback.FrameSummary:
    """The innermost statement in the function's own file."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [it for it in frames if not is_ours(it.filename)] or frames
    return [it for it in theirs if it.filename == theirs[0].filename][-1]
