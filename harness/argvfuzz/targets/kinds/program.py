"""A Python command-line program, called in the fuzzer's own process."""

import os
import shutil
import sys
import sysconfig
from collections.abc import Iterable
from typing import ClassVar

from argvfuzz.execute.python.interpreters import interpreter_of, is_python_script, python_command
from argvfuzz.execute.python.locating import (
    Location,
    installed_script,
    locate,
    locate_module,
    locate_script,
)
from argvfuzz.inputs.input import LONGEST_INPUT, Input
from argvfuzz.observe.comparison import ComparisonSetup
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.kind import MODULE_MARK, Kind
from argvfuzz.targets.origins import Origin
from argvfuzz.targets.promises import CHECK, IGNORE, held_to_promises
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.settings import (
    AGAINST,
    EXAMPLE,
    GUIDANCE,
    ONLY,
    SAMPLES,
    SKIP,
    Setting,
    always,
)
from argvfuzz.targets.spec import Spec

PROGRAM = Setting("program", "")  # `module:attribute` or a console script.
SCRIPT = Setting("program_file", "", is_path=always)
MODULE = Setting("module", "")
EXPECT: Setting[tuple[str, ...]] = Setting(
    "expect", (), "The program may end with this error.", "EXCEPTION", says_what=False, excuses=True
)

_COMPARING_SECONDS = 30
_GUESSED_CALL = (
    "import inspect, sys; from {0} import {1}; needs = inspect.signature({2}).parameters.values(); "
    "{2}(*[sys.argv[1:]] * any(it.default is it.empty for it in needs))"
)


class ProgramKind(Kind):
    noun = "Python program"
    subject = PROGRAM
    settings = (EXPECT, *GUIDANCE, AGAINST, CHECK, IGNORE)
    named_by: ClassVar[tuple[str, ...]] = ("a module:attribute", "an installed console script")
    rank = 40
    learns_words = True
    runs_once = True
    libfuzzer_flags = {"max_len": str(LONGEST_INPUT)}  # noqa: RUF012

    @classmethod
    def recognize(cls, word: str, options: Spec) -> str | None:
        if ":" in word:
            return None if os.path.isfile(word) else word
        on_path = os.sep not in word and is_python_script(shutil.which(word) or "")
        return word if on_path or cls.is_installed(word, options) else None

    @classmethod
    def is_installed(cls, name: str, options: Spec) -> bool:
        """Whether a script has this name, beside argvfuzz or under `--path`."""
        path = [*options.path, options.folder, *sys.path]
        script = os.sep not in name and installed_script(name, path)
        return bool(script) or name in cls.known_names(options)

    @classmethod
    def known_names(cls, options: Spec) -> Iterable[str]:
        from importlib.metadata import distributions

        return {
            entry.name
            for distribution in distributions(path=[*options.path, options.folder, *sys.path])
            for entry in distribution.entry_points.select(group="console_scripts")
        }

    @property
    def python_code(self) -> str:
        return self.name

    @property
    def script(self) -> str | None:
        return shutil.which(self.name)

    @property
    def code(self) -> Iterable[str]:
        if self.script is None or not is_python_script(self.script):
            return ()
        interpreter = interpreter_of(self.script)
        theirs = (*interpreter.libraries, *interpreter.editable_sources()) if interpreter else ()
        return self.script, os.path.dirname(os.path.realpath(self.script)), *theirs

    @property
    def input_seconds(self) -> float:
        """To find the cause of a difference, both programs run many times."""
        return self.spec.timeout + _COMPARING_SECONDS * (AGAINST in self.spec)

    def command(self, failure: Failure | None, anywhere: bool = False) -> list[str]:
        spec = self.spec
        shown = os.path.abspath if anywhere else os.path.relpath
        beside = os.path.join(sysconfig.get_path("scripts"), self.name)
        script = self.script or (beside if PROGRAM in spec and os.path.isfile(beside) else None)
        if script is None:
            call = failure and failure.call
            words = [python_command(anywhere), *(call or self._guessed_call())]
        elif PROGRAM in spec:
            words = [self.name if self.script and not anywhere else script]
        else:
            interpreter = interpreter_of(script)
            words = [interpreter.path if interpreter else python_command(anywhere), shown(script)]
        folders = [*spec.path, spec.folder] if anywhere else spec.path
        path = os.pathsep.join(map(shown, folders))
        return ["env", f"PYTHONPATH={path}", *words] if path else words

    def _guessed_call(self) -> tuple[str, ...]:
        """For an input whose record doesn't say how the function takes its words."""
        module, _, function = self.name.partition(":")
        return "-c", _GUESSED_CALL.format(module, function.partition(".")[0], function)

    def locate(self) -> Location:
        return locate(self.name)

    def recorded(self) -> Location:
        sys.path[:0] = [*self.spec.path, self.spec.folder]
        return self.locate()

    def open(self, instruments: Instruments, scratch: str) -> Target:
        from argvfuzz.execute.python.entry import EntryPoint
        from argvfuzz.execute.python.environment import Environment
        from argvfuzz.execute.python.program import ProgramCall
        from argvfuzz.execute.samples import load_samples
        from argvfuzz.execute.timeouts import Timeouts
        from argvfuzz.observe.blocks import BlockMap
        from argvfuzz.oracles.crash import Judge
        from argvfuzz.search.search import Search
        from argvfuzz.syntax.guide import Guide
        from argvfuzz.syntax.learning import Learner
        from argvfuzz.syntax.syntax import Syntax
        from argvfuzz.targets.pipeline import Pipeline

        spec, location = self.spec, self.locate()
        samples = load_samples(spec[SAMPLES])
        both = instruments.comparison or ComparisonSetup()
        blocks = BlockMap(location.package, both.locate(location.root, location.package))
        instruments.trace_imports(blocks)
        environment = Environment(
            scratch,
            location.package,
            hurried=instruments.fuzzing,
            samples=samples,
            shared=both.shares_workspace,
        )
        entry = EntryPoint(self.name, location, environment)
        timeouts = Timeouts(spec.timeout, progressing=lambda: bool(blocks.fresh()))
        call = ProgramCall(entry, blocks)
        guide = Guide(samples, spec[EXAMPLE], spec[ONLY], spec[SKIP], spec.secrets)
        syntax, limits = Syntax(location.program, guide), timeouts.full_limits
        learner = Learner(syntax, lambda action: environment.run(action, Input([]), limits))
        if instruments.fuzzing:
            learner.survey(lambda given: call.trace(given, limits))
        search = Search(
            syntax,
            call,
            instruments,
            timed=instruments.timed,
            avoids=lambda it: timeouts.avoids(it.argv),
            parts=[learner],
        )
        judge = Judge(location.package, spec[EXPECT], timeouts, call.run_aside)
        pipeline = Pipeline(search, call, [judge.while_fuzzing], timeouts, instruments, [judge])
        return held_to_promises(pipeline, spec)


class ScriptKind(ProgramKind):
    noun = "Python script"
    subject = SCRIPT
    named_by = ("a Python script",)
    rank = 42

    @classmethod
    def recognize(cls, word: str, options: Spec) -> str | None:
        return os.path.abspath(word) if word.endswith(".py") or is_python_script(word) else None

    @property
    def name(self) -> str:
        return os.path.basename(self.script)

    @property
    def script(self) -> str:
        return self.spec[SCRIPT]

    @property
    def python_code(self) -> str:
        return self.script

    @property
    def origins(self) -> list[Origin]:
        here = os.path.join(self.spec.folder, self.name)
        return [Origin(self.script, [here] * (not os.path.isdir(here)))]

    def locate(self) -> Location:
        return locate_script(self.script)


class ModuleKind(ProgramKind):
    noun = "Python module"
    subject = MODULE
    named_by = ()
    rank = 38

    @classmethod
    def recognize(cls, word: str, options: Spec) -> str | None:
        return word.removeprefix(MODULE_MARK) if word.startswith(MODULE_MARK) else None

    @property
    def python_code(self) -> str:
        return f"{self.name}:"

    @property
    def script(self) -> None:
        return None

    def _guessed_call(self) -> tuple[str, ...]:
        return "-m", self.name

    def locate(self) -> Location:
        return locate_module(self.name)
