"""Answers a program's questions one by one, each with what gets it on to the next."""

import re

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.inputs.input import STDIN, bytes_of
from argvfuzz.search.bases import offer_base
from argvfuzz.search.corpus import Seed
from argvfuzz.search.progress import merit
from argvfuzz.search.stage import Job, Stage
from argvfuzz.syntax.guessing import guess, mentions, unique
from argvfuzz.syntax.line import Line

# What is left on the screen when a program meets the end of stdin.
_QUESTION = re.compile(r"(?m)^.*?(?:[?:>\])] +|\? *)(?=$|Abort|\S*Error)")
_COLOUR = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
_PLAIN_ANSWERS = ("y", "", "1", "a", "yes", "n")
_MOST_QUESTIONS = 16
_MOST_OFFERED = 4
_MOST_DIALOGUES = 40
_CONTEXT = 400  # A menu stands before its question.


class Answers(Stage):
    name = "answers"
    needs = Observed.ACCESS
    share = 2

    def start(self) -> None:
        self._dialogues = 0

    def on_seed(self, seed: Seed) -> None:
        line, outcome = seed.line, seed.outcome
        if outcome.access.stdin and seed.given.stdin is None and self._dialogues < _MOST_DIALOGUES:
            asked = _questions(outcome)[-1:]
            if asked and self.search.is_first("answers", line.node, *asked):
                self._dialogues += 1
                self.add(self._converse(line, outcome), self._dialogues, urgent=True)

    def _converse(self, line: Line, outcome: Outcome) -> Job:
        answers = b""
        for _ in range(_MOST_QUESTIONS):
            tried = {}
            for answer in _candidates(outcome):
                text = answers + bytes_of(answer) + b"\n"
                tried[text] = yield line.holding(STDIN, text)
            before = outcome
            answers, outcome = max(tried.items(), key=lambda it: _progress(before, it[1]))
            if not _progress(before, outcome)[0]:
                break
        if not outcome.failed:
            self.search.corpus.places.open_stdin(line, answers)
            self.search.keep(line.holding(STDIN, answers), outcome)
            yield from offer_base(self.search, line.holding(STDIN, answers), outcome)


def _questions(outcome: Outcome) -> list[str]:
    """Nothing echoes an answer, so the questions of one dialogue mostly share a line."""
    texts = (_COLOUR.sub("", it[-_CONTEXT:]) for it in (outcome.err, outcome.out))
    found = (it for text in texts for it in _QUESTION.findall(text)[-1:])
    return [
        it.strip() for line in found for it in re.split(r"(?<=[:>] )|(?<=\? )(?![\[(])", line) if it
    ]


def _candidates(outcome: Outcome) -> tuple[str, ...]:
    question = "".join(_questions(outcome)[-1:])
    offered = [
        *mentions(question),
        *re.findall(r"""(?i)\b(?:type|enter) ["']?([\w-]+)""", question),
    ]
    suiting = guess("", question).usual[:2]
    return unique(offered[:_MOST_OFFERED], _PLAIN_ANSWERS, suiting)


def _progress(before: Outcome, after: Outcome) -> tuple[bool, float]:
    """A question that is asked again was not answered well, and one that is new leads further."""
    earlier, asked = _questions(before), _questions(after)
    is_new = bool(asked) and not any(it in asked[-1] for it in earlier)
    return is_new, merit(after)
