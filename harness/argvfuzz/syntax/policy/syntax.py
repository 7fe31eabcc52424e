"""What the search knows of a policy's lines. Its stages read them with the grammars."""

import functools
from dataclasses import replace

from argvfuzz.mutation.argv.vocabulary import Vocabulary
from argvfuzz.syntax.grammar.vocabulary import vocabulary
from argvfuzz.syntax.guide import Guide
from argvfuzz.syntax.policy.grammars import Grammars
from argvfuzz.syntax.syntax import Syntax


class PolicySyntax(Syntax):
    def __init__(self, grammars: Grammars, corpus: str | None) -> None:
        """With a `corpus`, its cases and the grammar's are the first inputs."""
        super().__init__("".join(grammars.head), Guide())
        self._grammars, self._corpus = grammars, corpus

    def vocabulary(self) -> Vocabulary:
        return self._words if self._grammars.head else super().vocabulary()

    @functools.cached_property
    def _words(self) -> Vocabulary:
        """They are worked out when asked for, since a replay needs none."""
        grammar = self._grammars.model(self.program).grammar
        if self._corpus is None:
            return replace(vocabulary(grammar, []), seeds=())
        return vocabulary(grammar, [self._corpus])
