"""A Python command-line program, called in the fuzzer's own process."""

import shutil
import sys
from collections.abc import Iterable, Mapping
from typing import ClassVar

from argvfuzz.inputs.input import LONGEST_INPUT, Input
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.kind import Kind
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.settings import GUIDANCE, SAMPLES, Setting
from argvfuzz.targets.spec import Spec

PROGRAM = Setting("program", "")  # `module:attribute` or a console script.
EXPECT: Setting[tuple[str, ...]] = Setting(
    "expect", (), "The program may end with this error.", "EXCEPTION", says_what=False
)


class ProgramKind(Kind):
    noun = "Python program"
    subject = PROGRAM
    settings = (EXPECT, *GUIDANCE)
    named_by = ("a module:attribute", "an installed console script")
    rank = 40
    learns_words = True
    runs_once = True
    libfuzzer_flags: ClassVar[Mapping[str, str]] = {"max_len": str(LONGEST_INPUT)}

    @classmethod
    def recognize(cls, word: str, options: Spec) -> str | None:
        known = ":" in word or shutil.which(word) or word in cls.known_names(options)
        return word if known else None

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

    def open(self, instruments: Instruments, scratch: str) -> Target:
        from argvfuzz.execute.python.entry import Entry
        from argvfuzz.execute.python.environment import Environment
        from argvfuzz.execute.python.locating import locate
        from argvfuzz.execute.python.program import ProgramCall
        from argvfuzz.execute.samples import load_samples
        from argvfuzz.execute.timeouts import Timeouts
        from argvfuzz.generate.explorer.generator import Exploration
        from argvfuzz.observe.blocks import BlockMap
        from argvfuzz.oracles.crash import Judge
        from argvfuzz.targets.pipeline import Pipeline

        spec, location = self.spec, locate(self.name)
        samples = load_samples(spec[SAMPLES])
        blocks = BlockMap(location.package)
        instruments.trace_imports(blocks)
        environment = Environment(
            scratch, confined=spec.sandbox, hurried=instruments.fuzzing, samples=samples
        )
        entry = Entry(self.name, location, environment)
        timeouts = Timeouts(spec.timeout, progressing=lambda: bool(blocks.fresh()))
        exploration = Exploration(
            location.program,
            timeouts.avoids,
            lambda action: environment.run(action, Input([]), timeouts.full_limits),
        )
        call = ProgramCall(entry, blocks, exploration.tracer_for)
        judge = Judge(location.package, spec[EXPECT], spec.timeout)
        return Pipeline(exploration, call, [judge.while_fuzzing], timeouts, instruments, [judge])
