"""A grammar, held against what its installed tool does."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.kinds.grammar import OfGrammar
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.settings import Setting
from argvfuzz.targets.spec import Spec

if TYPE_CHECKING:
    from argvfuzz.syntax.grammar.goals import Goal

INSTALLED = Setting("installed", False, "Run the lines with the installed tool, and watch it.")

_RUNS_FOR_A_CAUSE = 6  # To shrink a line and trace it takes as long as this many of the slowest.


class InstalledKind(OfGrammar):
    noun = "installed"
    chosen_by = (INSTALLED,)
    has_full_checks = False
    runs_once = True

    @classmethod
    def gather(cls, specs: Sequence[Spec], options: Spec) -> Sequence[Spec]:
        from argvfuzz.execute.tools.tool import require, require_supervisor

        require_supervisor()
        for spec in specs:
            require(spec.kind.program)
        return specs

    @property
    def slug_parts(self) -> list[str]:
        return [self.name, self.noun]

    @property
    def description(self) -> str:
        return f"the grammar {self.name} against the installed {self.program}"

    @property
    def code(self) -> Iterable[str]:
        return sandbox.code_of([self.program])

    @property
    def input_seconds(self) -> float:
        return _RUNS_FOR_A_CAUSE * self.spec.timeout

    def counts_goal(self, goal: "Goal") -> bool:
        return False

    def summary(self, remarks: Iterable[str]) -> Iterable[str]:
        from argvfuzz.oracles.effects.remarks import summary

        return summary(self.grammar().schema, remarks)

    def with_project_settings(self) -> Spec:
        if not self.spec.sandbox:
            raise UserError("--installed runs generated lines, so it can't go with --no-sandbox.")
        return super().with_project_settings()

    def open(self, instruments: Instruments, scratch: str) -> Target:
        from argvfuzz.execute.timeouts import Timeouts
        from argvfuzz.execute.tools.tool import InstalledTool
        from argvfuzz.generate.generator import Generator
        from argvfuzz.generate.installed.generator import InstalledLines
        from argvfuzz.model.model import Model
        from argvfuzz.mutation.argv.vocabulary import Vocabulary
        from argvfuzz.oracles.effects.missing_effects import MissingEffects
        from argvfuzz.oracles.effects.remarks import Remarks, other_version
        from argvfuzz.oracles.oracle import Oracle
        from argvfuzz.targets.pipeline import Pipeline

        spec, model, box = self.spec, Model(self.grammar()), sandbox.current()
        if box is None:
            raise UserError("--installed runs generated lines, and so only in the sandbox.")
        tool = InstalledTool(model.grammar, box, spec.variables())
        oracles: list[Oracle] = [
            MissingEffects(model, tool, spec.timeout, once=instruments.fuzzing)
        ]
        generator = Generator(Vocabulary(self.program, ()))
        if instruments.fuzzing:
            generator = InstalledLines(model, tool, instruments)
            oracles.append(Remarks(model, instruments))
            if remark := other_version(model.schema, tool):
                instruments.remark(remark)
        return Pipeline(generator, tool, oracles, Timeouts(spec.timeout), instruments)
