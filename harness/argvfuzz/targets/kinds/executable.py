"""Any program that is not Python, run in processes of its own."""

import os
import shutil
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from argvfuzz.errors import UserError
from argvfuzz.execute.executable import files, libraries
from argvfuzz.inputs.input import LONGEST_INPUT
from argvfuzz.observe.comparison import ComparisonSetup
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.kind import Kind
from argvfuzz.targets.origins import Origin, grammar_places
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

if TYPE_CHECKING:
    from argvfuzz.execute.executable.running import Running

EXECUTABLE = Setting("executable", "", is_path=always)

# An executable with one of these names has a folder apart from the grammar's. Stored findings and
# corpus files go by these names, so the list doesn't grow with the bundled grammars.
_GRAMMARS_NAMES = """
    awk bash cargo cat cd chmod command cp curl cut date diff docker du echo env find gh git
    grep head jq kubectl ln ls make mkdir mv nice node nohup npm printf pwd rg rm sed sh
    sleep sort stat sudo tail tar tee test time timeout touch tr tree true uniq wc which
    xargs
"""
_SHORTEST_LIMIT = 0.04
_TICK = 0.0005  # Seconds: about what a quick program takes, once it is forked.
_ONLY_CONFINED = "would act on random words, so it runs only in the sandbox."


class ExecutableKind(Kind):
    noun = "program"
    subject = EXECUTABLE
    settings = (*GUIDANCE, AGAINST, CHECK, IGNORE)
    named_by = ("an executable",)
    rank = 60
    runs_once = True
    keeps_limits = True
    debugger = "gdb"
    only_confined = True
    learns_words = True
    libfuzzer_flags: Mapping[str, str] = {
        "max_len": str(LONGEST_INPUT),
        "timeout": "600",  # The executor keeps the real one, and finds out where a hang is.
        "cross_over": "0",  # It would take every second turn.
    }

    @classmethod
    def recognize(cls, word: str, options: Spec) -> str | None:
        path = word if os.sep in word else shutil.which(word) or shutil.which(word, path=os.curdir)
        if path is None or not os.path.isfile(path):
            return None
        if not os.access(path, os.X_OK):
            raise UserError(f"{word} is not executable. If it is a program: chmod +x {word}")
        if not options.sandbox:
            raise UserError(f"{word} {_ONLY_CONFINED}")
        return os.path.abspath(path)

    @property
    def path(self) -> str:
        return self.spec[EXECUTABLE]

    @property
    def name(self) -> str:
        return os.path.basename(self.path)

    @property
    def slug_parts(self) -> list[str]:
        return [self.name, "program"] if self.name in _GRAMMARS_NAMES.split() else [self.name]

    @property
    def origins(self) -> list[Origin]:
        name, folder = self.name, self.spec.folder
        grammars = [it for it in grammar_places(name, folder) if ".grammar." in it]
        programs = filter(None, [shutil.which(name, path=folder), shutil.which(name)])
        return [Origin(self.path, [*grammars * (self.slug_parts == [name]), *programs])]

    @property
    def description(self) -> str:
        return f"the program {self.path}"

    @property
    def feedback(self) -> str:
        if files.has_runtime(self.path):
            return "with coverage"
        return "without coverage, with its output as feedback"

    @property
    def executable(self) -> str:
        return self.path

    @property
    def has_edges(self) -> bool:
        return not os.path.isfile(self.path) or files.has_runtime(self.path)

    @property
    def starts_programs(self) -> bool:
        return True

    @property
    def notes_reads(self) -> bool:
        return not files.has_runtime(self.path)

    @property
    def code(self) -> Iterable[str]:
        from argvfuzz.execute.sandbox import code_of

        built = libraries.search_path(self.path) if files.has_runtime(self.path) else []
        return [*code_of([self.path]), *built]

    def command(self, failure: Failure | None, anywhere: bool = False) -> list[str]:
        path = self.spec[EXECUTABLE]
        inside = not anywhere and path.startswith(os.path.join(os.getcwd(), ""))
        return [os.path.join(os.curdir, os.path.relpath(path)) if inside else path]

    def recorded(self) -> str:
        return self.path

    def open(self, instruments: Instruments, scratch: str) -> Target:
        from argvfuzz.execute import sandbox
        from argvfuzz.execute.executable.forkserver import ForkServer
        from argvfuzz.execute.executable.spawning import Spawner
        from argvfuzz.execute.samples import load_samples
        from argvfuzz.execute.timeouts import Timeouts
        from argvfuzz.execute.workspace import Workspace
        from argvfuzz.oracles.executable import crashed
        from argvfuzz.search.search import Search
        from argvfuzz.syntax.guide import Guide
        from argvfuzz.syntax.learning import Learner
        from argvfuzz.syntax.syntax import Syntax
        from argvfuzz.targets.pipeline import Pipeline

        spec, path, box = self.spec, self.path, sandbox.current()
        if box is None:
            raise UserError(f"{path} {_ONLY_CONFINED}")
        box.finish()
        samples = load_samples(spec[SAMPLES])
        strings = files.strings_of(path) if instruments.fuzzing else []
        both = instruments.comparison or ComparisonSetup()
        both.workspace = both.workspace or Workspace(
            scratch, samples, keeps_open=True, shared=both.shares_workspace
        )
        place = (path, spec.variables(), both.workspace, box)
        if files.has_runtime(path):
            server = ForkServer(*place, hurried=instruments.fuzzing)
            for remark in libraries.unwatched(path, server.loaded()):
                instruments.remark(remark)
            executor: Running = server
        else:
            executor = Spawner(*place, strings)
            instruments.remark(f"It ran {self.feedback}. {files.way_to_coverage(path)}".strip())
        timeouts = Timeouts(spec.timeout, shortest=_SHORTEST_LIMIT)
        guide = Guide(samples, spec[EXAMPLE], spec[ONLY], spec[SKIP], spec.secrets)
        learner = Learner(Syntax(self.name, guide))
        if instruments.fuzzing:
            learner.learn_strings(strings, files.is_script(path))
            learner.survey(lambda given: executor.trace(given, timeouts.full_limits))
            executor.before_first_input = lambda: instruments.share_counters(executor.counters)
        search = Search(
            learner.syntax,
            executor,
            instruments,
            tick=_TICK,
            avoids=lambda given: timeouts.avoids(given.argv),
            parts=[learner],
        )
        return held_to_promises(Pipeline(search, executor, [crashed], timeouts, instruments), spec)
