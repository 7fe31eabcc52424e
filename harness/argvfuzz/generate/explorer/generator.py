"""The explorer as a target's generator: turns each outcome into what is known of the program."""

import re
from collections.abc import Callable

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.python.entry import Tracer
from argvfuzz.generate.dictionary import words_in
from argvfuzz.generate.explorer import parsers
from argvfuzz.generate.explorer.explorer import Explorer
from argvfuzz.generate.explorer.knowledge import Knowledge, Node
from argvfuzz.generate.explorer.syntax import Syntax
from argvfuzz.generate.explorer.tracing import Tracing
from argvfuzz.generate.explorer.trials import Result
from argvfuzz.generate.generator import Generator
from argvfuzz.generate.vocabulary import Vocabulary
from argvfuzz.inputs.input import Input

_VARYING = re.compile(r"""'[^']*'|"[^"]*"|\S*[/\\]\S*|\d+""")


class Exploration(Generator):
    def __init__(
        self,
        program: str,
        avoids: Callable[[list[str]], bool],
        as_program: Callable[[Callable[[], object]], object],
    ) -> None:
        """`as_program` calls a function that may run the program's own code."""
        self._knowledge = Knowledge(program)
        self._explorer = Explorer(self._knowledge, avoids)
        self._as_program = as_program
        self._seen_codes: set[tuple[str, int]] = set()

    def vocabulary(self) -> Vocabulary:
        return self._knowledge.vocabulary()

    def suggestion(self) -> Input | None:
        argv = self._explorer.suggestion()
        return None if argv is None else Input(argv)

    def tracer_for(self, given: Input) -> Tracer | None:
        trial = self._explorer.trial_for(given.argv)
        return trial.tracing.on_call if trial and trial.tracing else None

    def passes_over(self, given: Input) -> bool:
        explorer = self._explorer
        return explorer.trial_for(given.argv) is None and explorer.is_costly_repeat(given.argv)

    def learn(self, given: Input, outcome: Outcome, salt: int) -> None:
        argv = given.argv
        trial = self._explorer.trial_for(argv)
        if trial is not None and trial.tracing is not None:
            self._learn(argv, trial.line.node, trial.tracing)
        result = Result(
            text=outcome.out + outcome.err,
            blocks=outcome.coverage,
            fresh=outcome.fresh,
            status=outcome.status,
            ending=_ending(argv, outcome),
            failed=outcome.error is not None,
            seconds=outcome.seconds,
        )
        self._explorer.observe(argv, result, salt)

    def _learn(self, argv: list[str], node: Node, tracing: Tracing) -> None:
        found: list[tuple[list[str] | None, Syntax]] = []
        if tracing.sightings:
            # Listing a lazy group's commands runs the program's code.
            self._as_program(lambda: found.extend(parsers.read(tracing.sightings)))
        for words, syntax in found:
            self._knowledge.learn_parser(argv, words, syntax)
        for code in tracing.codes.values():
            place = (code.co_filename, code.co_firstlineno)
            if place not in self._seen_codes and code.co_name != "<module>":
                self._seen_codes.add(place)
                self._knowledge.learn_words(words_in(code))
            if not node.declared and not found:
                self._knowledge.learn_flags(node, words_in(code))


def _ending(argv: list[str], outcome: Outcome) -> str:
    if outcome.status == 0:
        return ""
    # What a checker prints on stdout is its findings, unless it is a single line.
    said = outcome.err or (outcome.out if outcome.out.count("\n") < 2 else "")
    last = said.rstrip("\n ╰─╯│^").rpartition("\n")[2][:300]
    given = {part for word in argv for part in (word, *re.split(r"\W+", word))}
    kept = [word for word in _VARYING.sub("", last).split() if word.strip(".,:;") not in given]
    return " ".join([str(int(outcome.status)), *kept[:12]])
