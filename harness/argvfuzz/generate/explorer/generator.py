"""The explorer as a target's generator: turns each outcome into what is known of the program."""

import operator
import re
from collections.abc import Callable, Iterable

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.python.entry import Tracer
from argvfuzz.generate.explorer import parsers
from argvfuzz.generate.explorer.explorer import Explorer
from argvfuzz.generate.explorer.guide import Guide
from argvfuzz.generate.explorer.knowledge import Knowledge
from argvfuzz.generate.explorer.slots import Node
from argvfuzz.generate.explorer.syntax import Syntax
from argvfuzz.generate.explorer.tracing import Tracing
from argvfuzz.generate.explorer.trials import Result
from argvfuzz.generate.generator import Generator
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.argv.vocabulary import Vocabulary
from argvfuzz.observe.constants import is_word, words_in

_LONGEST_MESSAGE = 1000
_VARYING = re.compile(r"""'[^']*'|"[^"]*"|\S*[/\\]\S*|\d+""")


class Exploration(Generator):
    def __init__(
        self,
        program: str,
        avoids: Callable[[list[str]], bool],
        guide: Guide,
        as_program: Callable[[Callable[[], object]], object] = operator.call,
    ) -> None:
        """`as_program` calls a function that may run the program's own code."""
        self._knowledge = Knowledge(program, guide)
        self._explorer = Explorer(self._knowledge, avoids)
        self._as_program = as_program
        self._seen_codes: set[tuple[str, int]] = set()
        self._surveying: Tracing | None = None

    def vocabulary(self) -> Vocabulary:
        return self._knowledge.vocabulary()

    def suggestion(self) -> Input | None:
        return self._explorer.suggestion()

    def tracer_for(self, given: Input) -> Tracer | None:
        """For a Python program: what is to watch this input run, if anything."""
        tracing = self._tracing_for(given)
        return tracing.on_call if tracing else None

    def wants_comparisons(self, given: Input) -> bool:
        """For any other: whether the outcome's `compared` will be looked at."""
        return self._tracing_for(given) is not None

    def learn_syntax(self, argv: list[str], syntax: Syntax, words: list[str] | None = None) -> None:
        """What a parser declares. `words` is the end of the line, if it was given only that."""
        self._knowledge.learn_parser(argv, words, syntax)

    def learn_flags(self, for_help: str, likely: Iterable[str]) -> None:
        """Before the first suggestion: how to ask for the help, and flags that it may leave out."""
        self._knowledge.help_flags, self._knowledge.likely_flags = (for_help,), tuple(likely)

    def learn_words(self, words: Iterable[str]) -> None:
        """Constants of the program."""
        self._knowledge.learn_words(filter(is_word, words))

    def survey(self, run: Callable[[Input], Outcome]) -> None:
        """Learn the commands and flags that the user has chosen among; UserError if one is none."""
        knowledge, guide = self._knowledge, self._knowledge.guide
        paths = [it[:end] for it in (*guide.only, *guide.skipped) for end in range(len(it))]
        for path in dict.fromkeys([(), *paths]) if guide.selects else ():
            argv, self._surveying = [*path, "--help"], Tracing(None)
            outcome = run(Input(argv))
            self._learn_parsers(argv, self._surveying)
            for node in (node for node in knowledge.nodes if node.path == path):
                for name in knowledge.learn_help(node, outcome.out + outcome.err):
                    guide.takes_command((*path, name))
        self._surveying = None
        parents = {it.path for it in knowledge.nodes if it.declared and not it.loose}
        complete = not guide.only and all(node.declared for node in knowledge.nodes)
        guide.check(knowledge.program, parents, complete and not guide.skipped)
        for path in guide.only:
            knowledge.learn_path(path)

    def passes_over(self, given: Input) -> bool:
        explorer = self._explorer
        if explorer.trial_for(given) is not None:
            return False
        return not explorer.allows(given) or explorer.is_costly_repeat(given)

    def learn(self, given: Input, outcome: Outcome, salt: int) -> None:
        trial = self._explorer.trial_for(given)
        if trial is not None and trial.tracing is not None:
            trial.tracing.note_comparisons(outcome.access.compared)
            self._learn(given.argv, trial.line.node, trial.tracing)
        result = Result(
            text=outcome.out + outcome.err + _message(outcome),
            hung=outcome.hung,
            blocks=outcome.coverage,
            fresh=outcome.fresh,
            status=outcome.status,
            ending=_ending(given, outcome),
            failed=outcome.broke,
            seconds=outcome.seconds,
            access=outcome.access,
        )
        self._explorer.observe(given, trial, result, salt)

    def _tracing_for(self, given: Input) -> Tracing | None:
        trial = self._explorer.trial_for(given)
        return self._surveying or (trial.tracing if trial else None)

    def _learn(self, argv: list[str], node: Node, tracing: Tracing) -> None:
        is_secret = self._knowledge.guide.is_secret
        tracing.words = {word: None for word in tracing.words if not is_secret(word)}
        parsed = self._learn_parsers(argv, tracing)
        for code in tracing.codes.values():
            place = (code.co_filename, code.co_firstlineno)
            if place not in self._seen_codes and code.co_name != "<module>":
                self._seen_codes.add(place)
                self._knowledge.learn_words(words_in(code))
            if not node.declared and not parsed:
                self._knowledge.learn_flags(node, words_in(code))

    def _learn_parsers(self, argv: list[str], tracing: Tracing) -> bool:
        found: list[tuple[list[str] | None, Syntax]] = []
        # A marked run is about its word, and meets the parsers that a plain one has met.
        known = tracing.marker is not None and self._knowledge.root.declared
        if tracing.sightings and not known:
            # Listing a lazy group's commands runs the program's code.
            self._as_program(lambda: found.extend(parsers.read(tracing.sightings)))
        for words, syntax in found:
            self.learn_syntax(argv, syntax, words)
        return bool(tracing.sightings if known else found)


def _message(outcome: Outcome) -> str:
    error = outcome.error
    if error is None:
        return ""
    text = next((it for it in error.args if type(it) is str), "")
    return f"{type(error).__name__}: {' '.join(text[:_LONGEST_MESSAGE].split())}"


def _ending(given: Input, outcome: Outcome) -> str:
    if outcome.status == 0 and outcome.error is None:
        return ""
    # What a checker prints on stdout is its findings, unless it is a single line.
    said = _message(outcome) or outcome.err or (outcome.out if outcome.out.count("\n") < 2 else "")
    last = said.rstrip("\n ╰─╯│^").rpartition("\n")[2][:300]
    own = {part for word in given.argv for part in (word, *re.split(r"\W+", word))}
    kept = [word for word in _VARYING.sub("", last).split() if word.strip(".,:;") not in own]
    return " ".join([str(int(outcome.status)), *kept[:12]])
