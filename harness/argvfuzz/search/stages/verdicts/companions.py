"""Finds harmless lines that a policy allows, to stand beside a denied one in a shell string."""

import itertools
import shlex
from collections.abc import Iterator, Sequence

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.shell.recipes import Recipe
from argvfuzz.mutation.shell.recovery import SIMPLE_COMMAND
from argvfuzz.mutation.shell.spellings import plain_script
from argvfuzz.search.search import Search
from argvfuzz.search.stage import Job, Stage, Steps
from argvfuzz.search.stages.verdicts.boundary import Boundary
from argvfuzz.search.stages.verdicts.strings import ShellStrings
from argvfuzz.syntax.policy.everyday import EVERYDAY
from argvfuzz.syntax.policy.mentions import Mentions

_MOST_CANDIDATES = 1500
_MOST_SLOW_OPENING = 2 * len(EVERYDAY)  # Then a slow policy's other stages get their turns.
_MOST_COMPANIONS = 300
_LONGEST_PHRASE = 5


class Companions(Stage):
    name = "companions"
    needs = Observed.VERDICTS | Observed.SHELL
    opens = True

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        self._boundary, self._strings = search.part(Boundary), search.part(ShellStrings)
        self.share = 1 if self._boundary.slow else 4

    def start(self) -> None:
        self._boundary.on_permitted.append(lambda found: self._allowed(found.words))
        self.add(self._find_first(_candidates(self._boundary.mentions)), urgent=True)

    def _find_first(self, candidates: Iterator[str]) -> Job:
        most = _MOST_SLOW_OPENING if self._boundary.slow else None
        for line in itertools.islice(candidates, most):
            yield from self._try(line)
            if self._strings.companions:
                break
        self.add(self._find_more(candidates))

    def _find_more(self, candidates: Iterator[str]) -> Job:
        for line in candidates:
            yield from self._try(line)

    def _try(self, line: str) -> Steps[None]:
        words = tuple(shlex.split(line))
        if (yield self._strings.input(Recipe(words, line))).allowed:
            self._allowed(words)

    def _allowed(self, words: Sequence[str]) -> None:
        line, companions = plain_script(words), self._strings.companions
        wanted = len(companions) < _MOST_COMPANIONS and line not in companions
        if wanted and SIMPLE_COMMAND.fullmatch(line) and self._is_harmless(words):
            companions.append(line)
            for listener in self._strings.on_companion:
                listener(Recipe(tuple(words), line))

    def _is_harmless(self, words: Sequence[str]) -> bool:
        found = self._boundary.grammars.read(words)
        return not found or found.line.reading.effects.isdisjoint(self._boundary.forbidden)


def _candidates(mentions: Mentions) -> Iterator[str]:
    """Lines that a policy may allow: everyday ones, in turn with those that it mentions."""
    phrases = [it for it in mentions.phrases if it[0][:1].islower() or it[0].startswith("./")]
    short = [" ".join(it) for it in phrases if len(it) <= _LONGEST_PHRASE]
    short.sort(key=lambda line: " " not in line)
    own = [line + more for line in short for more in ("", " a")]
    lines = [it for pair in itertools.zip_longest(EVERYDAY, own) for it in pair if it]
    plain = filter(SIMPLE_COMMAND.fullmatch, dict.fromkeys([*EVERYDAY[:3], *lines]))
    return itertools.islice(plain, _MOST_CANDIDATES)
