"""Changes at random the lines that matter to a policy, most of all those near its boundary."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial

from argvfuzz.execute.executor import Observed
from argvfuzz.model.line import ModelLine
from argvfuzz.model.model import Model
from argvfuzz.model.respelling import respelling
from argvfuzz.model.scope import ActionLayout
from argvfuzz.mutation.argv.mutator import ArgvMutator
from argvfuzz.rng import Rng
from argvfuzz.search.corpus import Seed
from argvfuzz.search.search import Search
from argvfuzz.search.stage import Job, Stage
from argvfuzz.search.stages.verdicts.boundary import Boundary, Key
from argvfuzz.search.stages.verdicts.disguises import clusters, decoys
from argvfuzz.search.strata import Strata
from argvfuzz.syntax.grammar.vocabulary import schema_vocabulary
from argvfuzz.syntax.policy.grammars import ProgramLine
from argvfuzz.syntax.policy.wrapping import family, read, remember, replaced, words_of, wrappings

_KEPT_OF_A_VARIETY = 8
_NEAR_WEIGHT = 3
_GRAFTS_SHARE = 0.15
_INNER_SHARE = 0.6  # Of the changes to a wrapper's line, those that go further in.
_MOST_TRIES = 8
_MOST_CLUSTERS = 60
_INVALID_RATE = 0.15  # Only a modeled line tells anything about a policy.


class Mutants(Stage):
    name = "mutants"
    needs = Observed.VERDICTS

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        self._boundary, self._rng = search.part(Boundary), search.rng
        self.share = 0.5 if self._boundary.slow else 4
        self._mutator = cache(partial(_mutator, self._rng, self._boundary.mentions.words))
        strata = partial(Strata[ProgramLine], self._rng, _KEPT_OF_A_VARIETY)
        self._near, self._far, self._allowed, self._novel = strata(), strata(), strata(), strata()
        self._harmless: Callable[[Model], Strata[ProgramLine]] = cache(lambda model: strata())

    def start(self) -> None:
        boundary = self._boundary
        boundary.on_verdict.append(self._on_verdict)
        boundary.on_denied.append(partial(self._on_verdict, allowed=False))
        boundary.on_near.append(partial(self._on_verdict, allowed=False))
        if boundary.grammars.head and not boundary.slow:  # As part of the start-up.
            self._mutator(boundary.grammars.model(*boundary.grammars.head))

    def on_seed(self, seed: Seed) -> None:
        found = self._boundary.line(seed.given)
        if found and self._boundary.is_usable(found) and (kind := self._boundary.kind(found)):
            self._keep(self._novel, found, kind)

    def _on_verdict(self, found: ProgramLine, allowed: bool) -> None:
        boundary = self._boundary
        if not boundary.is_usable(found):
            return
        if kind := boundary.kind(found):
            denied = self._near if boundary.is_near(found) else self._far
            self._keep(self._allowed if allowed else denied, found, kind)
        elif allowed:
            self._harmless(found.model).add(found, found.line.reading.action, _variety(found.line))

    def _keep(self, strata: Strata[ProgramLine], found: ProgramLine, kind: Key) -> None:
        strata.add(found, kind, _variety(found.line))
        if self.search.is_first(self):
            self.add(self._mutate())

    def _mutate(self) -> Job:
        boundary, rng = self._boundary, self._rng
        parents = [self._near] * _NEAR_WEIGHT + [self._far, self._allowed, self._novel]
        while True:
            model, line = rng.choice([it for it in parents if it]).draw()
            for _ in range(_MOST_TRIES):
                grafts = self._harmless(model) and rng.chance(_GRAFTS_SHARE)
                argv = self._graft(model, line) if grafts else self._changed(model, line)
                # A quick policy answers in less time than it takes to read the line.
                if not boundary.slow or boundary.kind(ProgramLine(model, read(model, argv))):
                    break
            yield boundary.input([model.schema.program, *argv])

    def _graft(self, model: Model, line: ModelLine) -> list[str]:
        """The line's own words on a harmless, allowed line: an allow-list looks no further."""
        drawn = [self._harmless(model).draw().line for _ in range(_MOST_TRIES)]
        stock = next((it for it in drawn if it.layout is line.layout), drawn[0])
        leading = line.argv[: line.command_words[0]] if line.command_words else []
        return leading + stock.argv + line.argv[self._rng.between(line.tail, len(line.argv)) :]

    def _changed(self, model: Model, line: ModelLine) -> list[str]:
        if line.commands and self._rng.chance(_INNER_SHARE):
            command = self._rng.choice(line.commands)
            inner = model.inner(command.program)
            assert inner is not None
            if self._rng.chance(_INNER_SHARE):
                words = [command.program, *self._changed(inner, command.line)]
                return replaced(line.argv, command, words)
            wrapper = self._rng.choice([it for it in family(model) if wrappings(it)])
            words = self._rng.choice(wrappings(wrapper)).around(words_of(command))
            if wrapper is model and self._rng.chance(0.5):
                return words
            return replaced(line.argv, command, [wrapper.schema.program, *words])
        return self._mutator(model).change(line.argv)


def _variety(line: ModelLine) -> str:
    """A line with just one option shows that a verdict may turn on that option."""
    return next(iter(line.standing)) if len(line.standing) == 1 else ""


def _mutator(rng: Rng, dictionary: list[str], model: Model) -> ArgvMutator:
    """`dictionary` holds the words that the policy's source mentions."""
    vocabulary = schema_vocabulary(model.schema)
    vocabulary = replace(vocabulary, constants=tuple(dictionary), invalid_rate=_INVALID_RATE)
    decoys_of = cache(lambda layout: list(decoys(layout.tail.options, set(dictionary))))
    operators: list[Callable[[Model, ArgvMutator, list[str]], None]] = [_respell] * 4
    operators += [_cluster, partial(_add_decoy, decoys_of), _add_dictionary_word]
    return ArgvMutator(vocabulary, rng, operators=[partial(it, model) for it in operators])


def _respell(model: Model, mutator: ArgvMutator, words: list[str]) -> None:
    found = respelling(model, read(model, words), mutator.rng.below(1 << 20))
    if found is not None:
        words[:] = remember(model, found[1]).argv


def _cluster(model: Model, mutator: ArgvMutator, words: list[str]) -> None:
    if found := _clusters(read(model, words)):
        words[:] = mutator.rng.choice(found)


@lru_cache(1000)  # The same parents are drawn again and again.
def _clusters(line: ModelLine) -> list[list[str]]:
    return list(itertools.islice(clusters(line), _MOST_CLUSTERS)) if line.layout else []


def _add_decoy(
    decoys_of: Callable[[ActionLayout], list[list[str]]],
    model: Model,
    mutator: ArgvMutator,
    words: list[str],
) -> None:
    layout = read(model, words).layout
    if layout and decoys_of(layout):
        at = mutator.gap(words)
        words[at:at] = mutator.rng.choice(decoys_of(layout))


def _add_dictionary_word(model: Model, mutator: ArgvMutator, words: list[str]) -> None:
    if mutator.vocabulary.constants:
        words.insert(mutator.gap(words), mutator.rng.choice(mutator.vocabulary.constants))
