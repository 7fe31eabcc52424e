"""Makes the files that a tool says are missing, and gives other contents to those on its line.

A file that neither names is left alone: no reading can tell what a tool's own settings hold.
"""

import re

from argvfuzz.execute.executor import Observed
from argvfuzz.execute.tools.fixture import CONTENTS
from argvfuzz.inputs.input import bytes_of
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Stage, each
from argvfuzz.search.stages.effects.bases import Bases, promise
from argvfuzz.syntax.guessing import unique

_MISSING = re.compile(
    r"no such file|not found|not exist|missing|can(?:no|')t (?:open|read|find)", re.I
)
_NAME = r"\w[\w.-]{0,60}"
_NAMED = re.compile(rf"""['"`‘]({_NAME})['"’]|: ({_NAME}): (?i:no such|not found)""")
_ON_THE_LINE_PRICE = 5


class NamedFiles(Stage):
    name = "named-files"
    needs = Observed.EFFECTS

    def on_seed(self, seed: Seed) -> None:
        given, folder = seed.given, self.search.part(Bases).values.fixture.folder
        if given.files or not promise(seed.outcome):
            return
        complaints = filter(_MISSING.search, seed.outcome.err.splitlines())
        missing = [a or b for line in complaints for a, b in _NAMED.findall(line)]
        named = [it for it in given.argv if re.fullmatch(_NAME, it) and (folder / it).is_file()]
        for name in unique(missing, named):
            key = seed.line.node, seed.line.slot_of(name), name
            if self.search.is_first("named file", *key, name in missing):
                inputs = [given.holding(name, bytes_of(f"{text}\n")) for text in CONTENTS]
                self.add(each(inputs), 1 if name in missing else _ON_THE_LINE_PRICE)
