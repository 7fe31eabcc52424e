"""A grammar, held against what its installed tool does."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.inputs.input import Input
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.kinds.grammar import OfGrammar
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.settings import EXAMPLE, ONLY, SKIP, Setting
from argvfuzz.targets.spec import Spec

if TYPE_CHECKING:
    from argvfuzz.execute.tools.tool import InstalledTool
    from argvfuzz.model.model import Model
    from argvfuzz.search.search import Search
    from argvfuzz.syntax.grammar.goals import Goal
    from argvfuzz.syntax.guide import Guide

INSTALLED = Setting("installed", False, "Run the lines with the installed tool, and watch it.")

_TICK = 0.004  # A little more than it takes to start a small tool.
_QUICK_TOOL = 0.02  # The seconds of a usual line, unless the tool is slower to give its help.
_SLOW_TOOL = 0.1  # In ticks, each line of a slower one would seem slow, and have to wait.
_RUNS_FOR_A_CAUSE = 6  # To shrink a line and trace it takes as long as this many of the slowest.


class InstalledKind(OfGrammar):
    noun = "installed"
    chosen_by = (INSTALLED,)
    settings = (EXAMPLE, ONLY, SKIP)
    has_full_checks = False
    runs_once = True
    only_confined = True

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
    def tool(self) -> str:
        return self.program

    @property
    def has_edges(self) -> bool:
        return False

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
        from argvfuzz.model.model import Model
        from argvfuzz.oracles.effects.missing_effects import MissingEffects
        from argvfuzz.oracles.effects.remarks import Remarks, other_version
        from argvfuzz.oracles.effects.string_effects import StringEffects
        from argvfuzz.oracles.oracle import Oracle
        from argvfuzz.syntax.guide import Guide
        from argvfuzz.targets.pipeline import Pipeline

        spec, model, box = self.spec, Model(self.grammar()), sandbox.current()
        if box is None:
            raise UserError("--installed runs generated lines, and so only in the sandbox.")
        tool = InstalledTool(model.grammar, box, spec.variables())
        lines = MissingEffects(model, tool.fixture(), spec.timeout, once=instruments.fuzzing)
        strings = StringEffects(model, lines, spec.timeout, once=instruments.fuzzing)
        oracles: list[Oracle] = [lines, strings]
        guide, usual = Guide(), _QUICK_TOOL
        if instruments.fuzzing:
            guide = Guide(None, spec[EXAMPLE], spec[ONLY], spec[SKIP], spec.secrets)
            oracles.append(Remarks(model, instruments))
            tool.before_first_input = lambda: instruments.share_counters(tool.features.counters)
            usual = max(
                usual, tool.run_own("--help").seconds
            )  # npm takes 100 times as long as sed.
            if remark := other_version(model.schema, tool):
                instruments.remark(remark)
        search = search_for(model, tool, guide, instruments, usual if usual > _SLOW_TOOL else _TICK)
        timeouts = Timeouts(spec.timeout, usual=usual)
        return Pipeline(search, tool, oracles, timeouts, instruments)


def search_for(
    model: "Model",
    tool: "InstalledTool",
    guide: "Guide",
    instruments: Instruments,
    tick: float = _TICK,
) -> "Search":
    from argvfuzz.execute.tools.strings import commands_of
    from argvfuzz.search.search import Search
    from argvfuzz.search.stages.effects.bases import Bases
    from argvfuzz.syntax.grammar.actions import GrammarSyntax
    from argvfuzz.syntax.grammar.tool_values import ToolValues

    syntax = GrammarSyntax(model, guide)

    def avoids(given: Input) -> bool:
        string = commands_of(given.script) if guide.selects and given.script else None
        own = [list(it.argv[1:]) for it in string or () if it.argv[0] == syntax.program]
        is_chosen = all(map(syntax.takes, [*given.before, *own, given.argv]))
        return not is_chosen or not tool.is_worth_running(given)

    parts = [Bases(ToolValues(syntax, tool))]
    return Search(syntax, tool, instruments, tick=tick, avoids=avoids, parts=parts)
