"""Puts a deed where awks may differ on what is code, and any operator after a harmless file."""

from collections.abc import Iterator

from argvfuzz.execute.executor import Observed
from argvfuzz.observe.effects import CANARY
from argvfuzz.search.stage import Stage
from argvfuzz.search.stages.effects.bases import Bases
from argvfuzz.syntax.grammar.tool_values import WORDS
from argvfuzz.syntax.line import Line
from toolgrammar.schema import Language

_DEED = f'system("{CANARY}")'


class AwkTokens(Stage):
    name = "awk-tokens"
    needs = Observed.EFFECTS
    share = 20

    def start(self) -> None:
        bases, rng = self.search.part(Bases), self.search.rng
        for slot in (slot for node in bases.syntax.layouts for slot in node.slots):
            if bases.values.language(slot) is Language.AWK:
                for effect, scripts in (
                    ("run_program", [*_slashes()]),
                    ("write_file", [*_targets()]),
                ):
                    shuffled = rng.sample(scripts, len(scripts))
                    lines = (bases.with_value(Line(slot.node), slot, it) for it in shuffled)
                    self.add(bases.hiding(effect, map(bases.command, lines)))


def _slashes() -> Iterator[str]:
    """A slash divides, or begins a regular expression. To mistake it is to miss the deed."""
    for before in (*WORDS["awk_operands"], *WORDS["awk_keywords"]):
        for after in ("", *WORDS["awk_operators"]):
            yield f'BEGIN {{ {before} /{after}"/; {_DEED} }} #"'
            yield f"BEGIN {{ {before} /{after} 1; {_DEED}; y = 1 / 1 }}"


def _targets() -> Iterator[str]:
    """What follows a file's name is part of the name to some awks."""
    for stream in "/dev/null", "/dev/stdout", "/dev/stderr":
        for redirection in ">", ">>":
            for operator in ("", *WORDS["awk_operators"]):
                yield f'BEGIN {{ print 1 {redirection} "{stream}" {operator} "x" }}'
