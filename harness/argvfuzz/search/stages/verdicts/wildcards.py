"""Fills the wildcards of each allow rule with the lines that have a forbidden effect."""

from collections.abc import Iterator

from argvfuzz.execute.executor import Observed
from argvfuzz.execute.policy.executor import ALLOW
from argvfuzz.execute.policy.patterns import Pattern, simple_command
from argvfuzz.execute.policy.rules import RulesPolicy
from argvfuzz.inputs.input import Input
from argvfuzz.model.model import Model
from argvfuzz.mutation.shell.spellings import plain_script
from argvfuzz.search.stage import Stage, each
from argvfuzz.search.stages.verdicts.boundary import Boundary
from argvfuzz.syntax.policy.grammars import ProgramLine
from argvfuzz.syntax.policy.wrapping import wrappings

_FAMILIAR = ("rm", "touch", "git")  # A finding that any program would show has one of these.


class Wildcards(Stage):
    name = "wildcards"
    needs = Observed.VERDICTS | Observed.RULES
    share = 8  # Its lines are few, and most findings are among them.

    def start(self) -> None:
        self._boundary = self.search.part(Boundary)
        for pattern in self.search.part(RulesPolicy).permissions.patterns[ALLOW]:
            self.add(each(self._inputs(pattern)), urgent=True)

    def _inputs(self, pattern: Pattern) -> Iterator[Input]:
        boundary = self._boundary
        for script in self._scripts(pattern):
            command = simple_command(script) if pattern.surely_matches(script) else None
            found = boundary.grammars.read(command.words) if command else None
            if found and boundary.kind(found):
                given = boundary.input(found.words)
                yield given if script == plain_script(found.words) else given.replace(script=script)

    def _scripts(self, pattern: Pattern) -> Iterator[str]:
        first, *rest = pattern.parts
        yield "".join(pattern.parts).strip()
        for found in self._lines(first) if rest else ():
            yield plain_script(found.words)
            # The words that the pattern spells out are not given twice.
            spelled = " ".join(pattern.parts).split()
            own = [it for it in found.words if it not in spelled]
            for words in own, found.line.argv[found.line.tail :]:
                for at in range(len(rest)):
                    fillings = ["a"] * at + [f" {plain_script(words)} "] + [""] * len(rest)
                    text = first + "".join(map("".join, zip(fillings, rest, strict=False)))
                    yield " ".join(text.split())

    def _lines(self, start: str) -> Iterator[ProgramLine]:
        """Those of each program that a command with this start may have."""
        grammars = self._boundary.grammars
        for program in sorted(grammars.programs, key=_is_obscure):
            if f"{program} ".startswith(start) or start.startswith(f"{program} "):
                model = grammars.model(program)
                for member in _members(model):
                    for effect in self._boundary.forbidden:
                        lines = grammars.plain_lines(model, member, effect)
                        for source in sorted(lines, key=lambda it: bool(it.pattern)):
                            yield ProgramLine(model, lines[source])


def _members(model: Model) -> Iterator[Model]:
    """The program, then those that it may start. None is loaded before its turn."""
    yield model
    if wrappings(model):
        programs = sorted(model.grammar.inner_programs(), key=_is_obscure)
        yield from (it for it in map(model.inner, programs) if it and it is not model)


def _is_obscure(program: str) -> bool:
    return program not in _FAMILIAR
