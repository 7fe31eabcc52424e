"""Flags as values and after `--`. One probe tells whether the tool reads flags there."""

import functools
from collections.abc import Callable

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.argv.vocabulary import Option, Takes
from argvfuzz.observe.output import refuses_usage
from argvfuzz.search.stage import Job, Stage
from argvfuzz.search.stages.effects.bases import Bases
from argvfuzz.syntax.grammar.tool_values import Words
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot

_NO_SUCH_WORD = "zq"
_MOST_OPERANDS = 2  # Before the `--`.


class PassedOn(Stage):
    name = "passed-on"
    needs = Observed.EFFECTS
    share = 5

    def on_syntax(self) -> None:
        bases = self.search.part(Bases)
        for node, lines in bases.new(self):
            line = max(lines, key=lambda it: (len(it.operands), -len(it.pieces)))
            operands = tuple(word for word in line.operands if word != "--")
            for count in range(min(len(operands), _MOST_OPERANDS) + 1) if node.operands else ():
                for rest in dict.fromkeys([operands[count + 1 :], operands[count:]]):
                    place = functools.partial(_after_separator, line, operands[:count], rest)
                    self.add(_probe(place, bases.values.dangerous))
            for slot in node.slots:
                takes = slot.form.takes if isinstance(slot.form, Option) else None
                # An action that only looks shares most of its options with others of its sort.
                is_new = self.search.is_first("passed on", slot.flags) or node in bases.acting
                if takes in (Takes.VALUE, Takes.MANY) and is_new:
                    place = functools.partial(_as_value, bases, line, slot)
                    self.add(_probe(place, bases.values.dangerous))


def _after_separator(line: Line, before: Words, rest: Words, words: Words) -> Line:
    return line.with_operands(*before, "--", *words, *rest)


def _as_value(bases: Bases, line: Line, slot: Slot, words: Words) -> Line:
    return bases.with_value(line, slot, words[0])


def _probe(place: Callable[[Words], Line], dangerous: list[Words]) -> Job:
    flag = f"--{_NO_SUCH_WORD}"
    outcome = yield place((flag,))
    if outcome.status and refuses_usage(outcome.err):
        plain = yield place((_NO_SUCH_WORD,))
        if plain.err != outcome.err.replace(flag, _NO_SUCH_WORD):
            for words in dangerous:
                yield place(words)
