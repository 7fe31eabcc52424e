"""Decides which line runs next: a task's, or the mutator's."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from argvfuzz.generate.explorer.knowledge import Knowledge
from argvfuzz.generate.explorer.lines import SlotLine
from argvfuzz.generate.explorer.scheduler import Scheduler
from argvfuzz.generate.explorer.tasks.agenda import Agenda
from argvfuzz.generate.explorer.tasks.following import Follower
from argvfuzz.generate.explorer.tasks.opening import open_command, try_example
from argvfuzz.generate.explorer.tasks.probing import probe
from argvfuzz.generate.explorer.tasks.sweeping import greet, sweep
from argvfuzz.generate.explorer.trials import Result, Trial
from argvfuzz.rng import Rng

_MOST_REMEMBERED = 30_000
_MOST_ENDINGS = 2000
_LONGEST_COMPLAINT = 300
_ATTEMPTS = 200
# Time counts only in whole steps, so that a quick program's run repeats with its seed.
_STEP_SECONDS = 0.01
_TRACING_COST = 5
_RECALL_COST = 0.1


class _Request(NamedTuple):
    words: list[str]
    trial: Trial
    scheduler: Scheduler


class Explorer:
    def __init__(self, knowledge: Knowledge, shuns: Callable[[list[str]], bool]) -> None:
        self._shuns = shuns
        self._knowledge = knowledge
        self._agenda = Agenda(knowledge)
        self._results: dict[tuple[str, ...], Result] = {}
        self._endings: set[str] = set()
        self._request: _Request | None = None
        self._now = 0.0
        self._mutant_cost = 1.0
        self._schedulers = [Scheduler(share) for share in (40, 30, 8, 6, 4, 3, 2)]
        self._openings, self._greetings, self._leads, self._sweeps = self._schedulers[:4]
        follows, self._probes, neighbours = self._schedulers[4:]
        self._mutator = Scheduler(1)
        self._follower = Follower(self._agenda, follows)
        neighbours.add(self._follower.wander())

    def suggestion(self) -> list[str] | None:
        """The next line, or nothing if it is the mutator's turn."""
        for _ in range(_ATTEMPTS):
            self._answer(Result(), 1)  # A request that is still open has been passed over.
            self._start_tasks()
            scheduler = self._next_scheduler()
            if scheduler is self._mutator:
                break
            trial = scheduler.next_trial()
            if trial is None:
                continue
            words = trial.words()
            self._request = _Request(words, trial, scheduler)
            if not self._needs_watching(trial) and tuple(words) in self._results:
                self._answer(self._results[tuple(words)], _RECALL_COST)
            elif self._shuns(words):
                self._answer(Result(failed=True), _RECALL_COST)
            else:
                return words
        self._mutator.charge(Result(), self._mutant_cost)
        return None

    def trial_for(self, argv: list[str]) -> Trial | None:
        return self._request.trial if self._request and self._request.words == argv else None

    def is_costly_repeat(self, argv: list[str]) -> bool:
        known = self._results.get(tuple(argv))
        return known is not None and not known.failed and known.seconds > _STEP_SECONDS

    def observe(self, argv: list[str], result: Result, salt: int) -> None:
        trial = self.trial_for(argv)
        cost = max(_TRACING_COST if trial and trial.tracing else 1, result.seconds // _STEP_SECONDS)
        if trial is not None:
            self._answer(result, cost)
        elif argv:
            self._mutant_cost += (cost - self._mutant_cost) / 8
            if self._agenda.is_first("mutant"):
                # The mutator's lines depend on the run's seed, which no target is told.
                self._agenda.rng = Rng(salt)
        if len(self._results) > _MOST_REMEMBERED:
            self._results.clear()
        self._results[tuple(argv)] = replace(result, text="", fresh=0)
        unheard = result.ending not in self._endings and len(self._endings) < _MOST_ENDINGS
        if unheard:
            self._endings.add(result.ending)
        if (result.fresh or unheard) and not result.failed:
            exact = trial is not None and not trial.extra
            line = trial.line if trial and exact else SlotLine.read(self._knowledge.root, argv)
            complaint = result.text[-_LONGEST_COMPLAINT:] if unheard and result.status else ""
            self._follower.consider(line, replace(result, text=""), complaint)

    def _next_scheduler(self) -> Scheduler:
        if not self._agenda.bases:
            return self._openings
        ready = [*filter(None, self._schedulers), self._mutator]
        for scheduler in ready:  # One that had nothing to do has not saved its time up.
            scheduler.spent = max(scheduler.spent, self._now)
        scheduler = min(ready, key=lambda each: each.spent)
        self._now = scheduler.spent
        return scheduler

    def _needs_watching(self, trial: Trial) -> bool:
        """Whether the task wants more than a remembered result has: the output, or a trace."""
        key = (trial.line, trial.extra, trial.tracing is None)
        return bool(trial.tracing or trial.extra) and self._agenda.is_first(*key)

    def _answer(self, result: Result, cost: float) -> None:
        if self._request is not None:
            self._request.scheduler.charge(result, cost)
            self._request = None

    def _start_tasks(self) -> None:
        knowledge, agenda = self._knowledge, self._agenda
        while knowledge.examples:
            self._leads.add(try_example(knowledge.root, knowledge.examples.pop(0)))
        for tasks, scheduler in ((agenda.leads, self._leads), (agenda.probes, self._probes)):
            while tasks:
                scheduler.add(tasks.pop(0))
        if not agenda.is_first(knowledge.growth, len(agenda.bases)):
            return
        for node in filter(agenda.is_first, knowledge.nodes):
            self._openings.add(open_command(agenda, node))
        for slot in (slot for node in agenda.bases for slot in node.slots if agenda.is_first(slot)):
            self._greetings.add(greet(agenda, slot))
            self._sweeps.add(sweep(agenda, slot))
            if slot.open:
                first = [slot] == slot.node.operands[:1]  # It may name a command.
                (self._leads if first else self._probes).add(probe(agenda, slot))
