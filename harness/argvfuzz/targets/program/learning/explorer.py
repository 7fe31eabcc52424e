"""Decides which line runs next: a task's, a neighbour of a good line, or the mutator's."""

import itertools
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from argvfuzz.rng import Rng
from argvfuzz.targets.program.learning.knowledge import Knowledge, Slot
from argvfuzz.targets.program.learning.lines import Line, filled
from argvfuzz.targets.program.learning.tasks import Tasks
from argvfuzz.targets.program.learning.trials import Result, Task, Trial
from argvfuzz.targets.program.learning.values import ANY_EDGES

_MOST_REMEMBERED = 100_000
_MOST_ENDINGS = 2000
_MOST_PIECES = 8
_ATTEMPTS = 200


@dataclass
class _Running:
    task: Task
    last: Result | None = None


class Explorer:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._tasks = Tasks(knowledge, Rng(0))
        self._met: set[object] = set()
        self._results: dict[tuple[str, ...], Result] = {}
        self._endings: set[str] = set()
        self._good: dict[object, list[Line]] = {}  # Lines that did something new, by their shape.
        self._shapes: list[list[Line]] = []
        self._asked: tuple[list[str], Trial, _Running | None] | None = None
        self._seeded = False
        # Tasks in one queue take turns, so that every slot gets its likeliest values early.
        self._openings: deque[_Running] = deque()
        self._sweeps: deque[_Running] = deque()
        self._probes: deque[_Running] = deque()
        self._leads: deque[_Running] = deque()
        self._follows: deque[_Running] = deque()
        sweep, opening, lead = self._sweeps, self._openings, self._leads
        self._turns = itertools.cycle(
            [
                *(opening, sweep, lead, opening, sweep, self._probes, opening, sweep),
                *(lead, opening, sweep, self._follows, None, opening, sweep, lead, None),
            ]
        )

    def suggestion(self, run_now: Callable[[list[str]], object]) -> list[str] | None:
        """The next line, or nothing if it is the mutator's turn."""
        if self._asked is not None:  # The engine has passed over the last one.
            self._answer(Result())
        for _ in range(_ATTEMPTS):
            self._start_tasks()
            queue = next(self._turns) if self._tasks.bases else self._openings
            if queue is not None and not queue:
                continue
            if queue is None and (self._tasks.rng.chance(0.4) or not self._shapes):
                return None
            trial, running = self._neighbour() if queue is None else self._advance(queue)
            if trial is None:
                continue
            words = trial.words()
            self._asked = (words, trial, running)
            if not self._is_unstudied(trial) and tuple(words) in self._results:
                self._answer(self._results[tuple(words)])
            elif words:
                return words
            else:
                run_now(words)  # libFuzzer takes no empty line from a mutator.
        return None

    def _is_unstudied(self, trial: Trial) -> bool:
        key = tuple(trial.words())
        unstudied = trial.study is not None and key not in self._met
        if unstudied:
            self._met.add(key)
        return unstudied

    def trial_for(self, argv: list[str]) -> Trial | None:
        return self._asked[1] if self._asked and self._asked[0] == argv else None

    def observe(self, argv: list[str], result: Result, salt: int) -> None:
        trial = self.trial_for(argv)
        if trial is not None:
            self._answer(result)
        elif argv and not self._seeded:
            # The mutator's lines depend on the run's seed, which no target is told.
            self._tasks.rng, self._seeded = Rng(salt), True
        if len(self._results) > _MOST_REMEMBERED:
            self._results.clear()
        self._results[tuple(argv)] = replace(result, text="", fresh=0)
        unheard = result.ending not in self._endings and len(self._endings) < _MOST_ENDINGS
        if unheard:
            self._endings.add(result.ending)
        if result.fresh or unheard:
            exact = trial is not None and not trial.extra
            line = trial.line if trial and exact else Line.read(self._knowledge.root, argv)
            self._keep(line, result)

    def _keep(self, line: Line, result: Result) -> None:
        ended = any(piece.slot.ends_run for piece in line.pieces)
        if len(line.pieces) > _MOST_PIECES or result.failed or ended:
            return
        if line.shape not in self._good:
            self._good[line.shape] = []
            self._shapes.append(self._good[line.shape])
        kin = self._good[line.shape]
        kin.append(line)
        # The hundredth lexer or format is less of a lead than a new mix of options.
        follow = _Running(self._tasks.follow(line, result))
        (self._follows.appendleft if len(kin) <= 3 else self._follows.append)(follow)

    def _answer(self, result: Result) -> None:
        if self._asked is not None and self._asked[2] is not None:
            self._asked[2].last = result
        self._asked = None

    def _advance(self, queue: deque[_Running]) -> tuple[Trial | None, _Running]:
        running = queue.popleft()
        try:
            trial = running.task.send(running.last)  # type: ignore[arg-type]
        except StopIteration:
            return None, running
        (queue.appendleft if queue is self._openings else queue.append)(running)
        return trial, running

    def _start_tasks(self) -> None:
        knowledge, tasks = self._knowledge, self._tasks
        self._leads.extend(map(_Running, tasks.spawned))
        self._leads.extend(_Running(tasks.example(words)) for words in knowledge.examples)
        tasks.spawned.clear()
        knowledge.examples.clear()
        size = (knowledge.growth, len(tasks.bases))
        if size in self._met:
            return
        self._met.add(size)
        for node in knowledge.nodes:
            if node not in self._met:
                self._met.add(node)
                self._openings.append(_Running(tasks.open(node)))
            for slot in node.slots if node in tasks.bases else ():
                if slot not in self._met:
                    self._met.add(slot)
                    self._sweeps.append(_Running(tasks.sweep(slot)))
                    if slot.open:
                        self._probes.append(_Running(tasks.probe(slot)))

    def _neighbour(self) -> tuple[Trial, None]:
        """A good line, or a plain one, after a change or two that the parser will mostly accept."""
        rng = self._tasks.rng
        line = rng.choice(rng.choice(self._shapes))
        slots = line.node.choices
        for _ in range(rng.between(1, 2) if slots else 0):
            present = rng.choice(line.pieces).slot if line.pieces else rng.choice(slots)
            slot = present if rng.chance(0.3) else rng.choice(slots)
            if rng.chance(0.15) and not present.required:
                line = line.without(present)
            if rng.chance(0.1):
                line = line.plus(filled(slot, self._value(slot)))
            else:
                line = line.setting(slot, self._value(slot))
        return Trial(line), None

    def _value(self, slot: Slot) -> str | None:
        rng, words = self._tasks.rng, self._knowledge.words
        if not slot.valued:
            return None
        usual = rng.choice(slot.usual)
        if rng.chance(0.6) or not slot.open:
            return usual
        if rng.chance(0.6):
            return rng.choice(slot.edge)
        other = rng.choice(words if words and rng.chance(0.5) else ANY_EDGES)
        head, mark, _ = usual.rpartition("=" if "=" in usual else ":")
        return rng.choice((other, head + mark + other, usual + rng.choice(",:=.") + other))
