"""Makes a base of an input of the working corpus, such as a recorded one, that opens a command."""

from collections import Counter, defaultdict

from argvfuzz.execute.executor import Observed
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Job, Stage
from argvfuzz.syntax.tree import Subcommand

_MOST_TRIES = 8  # For one command. The deepest seeds come first.
_NEARLY = 0.9
# To replace a base that works. Every slot is tried with a base, so a large one is dear.
_FAR_DEEPER, _LARGEST = 1.3, 4000


class Stored(Stage):
    name = "stored"
    needs = Observed.ACCESS
    share = 3

    def start(self) -> None:
        self._waiting: dict[Subcommand, list[Seed]] = defaultdict(list)  # For a first base.
        self._tries: Counter[Subcommand] = Counter()

    def on_seed(self, seed: Seed) -> None:
        if seed.is_stored and not seed.outcome.failed:
            self._waiting[seed.line.node].append(seed)
            self.on_syntax()

    def on_syntax(self) -> None:
        for node in [it for it in self._waiting if it in self.search.corpus.bases]:
            for seed in self._waiting.pop(node):
                if self._tries[node] < _MOST_TRIES and self._opens(seed):
                    self._tries[node] += 1
                    self.add(self._try(seed), self._tries[node], urgent=True)

    def _opens(self, seed: Seed) -> bool:
        corpus, given = self.search.corpus, seed.given
        plain = corpus.bases[seed.line.node][1]
        if seed.line.ends_run:
            return False
        size = sum(map(len, (*given.files.values(), given.stdin or b"")))
        is_worth_it = seed.outcome.depth > plain.depth * _FAR_DEEPER and size <= _LARGEST
        is_stuck = bool(plain.status or plain.failed)
        return (is_stuck or is_worth_it) and corpus.improves(seed.line, seed.outcome)

    def _try(self, seed: Seed) -> Job:
        """A base is plain, so it keeps only the options without which it would fail."""
        if not self._opens(seed):
            return
        line = seed.line
        outcome = yield line
        for slot in [it.slot for it in line.pieces if it.slot.flags and not it.slot.required]:
            plain = self.search.corpus.bases[line.node][1]
            bare = yield line.without(slot)
            is_open = bare.depth > min(plain.depth * _FAR_DEEPER, outcome.depth * _NEARLY)
            if is_open and not bare.failed and bare.status in (0, outcome.status):
                line, outcome = line.without(slot), bare
        if self.search.corpus.improves(line, outcome):
            self.search.set_base(line, outcome)
