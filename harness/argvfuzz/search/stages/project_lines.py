"""Runs the command lines of the project's docs and tests, with the files that they name."""

import itertools
import os
from collections import Counter, defaultdict

from argvfuzz.checkout.material import COMPUTED, Example, carried, is_inside, load
from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.inputs.input import STDIN, Input
from argvfuzz.mutation.contents.samples import sample_like, suffix_of
from argvfuzz.search.bases import base_of, is_blocked, offer_base
from argvfuzz.search.progress import is_accepted, merit
from argvfuzz.search.stage import SKIPPED, Job, Stage, Steps
from argvfuzz.syntax.line import Line, filled
from argvfuzz.syntax.tree import Slot, Subcommand

_MOST_SECOND_TRIES = 30  # For each command, whenever its base gets other files.
_PRESSING = 40  # Lines. Later ones wait their turn beside the other stages.
_MOST_LEARNT = 8  # Values of one slot.


class ProjectLines(Stage):
    name = "project-lines"
    needs = Observed.COVERAGE
    share = 5

    def start(self) -> None:
        self._material = load(self.search.instruments.material_file)
        self._refused: dict[Subcommand, list[Input]] = defaultdict(list)
        self._learnt: Counter[object] = Counter()

    def on_syntax(self) -> None:
        search = self.search
        if search.corpus.bases and self._material.examples and search.is_first(self):
            self._queue_all()
        for node, (base, _) in search.corpus.bases.items():
            if not base.setup.plain and self._refused[node] and search.is_first(self, base.setup):
                self.add(self._try_again(node))

    def _queue_all(self) -> None:
        """Lines that differ in their flags come first, since a test suite repeats itself."""
        alike = defaultdict(list)
        for example in self._material.examples:
            alike[example.is_guess, self.search.syntax.read(example.given.argv).shape].append(
                example
            )
        ordered = list(filter(None, itertools.chain(*itertools.zip_longest(*alike.values()))))
        self.add(self._try_all(ordered[:_PRESSING]), urgent=True)
        self.add(self._try_all(ordered[_PRESSING:]))

    def _try_all(self, examples: list[Example]) -> Job:
        for example in examples:
            argv = self._placed(example.given.argv) if example.is_guess else example.given.argv
            if argv is not None:
                given = example.given.replace(argv=argv)
                yield from self._try(self._whole(example._replace(given=given)))

    def _try_again(self, node: Subcommand) -> Job:
        """What has opened the command up may be all that its lines lacked."""
        refused, self._refused[node] = self._refused[node], []
        for given in refused[:_MOST_SECOND_TRIES]:
            yield from self._try(given)

    def _placed(self, argv: list[str]) -> list[str] | None:
        """Guessed words count if some command has all their flags. A test may call it directly."""
        syntax = self.search.syntax
        flags = [word for word in argv if word.startswith("-") and word.strip("-")]
        node = syntax.read(argv).node
        names_file = any(os.path.splitext(word)[1] for word in argv)
        if not (flags or node.parent or names_file or not argv):
            return None
        for each in [node] if node.parent or not flags else syntax.nodes:
            if all(_option_of(each, flag) for flag in flags):
                return argv if each is node else [*each.path, *argv]
        return None

    def _whole(self, example: Example) -> Input:
        given, material = example.given, self._material
        words = [word.rpartition("=")[2] for argv in (*given.before, given.argv) for word in argv]
        commands = self.search.syntax.read(given.argv).node.path
        files = material.files_for((it for it in words if it not in commands), example.folder)
        given = given.replace(files=carried({**given.files, **files, **given.files}))
        if example.stdin is None:
            return given
        data = material.file(example.stdin, example.folder)
        return given.holding(STDIN, self._stand_in(example.stdin) if data is None else data)

    def _stand_in(self, name: str) -> bytes:
        """For a file that the docs only speak of."""
        suffix = suffix_of(name)
        alike = (it.data for it in self._material.documents if suffix and it.suffix == suffix)
        return sample_like(name) or next(alike, self.search.syntax.files.get("sample.txt", b""))

    def _try(self, given: Input) -> Job:
        search = self.search
        line, outcome = yield from self._run(given)
        base, plain = base_of(search, line.node)
        if outcome.status and outcome is not SKIPPED:
            lacking = (it for it in outcome.access.sought if is_inside(it))
            named = {it: self._stand_in(it) for it in lacking if line.slot_of(it)}
            setup = base.setup.replace(
                argv=given.argv,
                files=carried({**given.files, **named, **base.setup.files, **given.files}),
                stdin=base.setup.stdin if given.stdin is None else given.stdin,
                env={**base.setup.env, **given.env},
                before=given.before or base.setup.before,
            )
            if setup != given:
                second = yield from self._run(setup)
                line, outcome = max((line, outcome), second, key=lambda it: merit(it[1]))
        if is_accepted(outcome, plain) and not (outcome.status and outcome.depth <= plain.depth):
            yield from self._build_on(line, outcome)
        elif outcome is not SKIPPED:
            self._refused[line.node].append(given)

    def _run(self, given: Input) -> Steps[tuple[Line, Outcome]]:
        """As it was written, unless the nearest line has all of it, and so can be built on."""
        line = self.search.syntax.line_of(given)
        if not _has_all(line, given.argv):
            return line, (yield given)
        pieces = (filled(it.slot) if it.values == (COMPUTED,) else it for it in line.pieces)
        line = Line(line.node, tuple(pieces), line.setup)
        return line, (yield line)

    def _build_on(self, line: Line, outcome: Outcome) -> Job:
        search = self.search
        if line.ends_run:
            return
        for slot, values in ((it.slot, it.values) for it in line.pieces if it.slot.open):
            if self._learnt[slot] < _MOST_LEARNT and not slot.takes_files:
                words = [it for it in values if it not in (*line.setup.files, *slot.usual)]
                self._learnt[slot] += len(words)
                search.syntax.learn_values(slot, words)
        base, plain = base_of(search, line.node)
        if is_blocked(plain):
            # Its files and operands may be what the command lacked, and otherwise its options are.
            bare = line
            for slot in line.shape[1] - base.shape[1]:
                bare = bare.without(slot)
            for each in bare, line:
                if search.corpus.improves(each, outcome := (yield each)) and not outcome.status:
                    search.set_base(each, outcome)
                    return
        elif not line.setup.before:
            yield from offer_base(search, line, (yield line))


def _option_of(node: Subcommand, word: str) -> Slot | None:
    return node.option(word.partition("=")[0]) or node.option(word[:2])


def _has_all(line: Line, argv: list[str]) -> bool:
    """Whether it differs from the words only in the spelling of flags."""
    text = "\0".join(line.words())
    used = line.shape[1]
    return all(it in text or (it[0] == "-" and _option_of(line.node, it) in used) for it in argv)
