"""Decides which line runs next: a task's, a neighbour of a good line, or the mutator's."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from argvfuzz.rng import Rng
from argvfuzz.targets.program.learning.knowledge import Knowledge, Slot
from argvfuzz.targets.program.learning.lines import Line, filled
from argvfuzz.targets.program.learning.rota import Rota
from argvfuzz.targets.program.learning.tasks import Tasks
from argvfuzz.targets.program.learning.trials import Result, Task, Trial
from argvfuzz.targets.program.learning.values import ANY_EDGES

_MOST_REMEMBERED = 30_000
_MOST_ENDINGS = 2000
_MOST_PIECES = 8
_ATTEMPTS = 200
# Time counts only in whole steps, so that a quick program's run repeats with its seed.
_STEP_SECONDS = 0.01
_STUDY_COST = 5


class _Request(NamedTuple):
    words: list[str]
    trial: Trial
    rota: Rota


class Explorer:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._tasks = Tasks(knowledge, Rng(0))
        self._met: set[object] = set()
        self._results: dict[tuple[str, ...], Result] = {}
        self._endings: set[str] = set()
        self._good: dict[object, list[Line]] = {}  # Lines that did something new, by their shape.
        self._shapes: list[list[Line]] = []
        self._request: _Request | None = None
        self._seeded = False
        self._openings, self._sweeps, self._probes = Rota(40), Rota(6), Rota(3)
        self._leads, self._follows, self._neighbours = Rota(8), Rota(4), Rota(2)
        self._greetings, self._mutator = Rota(30), Rota(1)
        self._neighbours.add(self._wander())
        self._now = 0.0
        self._usual_cost = 1.0

    def suggestion(self, run_now: Callable[[list[str]], object]) -> list[str] | None:
        """The next line, or nothing if it is the mutator's turn."""
        self._answer(Result(), 1)  # If one is still open, the engine has passed over it.
        for _ in range(_ATTEMPTS):
            self._start_tasks()
            rota = self._next_rota()
            if rota is self._mutator:
                break
            trial = rota.next_trial()
            if trial is None:
                continue
            words = trial.words()
            self._request = _Request(words, trial, rota)
            if not self._is_unstudied(trial) and tuple(words) in self._results:
                self._answer(self._results[tuple(words)], 0.1)
            elif words:
                return words
            else:
                run_now(words)  # libFuzzer takes no empty line from a mutator.
                self._answer(Result(), 1)
        self._mutator.charge(Result(), self._usual_cost)
        return None

    def trial_for(self, argv: list[str]) -> Trial | None:
        return self._request.trial if self._request and self._request.words == argv else None

    def is_costly_repeat(self, argv: list[str]) -> bool:
        known = self._results.get(tuple(argv))
        return known is not None and not known.failed and known.seconds > _STEP_SECONDS

    def observe(self, argv: list[str], result: Result, salt: int) -> None:
        trial = self.trial_for(argv)
        cost = max(_STUDY_COST if trial and trial.study else 1, result.seconds // _STEP_SECONDS)
        if trial is not None:
            self._answer(result, cost)
        elif argv:
            self._usual_cost += (cost - self._usual_cost) / 8
            if not self._seeded:
                # The mutator's lines depend on the run's seed, which no target is told.
                self._tasks.rng, self._seeded = Rng(salt), True
        if len(self._results) > _MOST_REMEMBERED:
            self._results.clear()
        self._results[tuple(argv)] = replace(result, text="", fresh=0)
        unheard = result.ending not in self._endings and len(self._endings) < _MOST_ENDINGS
        if unheard:
            self._endings.add(result.ending)
        if (result.fresh or unheard) and not result.failed:
            exact = trial is not None and not trial.extra
            line = trial.line if trial and exact else Line.read(self._knowledge.root, argv)
            hopeless = result.status and len(line.pieces) > _MOST_PIECES // 2
            if not hopeless and not any(piece.slot.ends_run for piece in line.pieces):
                self._leads.add(self._pursue(line, replace(result, text="")))
                for slot in _complained_of(line, result.text) if unheard and result.status else ():
                    self._leads.add(self._tasks.probe(slot, line))

    def _next_rota(self) -> Rota:
        if not self._tasks.bases:
            return self._openings
        rotas = [self._openings, self._greetings, self._sweeps, self._probes]
        rotas += [self._leads, self._follows]
        ready = [*filter(None, rotas), self._neighbours, self._mutator]
        for rota in ready:  # One that had nothing to do has not saved its time up.
            rota.spent = max(rota.spent, self._now)
        rota = min(ready, key=lambda each: each.spent)
        self._now = rota.spent
        return rota

    def _is_unstudied(self, trial: Trial) -> bool:
        key = (*trial.words(), trial.extra, trial.study is None)
        unstudied = bool(trial.study or trial.extra) and key not in self._met
        if unstudied:
            self._met.add(key)
        return unstudied

    def _answer(self, result: Result, cost: float) -> None:
        if self._request is not None:
            self._request.rota.charge(result, cost)
            self._request = None

    def _pursue(self, line: Line, result: Result) -> Task:
        """Cut a line that did something new down to its cause, keep it, and follow it up."""
        if result.status:
            yield from self._tasks.reveal(line)
        optional = [piece.slot for piece in line.pieces if not piece.slot.required]
        for slot in dict.fromkeys(optional) if len(line.shape[1]) > 1 else ():
            shorter = yield Trial(line.without(slot))
            same = shorter.ending == result.ending and not shorter.failed
            if same and (shorter.blocks & result.fresh or not result.fresh):
                line = line.without(slot)
        kin = self._good.setdefault(line.shape, [])
        if line not in kin and len(line.pieces) <= _MOST_PIECES:
            kin.append(line)
            if len(kin) == 1:
                self._shapes += [kin] * (1 if result.status else 3)
            # The hundredth lexer or format is less of a lead than a new mix of options.
            if result.fresh:
                self._follows.add(self._tasks.follow(line, result), price=len(kin))

    def _start_tasks(self) -> None:
        knowledge, tasks = self._knowledge, self._tasks
        for task in [*tasks.spawned, *map(tasks.example, knowledge.examples)]:
            self._leads.add(task)
        for task in tasks.probes:
            self._probes.add(task)
        tasks.spawned.clear()
        tasks.probes.clear()
        knowledge.examples.clear()
        extent = (knowledge.growth, len(tasks.bases))
        if extent in self._met:
            return
        self._met.add(extent)
        for node in knowledge.nodes:
            if node not in self._met:
                self._met.add(node)
                self._openings.add(tasks.open(node))
            for slot in node.slots if node in tasks.bases else ():
                if slot not in self._met:
                    self._met.add(slot)
                    self._greetings.add(tasks.greet(slot))
                    self._sweeps.add(tasks.sweep(slot))
                    if slot.open:
                        self._probes.add(tasks.probe(slot))

    def _wander(self) -> Task:
        while True:
            yield Trial(self._neighbour())

    def _neighbour(self) -> Line:
        """A good line, or a plain one, after a change or two that the parser will mostly accept."""
        rng = self._tasks.rng
        line = rng.choice(rng.choice(self._shapes or [[Line(self._knowledge.root)]]))
        slots = line.node.choices
        for _ in range(1 + rng.chance(0.3) if slots else 0):
            present = rng.choice(line.pieces).slot if line.pieces else rng.choice(slots)
            slot = present if rng.chance(0.3) else rng.choice(slots)
            if slot.fatal and rng.chance(0.9):
                continue
            if rng.chance(0.15) and not present.required:
                line = line.without(present)
            if rng.chance(0.1):
                line = line.plus(filled(slot, self._value(slot)))
            else:
                line = line.setting(slot, self._value(slot))
        return line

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


def _complained_of(line: Line, text: str) -> list[Slot]:
    """The slots whose values an error message quotes."""
    quoted = set(re.findall(r"""['"`]([^'"`\n]*)['"`]|: (\S+)$""", text[-300:], re.MULTILINE))
    words = {a or b for a, b in quoted} | {(a or b).rpartition(".")[2] for a, b in quoted}
    return [slot for slot, values in line.pieces if slot.open and words.intersection(values)]
