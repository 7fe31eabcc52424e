"""Shares an executable's time among five ways to make an input, by what each has found lately."""

import collections
import re
from collections.abc import Callable, Sequence

from argvfuzz.execute.executor import Outcome
from argvfuzz.generate.executable import options
from argvfuzz.generate.executable.comparisons import Solver
from argvfuzz.generate.executable.contents import LARGEST, EngineMutator, Havoc
from argvfuzz.generate.executable.fields import FieldSweep
from argvfuzz.generate.executable.lines import LineOperators
from argvfuzz.generate.executable.seeds import Seed, Seeds
from argvfuzz.generate.executable.sources import OVERHEAD, Source, Tries, Try
from argvfuzz.generate.explorer.generator import Exploration
from argvfuzz.generate.explorer.guide import Guide
from argvfuzz.generate.explorer.lines import STDIN
from argvfuzz.generate.generator import Generator
from argvfuzz.inputs.input import Input, text_of
from argvfuzz.mutation.argv.mutator import Mutator
from argvfuzz.mutation.argv.vocabulary import Vocabulary
from argvfuzz.mutation.mutators import VALUE_MUTATORS
from argvfuzz.observe.runtime_log import Tag, entries
from argvfuzz.rng import Rng

_BATCH = 8
_MOST_KEYWORDS = 2000
_MOST_READ = 4
_MOST_WAITING = 2000
_RUNS_BETWEEN_VOCABULARIES = 500
_UTF8 = {"LANG": "C.UTF-8"}  # To load a locale is slow, so few inputs have one.
_PASSED_OVER = Outcome(status=1)


class ExecutableGenerator(Generator):
    def __init__(
        self,
        exploration: Exploration,
        guide: Guide,
        strings: Sequence[str],
        tokens: list[str],
        engine: EngineMutator,
        settle: Callable[[int], None],
        rng: Rng,
    ) -> None:
        self._exploration, self._guide, self._engine = exploration, guide, engine
        self._strings = strings
        self._files = guide.samples.with_built_in()[0]
        self._rng = rng
        self._operators = LineOperators()
        self._operators.tokens = tokens
        self._havoc = Havoc(engine, tokens, self._rng)
        self._solver = Solver(settle, self._rng)
        self._lines, self._readers = Seeds(), Seeds()
        self._untraced: collections.deque[Seed] = collections.deque(maxlen=_MOST_WAITING)
        self._by_place: dict[str, list[bytes]] = {}
        self._tables: set[object] = set()
        self._keywords: set[bytes] = set()
        self._failures: set[object] = set()
        self._help = ""
        self._deepest = self._runs = 1
        self._newest: Seed | None = None
        self._explorer = Source(None, 1.0)
        self._words = Source(self._change_lines(), 1.5)
        self._contents = Source(self._change_contents(), 1.5)
        self._sweep = FieldSweep()
        self._fields = Source(self._sweep.tries(), 0.7)
        self._sources = [self._explorer, self._words, self._contents, self._fields]
        self._sources.append(Source(self._solve(), 1.0))
        self._survey: Source | None = Source(self._ask_for_help(), 1.0)
        self._running: Source | None = None
        self._now = 0.0

    def vocabulary(self) -> Vocabulary:
        return self._exploration.vocabulary()

    def wants_comparisons(self, given: Input) -> bool:
        own = self._own_try(given)
        return own.traced if own else self._exploration.wants_comparisons(given)

    def passes_over(self, given: Input) -> bool:
        if self._own_try(given) is None:
            return self._exploration.passes_over(given)
        return not all(
            self._guide.allows(it, bool(self._survey)) for it in (*given.before, given.argv)
        )

    def suggestion(self) -> Input | None:
        if self._running is not None:
            self._charge(self._running, _PASSED_OVER, 0)
        if self._survey is None and not self._lines:
            ready = [self._explorer]
        else:
            ready = (
                [self._survey] if self._survey else sorted(self._sources, key=lambda it: it.spent)
            )
        for source in ready:
            if source.tries is not None and source.next is None:
                source.next = next(source.tries, None)
            if source.tries is None or source.next is not None:
                self._running, self._now = source, max(self._now, source.spent)
                return source.next.given if source.next else self._exploration.suggestion()
            source.spent = self._now + 0.01  # It has not saved its time up.
        return self.suggestion()

    def learn(self, given: Input, outcome: Outcome, salt: int) -> None:
        own = self._own_try(given)
        self._runs += 1
        self._newest = None
        gain = 0.0
        if outcome.broke and not outcome.hung and outcome.breakage not in self._failures:
            self._failures.add(outcome.breakage)
            gain = 3
        if outcome.log and self._survey is None:
            self._learn_log(given.argv, outcome.log)
        if outcome.novel and outcome.coverage:
            self._keep(given, outcome)
            gain = 1 if outcome.fresh else 0.15
        if own is None or (outcome.fresh and self._survey is None):
            self._exploration.learn(given, outcome, salt)
        if self._running is not None and (own or self._running is self._explorer):
            self._charge(self._running, outcome, gain)

    def _own_try(self, given: Input) -> Try | None:
        pending = self._running.next if self._running else None
        return pending if pending and pending.given.argv == given.argv else None

    def _charge(self, source: Source, outcome: Outcome, gain: float) -> None:
        source.charge(outcome.seconds + OVERHEAD, gain, self._sources)
        self._running = None
        if source.tries is not None:
            try:
                source.next = source.tries.send(outcome)
            except StopIteration:
                source.next = self._survey = None

    def _keep(self, given: Input, outcome: Outcome) -> None:
        access = outcome.access
        known = {name: given.files.get(name, self._files.get(name)) for name in access.read}
        contents = {name: data for name, data in known.items() if data is not None}
        contents = dict(
            sorted(contents.items(), key=lambda it: it[0] not in given.files)[:_MOST_READ]
        )
        if access.stdin:
            contents[STDIN] = given.stdin or b""
        if not given.before and not access.listed:  # What it has not read would only be copied on.
            files = {name: data for name, data in given.files.items() if name in known}
            given = given.replace(files=files, stdin=given.stdin if access.stdin else None)
        self._newest = seed = Seed(given, contents)
        depth = outcome.coverage.bit_count()
        self._deepest = max(self._deepest, depth)
        weight = (3 if outcome.fresh else 1) * (0.15 + depth / self._deepest)
        weight /= 1 + len(given.argv) / 20
        same_line = self._running in (self._contents, self._fields)
        by_contents = same_line or bool(given.files or given.stdin)
        self._lines.add(seed, weight * (0.3 if same_line else 1))
        if not outcome.status:
            self._sweep.add(seed, outcome.fresh.bit_count())
        if contents:
            is_sample = any(name in self._guide.samples.files for name in contents)
            self._readers.add(seed, weight * (1 if by_contents else 0.5) * (2 if is_sample else 1))
            for place, data in contents.items():
                self._by_place.setdefault(place, []).append(data)
        if not outcome.status and (outcome.fresh or len(given.argv) < 6):
            self._operators.note(given.argv, access.read)
        (self._untraced.append if outcome.fresh else self._untraced.appendleft)(seed)

    def _learn_log(self, argv: list[str], log: bytes) -> None:
        found = list(entries(log))
        for table in options.tables_in(found):
            if table not in self._tables:
                # The first table is the program's, and a later one belongs to the line's command.
                path = [it for it in argv[:1] if self._tables and re.fullmatch(r"[a-z][a-z-]+", it)]
                self._tables.add(table)
                syntax = options.syntax_of(table, "" if path else self._help)
                self._exploration.learn_syntax(argv, syntax, argv[len(path) :])
        for entry in found:
            word = entry.second
            if entry.tag == Tag.KEYWORD and word not in self._keywords and b"\0" not in word:
                self._keywords.add(word)
                if len(self._keywords) < _MOST_KEYWORDS:
                    self._operators.keywords.append(text_of(word))

    def _ask_for_help(self) -> Tries:
        answers: dict[str, Outcome] = {}
        for way in options.WAYS_TO_ASK:
            answers[way] = yield Try(Input([way]), traced=True)
        texts = {way: outcome.out + outcome.err for way, outcome in answers.items()}
        best = max(texts, key=lambda way: options.richness(texts[way]))
        self._help = texts[best]
        for outcome in answers.values():
            self._learn_log([], outcome.log)
        tokens = self._operators.tokens
        self._exploration.learn_flags(best, options.flags_in(self._strings, tokens))
        self._exploration.learn_words(tokens)

    def _change_lines(self) -> Tries:
        rng, mutator, due = self._rng, None, 0
        byte_mutators = [*VALUE_MUTATORS, *[self._change_word] * len(VALUE_MUTATORS)]
        while True:
            if mutator is None or self._runs > due:
                due = self._runs + min(self._runs // 4, _RUNS_BETWEEN_VOCABULARIES)
                if mutator is None or mutator.vocabulary is not self.vocabulary():
                    mutator = Mutator(self.vocabulary(), rng, byte_mutators, self._operators.all())
            (seed, weight), seconds = self._lines.take(), 0.0
            for _ in range(_BATCH):
                words = seed.given.argv
                if rng.chance(0.1):
                    words = mutator.crossover(words, rng.choice(self._lines.all).given.argv)
                else:
                    words = mutator.change(words)
                env = {**seed.given.env, **_UTF8} if rng.chance(0.03) else seed.given.env
                outcome = yield Try(seed.given.replace(argv=words or [""], env=env))
                seconds += 0 if outcome.fresh else outcome.seconds + OVERHEAD
                if outcome.hung:
                    break
            self._lines.put_back(seed, weight, seconds)

    def _change_word(self, word: bytes, rng: Rng) -> bytes:
        return self._engine(word, len(word) + 8)

    def _change_contents(self) -> Tries:
        rng = self._rng
        while True:
            while not self._readers:
                yield None
            (seed, weight), seconds = self._readers.take(), 0.0
            place = rng.choice(list(seed.contents))
            for _ in range(_BATCH):
                donor = rng.choice(self._by_place[place])
                # Contents that have done something new under other options come as they are.
                data = (
                    donor[:LARGEST] if rng.chance(0.08) else self._havoc.mutant(seed, place, donor)
                )
                offset = self._havoc.last_offset
                outcome = yield Try(seed.holding(place, data))
                seconds += 0 if outcome.fresh else outcome.seconds + OVERHEAD
                if self._newest:
                    self._newest.offset = offset
                if outcome.fresh:
                    self._havoc.paid(place, offset)
                if outcome.hung:
                    break
            self._readers.put_back(seed, weight, seconds)

    def _solve(self) -> Tries:
        while True:
            while not self._untraced:
                yield None
            seeds = [self._untraced.pop()]
            for seed in seeds:
                outcome = yield Try(seed.given, traced=True)
                for given, makes_way in self._solver.attempts(seed, entries(outcome.log)):
                    if makes_way and seed is seeds[0]:
                        seeds.append(Seed(given, {}))
                    else:
                        yield Try(given)
