"""A program, imported and ready to be run on any command line."""

import os
import re
import sys
import traceback
from collections.abc import Callable
from dataclasses import replace
from types import FrameType
from typing import Any

from argvfuzz.errors import UserError
from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.python.calling import (
    Convention,
    WatchedArgv,
    call,
    call_source,
    conventions,
    follow_up,
)
from argvfuzz.execute.python.environment import Environment
from argvfuzz.execute.python.launcher import ConsoleScript
from argvfuzz.execute.python.locating import Location, Missing
from argvfuzz.execute.python.modules import Modules, give_way
from argvfuzz.execute.python.watchdog import Overdue
from argvfuzz.inputs.input import Input
from argvfuzz.observe.access import EVERY_VARIABLE, Access
from argvfuzz.observe.sources import adopt, is_program

Tracer = Callable[[FrameType, str, Any], Any]

_IMPORT_LIMITS = Limits(seconds=60, sleep=60, megabytes=4096)
_TRIAL_LIMITS = Limits(seconds=1, sleep=5, megabytes=512)
_EXIT_SECONDS = 0.01
_MOST_SAID = 500
_MODULE_SECONDS = 0.002
_TRIAL_WORDS = ("--help", "--zqtrial", "zqtrial", "sample.txt")


class EntryPoint:
    def __init__(self, name: str, location: Location, environment: Environment) -> None:
        self.import_seconds = 0.0  # What the last fresh start cost.
        self._name = name
        self._location = location
        self._environment = environment
        self.workspace = environment.workspace
        own = str(os.getpid()) if environment.shared else ""
        self._launcher = ConsoleScript(location, os.path.join(environment.folder, own))
        # One object throughout, since modules bind it at import.
        self._argv = WatchedArgv([self._launcher.path])
        self._plain_argv = False  # The program needs a real list, which can't be watched.
        if location.package in sys.stdlib_module_names:
            adopt(location.package)
            sys.modules.pop(location.module, None)  # A copy that we have imported has no probes.
        give_way(location.root)
        self._modules = Modules(location.package, location.script)
        self._entry: object = None
        self._ways = [Convention()]
        self._works_at_import = False
        self._follow_up = "{}"
        self._launched: tuple[Convention, str] | None = None  # How the launcher calls it.
        self._runs_to_trial = -1  # Until `_find_parsing` is called, if it has been put off.
        self._renewable = True
        self._renewed = False  # A second import has been seen to work.
        self._stale = False  # The modules that are loaded were imported for one input.
        self._at_import = Access()
        self._own_errors: set[type] = set()  # Those that have come after a fresh import too.
        self._plain_errors: set[type] = set()  # Those that have been tried with a real list.
        self.on_last_command: Callable[[], None] = lambda: None
        self.on_import: Callable[[], None] = lambda: None  # Between a command's import and call.
        self._open()

    def run(self, given: Input, limits: Limits, tracer: Tracer | None = None) -> Outcome:
        if self._runs_to_trial == 0:
            self._find_parsing()
        self._runs_to_trial -= 1
        exits = self._environment.exits
        if exits.worn and (exits.harmful or not self._environment.hurried):
            self.renew()
        worn = exits.worn
        outcome = self._run(given, limits, self._ways[0], tracer)
        if worn and outcome.error is not None and type(outcome.error) not in self._own_errors:
            # The last input's exit may have closed what this one needs.
            kind, _ = type(outcome.error), self.renew()
            outcome = self._run(given, limits, self._ways[0], tracer)
            if outcome.error is None:  # From now on, each such exit costs an import.
                exits.harmful, exits.every = True, 1 + int(self.import_seconds / _EXIT_SECONDS)
            self._own_errors.update([kind] if outcome.error else [])
        if outcome.error is not None and self._may_need_plain_argv(outcome.error):
            kind, self._plain_argv = type(outcome.error), True
            outcome = self._run(given, limits, self._ways[0], tracer)
            self._plain_argv = type(outcome.error) is not kind
            self._plain_errors.add(kind)
        if len(self._ways) > 1:
            # Only a call shows whether a function that can be given the words finds them itself.
            self._ways = self._ways[:1] if self._argv.read else [self._try(self._ways[1:])]
            if self._ways[0].parameter is not None:
                self.renew()
                return self._run(given, limits, self._ways[0], tracer)
        return outcome

    def follow(self, given: Input, limits: Limits) -> Outcome:
        """Run a line in the folder as the last one has left it."""
        anew = self._works_at_import or self._stale
        return self._command(given, limits, self._ways[0], None, anew, resume=True)

    def process_words(self) -> list[str]:
        """Those that start the program in a process of its own, once it has run here."""
        words = self.python_arguments() if self._location.script else None
        return [sys.executable, "-P", *(words or [self._launcher.path])]

    def _may_need_plain_argv(self, error: BaseException) -> bool:
        tried = self._plain_argv or type(error) in self._plain_errors
        return not tried and self._argv.has_upset(error)

    @property
    def saw_words(self) -> bool:
        """Whether the last run was given its words, or has looked at them."""
        return self._argv.read or self._argv.glanced or self._ways[0].parameter is not None

    def own_words(self) -> list[str]:
        location = self._location
        modules = (sys.modules.get(it) for it in (location.package, location.module))
        versions = (vars(it).get("__version__") for it in modules if it)
        dotted = [it for it in versions if isinstance(it, str) and "." in it]
        paths = self._launcher.path, location.root, location.program
        return [*dotted, *paths, str(os.getpid()), str(os.getppid())]

    def python_arguments(self) -> tuple[str, ...] | None:
        """The words after `python` that start the program as it is called here, unless a file."""
        location = self._location
        if location.script is not None:
            named = location.module.removesuffix(".__main__")
            return None if named == "__main__" else ("-m", named)
        return "-c", self._statement(self._ways[0], "{}")

    def _statement(self, way: Convention, ending: str) -> str:
        """Python source that calls the function, and gives its result to the form `ending`."""
        location = self._location
        made = self._follow_up.format(call_source(self._entry, location.attribute, way))
        name = location.attribute.partition(".")[0]
        statement = f"from {location.module} import {name}; {ending.format(made)}"
        needed = [it for it in ("asyncio", "os", "sys") if re.search(rf"\b{it}\.", statement)]
        return "".join(f"import {module}; " for module in needed) + statement

    def renew(self) -> bool:
        """Import the program's own package anew, to be rid of what runs have left in it."""
        if self._works_at_import or not self._renewable:
            return self._works_at_import
        old, entry = self._modules.unload(), self._entry
        outcome = self._import()
        # Modules that are imported on demand are paid for later.
        self.import_seconds = max(self.import_seconds, _MODULE_SECONDS * len(old))
        if outcome.error is not None or self._entry is None:
            sys.modules.update(old)
            self._entry, self._renewable = entry, False
        self._renewed = self._renewable
        return self._renewable

    def _open(self) -> None:
        outcome = self._import()
        if isinstance(outcome.error, Missing):
            raise UserError(f"{self._name}: {outcome.error}")
        stopped = self._entry is None
        unimportable = isinstance(outcome.error, ImportError | SyntaxError)
        if unimportable or (stopped and not self._argv.read and not self._location.script):
            raise UserError(f"{self._name} can't be imported: {_cause_of(outcome)}")
        if stopped:
            self._works_at_import = True
            return
        # The first import also pays for libraries and probes, which later ones don't.
        self.import_seconds = min(self.import_seconds, _MODULE_SECONDS * len(self._modules.own()))
        read_at_import = self._argv.read
        self._ways = conventions(self._entry, self._name, self._launcher.path)
        if self._ways[0].parameter is not None:
            self._ways = [self._try(self._ways)]
        elif read_at_import and len(self._ways) == 1:
            self._find_parsing()
        elif self._location.script:
            # A first input must meet a fresh process, as a trial may leave its mark on a library.
            self._runs_to_trial = 1

    def _find_parsing(self) -> None:
        """Learn whether the words are read by each call, or only by an import."""
        # A script's first run may leave the parsing to a module that it imports.
        for _ in range(2 if self._location.script else 1):
            self._run(Input([]), _TRIAL_LIMITS, self._ways[0])
        self._works_at_import = not self._argv.read
        self.renew()

    def _try(self, ways: list[Convention]) -> Convention:
        """Of two conventions, the one with the program's name if the first word has no effect."""
        if len(ways) == 1:
            return ways[0]
        effects = set()
        for word in _TRIAL_WORDS:
            outcome = self._run(Input([word]), _TRIAL_LIMITS, ways[0])
            said = (outcome.out + outcome.err).replace(word, "")
            effects.add((type(outcome.error), outcome.status, said))
        self.renew()
        return ways[len(effects) == 1]

    def _import(self) -> Outcome:
        def load() -> None:
            self._set_argv([])
            self._entry = self._location.load()
            self._environment.keep()

        self._entry = None
        self._environment.forget()
        outcome = self._environment.run(load, Input([]), _IMPORT_LIMITS)
        self._at_import, self._stale = outcome.access, False
        self.import_seconds = outcome.seconds
        return outcome

    def _run(
        self, given: Input, limits: Limits, way: Convention, tracer: Tracer | None = None
    ) -> Outcome:
        anew = self._works_at_import or (self._needs_import(given) and self._can_import())
        if self._stale and not anew:
            self.renew()
        seconds = 0.0
        for count, argv in enumerate(given.before):
            earlier = given.replace(argv=argv, stdin=None)
            outcome = self._command(earlier, limits, way, None, anew, resume=count > 0)
            seconds += outcome.seconds
        self.on_last_command()
        outcome = self._command(given, limits, way, tracer, anew, resume=bool(given.before))
        access = outcome.access if anew else outcome.access.after(self._at_import)
        return replace(outcome, seconds=seconds + outcome.seconds, access=access)

    def _needs_import(self, given: Input) -> bool:
        """Whether each of the input's commands must import the program, as a process would."""
        # Globals that an earlier command leaves can only mislead a search. They can't confirm.
        if given.before and (not self._environment.hurried or self._environment.exits.matter):
            return True
        asked = self._at_import
        files = not given.files.keys().isdisjoint((*asked.read, *asked.sought))
        every = bool(given.env) and EVERY_VARIABLE in asked.variables
        return files or every or not given.env.keys().isdisjoint(asked.variables)

    def _can_import(self) -> bool:
        self._stale = self._stale or self._renewed or self.renew()
        return self._stale

    def _command(
        self,
        given: Input,
        limits: Limits,
        way: Convention,
        tracer: Tracer | None,
        anew: bool,
        resume: bool,
    ) -> Outcome:
        def start() -> object:
            self._set_argv(given.argv)
            before, program = sys.gettrace(), self._location.program
            sys.settrace(tracer or before)
            try:
                entry = self._location.load_to_run() if anew else self._entry
                if entry is None:
                    return None
                if anew and not self._works_at_import:
                    self.on_import()
                result = call(entry, way, self._launcher.path, given.argv)
                self._follow_up, finish = follow_up(result, program)
                return finish()
            finally:
                sys.settrace(before)

        if self._launched != (way, self._follow_up) and self._entry and not self._location.script:
            self._launched = way, self._follow_up
            self._launcher.start_with(self._statement(way, "sys.exit({})"))
        if anew:
            self._modules.unload()
            self._environment.forget()
        return self._environment.run(start, given, limits, resume=resume, whole=True)

    def _set_argv(self, argv: list[str]) -> None:
        self._argv[:] = [self._launcher.path, *argv]
        self._argv.read = self._argv.glanced = self._plain_argv
        sys.argv = list(self._argv) if self._plain_argv else self._argv


def _cause_of(outcome: Outcome) -> str:
    """Why an import did not finish, as a sentence."""
    error = outcome.error
    if error is None:
        said = (outcome.err or outcome.out).strip()[-_MOST_SAID:]
        if outcome.refusals:
            return "the sandbox refuses what it does at import. --no-sandbox runs it unconfined."
        return f"it exits with status {outcome.status}. {said}".strip()
    if isinstance(error, Overdue):
        return "its import doesn't end."
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if is_program(frame.filename)
    ]
    where = f" (in {frames[-1].filename}:{frames[-1].lineno})" if frames else ""
    hint = " Is its folder missing from --path?" if isinstance(error, ModuleNotFoundError) else ""
    message = "".join(traceback.format_exception_only(error)).strip()[:_MOST_SAID]
    return f"{message}{where}.{hint}"
