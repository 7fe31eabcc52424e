"""Decides which input runs next: a task's, or the mutator's."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from argvfuzz.generate.explorer.knowledge import Knowledge
from argvfuzz.generate.explorer.lines import SlotLine
from argvfuzz.generate.explorer.scheduler import Scheduler
from argvfuzz.generate.explorer.slots import Node
from argvfuzz.generate.explorer.tasks.agenda import Agenda
from argvfuzz.generate.explorer.tasks.following import Follower
from argvfuzz.generate.explorer.tasks.opening import open_command, try_example
from argvfuzz.generate.explorer.tasks.probing import probe
from argvfuzz.generate.explorer.tasks.surroundings import Surroundings
from argvfuzz.generate.explorer.tasks.sweeping import greet, sweep
from argvfuzz.generate.explorer.trials import Result, Trial
from argvfuzz.inputs.codec import encode_input
from argvfuzz.inputs.input import LONGEST_INPUT, Input
from argvfuzz.observe.access import Access
from argvfuzz.rng import Rng

_MOST_REMEMBERED = 4000
_MOST_ENDINGS = 2000
_MOST_REQUESTS = 20_000
_MOST_EARLY = 2000
_LONGEST_COMPLAINT = 300
_ATTEMPTS = 200
# Time counts only in whole steps, so that a quick program's run repeats with its seed.
_STEP_SECONDS = 0.01
_TRACING_COST = 3
_RECALL_COST = 0.1
_SLOW_SHARE = 0.15
_MOST_DEBT = 200
_SLOW = 5  # In multiples of a usual input's cost.
# Files and sequences wait for every command's base, unless the openings take more than this.
_OPENING_TIME = 25


class _Request(NamedTuple):
    given: Input
    key: int
    trial: Trial
    scheduler: Scheduler


class Explorer:
    def __init__(self, knowledge: Knowledge, avoids: Callable[[list[str]], bool]) -> None:
        self._avoids = avoids
        self._knowledge = knowledge
        self._agenda = agenda = Agenda(knowledge)
        self._schedulers = agenda.schedulers
        self._results: dict[int, Result] = {}
        self._endings: set[str] = set()
        self._asked: set[object] = set()  # What each command has asked for beyond its line.
        self._request: _Request | None = None
        self._now = 0.0
        self._growth = -1
        self._greeted = 0  # How many of the new bases have had their slots seen to.
        self._mutant_cost = self._usual_cost = 1.0
        self._slow_credit = 0.0  # What slow inputs may still cost.
        self._costs: dict[Node, float] = {}  # Of an input for each command, lately.
        self._mutator = Scheduler(1)
        self._follower = Follower(agenda)
        self._surroundings = Surroundings(agenda)
        # Inputs that ran before their commands were known, such as an earlier run's.
        self._early: list[tuple[Input, Result]] = []
        self._waiting: list[tuple[SlotLine, Result]] = []  # For the openings to end.
        agenda.neighbours.add(self._follower.wander())

    def suggestion(self) -> Input | None:
        """The next input, or nothing if it is the mutator's turn."""
        for attempt in range(1, _ATTEMPTS):
            self._answer(Result(), 1)  # A request that is still open has been passed over.
            self._start_tasks()
            scheduler = self._next_scheduler()
            if scheduler is self._mutator:
                break
            trial = scheduler.next_trial()
            if trial is None:
                continue
            # A slow command has as many tasks as any, and each would begin with a slow input.
            expected = self._costs.get(trial.line.node, 0)
            slow = expected > self._usual_cost * _SLOW and len(self._costs) > 1
            if slow and self._slow_credit < 0:
                self._slow_credit += 0.02  # The wait ends even if nothing else runs.
                scheduler.postpone(trial, expected)
                continue
            given = trial.input()
            data = _encoded(given)
            self._request = _Request(given, hash(data), trial, scheduler)
            known = self._results.get(hash(data))
            watched = self._needs_watching(trial, hash(data))
            if known is not None and (known.hung or not watched):
                # Many in a row show tasks that have run out of new lines.
                self._answer(known, min(1, _RECALL_COST * attempt))
            elif len(data) > LONGEST_INPUT or self._avoids(given.argv) or not self.allows(given):
                self._answer(Result(failed=True), _RECALL_COST)
            else:
                return given
        self._mutator.charge(Result(), self._mutant_cost)
        return None

    def trial_for(self, given: Input) -> Trial | None:
        request = self._request
        same = request is not None and request.key == hash(_encoded(given))
        return request.trial if request and same else None

    def allows(self, given: Input) -> bool:
        guide, request = self._knowledge.guide, self._request
        learning = request is not None and request.scheduler is self._agenda.openings
        learning = learning and request is not None and request.given is given
        if not all(guide.allows(argv, learning) for argv in (*given.before, given.argv)):
            return False
        return not (guide.secrets and guide.secrets.are_in(_encoded(given)))

    def is_costly_repeat(self, given: Input) -> bool:
        known = self._results.get(hash(_encoded(given)))
        return (
            known is not None and (known.hung or not known.failed) and known.seconds > _STEP_SECONDS
        )

    def observe(self, given: Input, trial: Trial | None, result: Result, salt: int) -> None:
        cost = max(_TRACING_COST if trial and trial.tracing else 1, result.seconds // _STEP_SECONDS)
        key = self._request.key if trial and self._request else hash(_encoded(given))
        if trial is not None:
            self._note_cost(trial, cost)
            self._answer(result, cost)
        elif given.argv:
            self._mutant_cost += (cost - self._mutant_cost) / 8
            if self._agenda.is_first("mutant"):
                # The mutator's lines depend on the run's seed, which no target is told.
                self._agenda.rng = Rng(salt)
        if len(self._results) > _MOST_REMEMBERED:
            del self._results[next(iter(self._results))]
        access = replace(result.access, written={}) if result.access.written else result.access
        self._results[key] = replace(result, text="", fresh=0, access=access)
        if trial is not None and not trial.extra:
            self._consider(trial.line, result)
        elif trial is not None or not self._is_opening():
            self._consider(self._read(given), result)
        elif result.fresh and len(self._early) < _MOST_EARLY:
            self._early.append((given, replace(result, text="")))

    def _note_cost(self, trial: Trial, cost: float) -> None:
        self._slow_credit += cost * (_SLOW_SHARE - (cost > self._usual_cost * _SLOW))
        self._slow_credit = max(self._slow_credit, -_MOST_DEBT)
        self._usual_cost += (min(cost, self._usual_cost * 2) - self._usual_cost) / 20
        known = self._costs.get(trial.line.node, 1)
        self._costs[trial.line.node] = known + (cost - known) / 4

    def _read(self, given: Input) -> SlotLine:
        return SlotLine.read(self._knowledge.root, given.argv).within(given)

    def _consider(self, line: SlotLine, result: Result) -> None:
        unheard = result.ending not in self._endings and len(self._endings) < _MOST_ENDINGS
        if unheard:
            self._endings.add(result.ending)
        if (result.fresh or unheard) and not result.failed:
            complaint = result.text[-_LONGEST_COMPLAINT:] if unheard and result.status else ""
            self._follower.consider(line, replace(result, text=""), complaint)
        settled = not self._agenda.new_bases and not self._is_opening()
        if settled and line.node in self._agenda.bases:
            if self._asks_anew(line, result.access) or result.fresh or unheard:
                self._surroundings.notice(line, replace(result, text=""))
        elif result.fresh or (result.access.written and not result.status):
            self._waiting += [(line, replace(result, text=""))][: _MOST_EARLY - len(self._waiting)]

    def _asks_anew(self, line: SlotLine, access: Access) -> bool:
        if len(self._asked) > _MOST_REQUESTS:
            return False
        known, node = len(self._asked), line.node
        groups = (access.read, access.sought, access.variables, access.written, [""] * access.stdin)
        self._asked.update((node, use, it) for use, group in enumerate(groups) for it in group)
        return len(self._asked) > known

    def _is_opening(self) -> bool:
        openings = self._agenda.openings
        unopened = not self._agenda.bases or self._growth != self._knowledge.growth
        return (unopened or bool(openings)) and openings.spent < _OPENING_TIME

    def _next_scheduler(self) -> Scheduler:
        if not self._agenda.bases and self._agenda.openings:
            return self._agenda.openings
        ready = [*filter(None, self._schedulers), self._mutator]
        for scheduler in ready:  # One that had nothing to do has not saved its time up.
            scheduler.spent = max(scheduler.spent, self._now)
        scheduler = min(ready, key=lambda each: each.spent)
        self._now = scheduler.spent
        return scheduler

    def _needs_watching(self, trial: Trial, key: int) -> bool:
        """Whether the task wants more than a remembered result has: the output, or a trace."""
        if trial.tracing is not None and trial.tracing.marker is not None:
            return True
        wants_more = bool(trial.tracing or trial.extra)
        return wants_more and self._agenda.is_first(key, trial.tracing is None)

    def _answer(self, result: Result, cost: float) -> None:
        if self._request is not None:
            self._request.scheduler.charge(result, cost)
            self._request = None

    def _start_tasks(self) -> None:
        knowledge, agenda = self._knowledge, self._agenda
        while knowledge.examples:
            agenda.leads.add(try_example(agenda, knowledge.examples.pop(0)))
        if self._growth != knowledge.growth or len(agenda.new_bases) > self._greeted:
            self._growth, self._greeted = knowledge.growth, len(agenda.new_bases)
            self._start_on_slots()
        if agenda.new_bases and not self._is_opening():
            self._start_on_bases()

    def _start_on_slots(self) -> None:
        agenda = self._agenda
        for node in filter(agenda.is_first, self._knowledge.nodes):
            agenda.openings.add(open_command(agenda, node))
        for node in agenda.bases:
            slots = (it for it in node.slots if "--help" not in it.flags)  # Openings have run it.
            for slot in (it for it in slots if agenda.is_first(it, agenda.improved[node])):
                agenda.ungreeted[node] += 1
                agenda.greetings.add(greet(agenda, slot), slot.price)
                if agenda.is_first(slot):
                    agenda.sweeps.add(sweep(agenda, slot), slot.price)
                if slot.open:
                    first = [slot] == node.operands[:1]  # It may name a command.
                    (agenda.leads if first else agenda.probes).add(probe(agenda, slot), slot.price)

    def _start_on_bases(self) -> None:
        """The deep and quick come first, since what they ask for is first tried with them."""
        agenda = self._agenda
        bases = [agenda.bases[node] for node in dict.fromkeys(agenda.new_bases)]
        agenda.new_bases.clear()
        self._greeted = 0
        for line, result in sorted(bases, key=lambda base: -_value(base[1])):
            self._asks_anew(line, result.access)
            self._surroundings.notice(line, replace(result, fresh=result.blocks))
        waiting, self._waiting = self._waiting, []
        for line, result in sorted(waiting, key=lambda each: -each[1].merit):
            if line.node in agenda.bases and line != agenda.bases[line.node][0]:
                self._surroundings.notice(line, result)
        early, self._early = self._early, []
        for given, result in early:
            self._consider(self._read(given), result)


def _value(result: Result) -> float:
    return result.merit / (1 + result.seconds // _STEP_SECONDS)


def _encoded(given: Input) -> bytes:
    try:
        return encode_input(given)
    except UnicodeEncodeError:  # A word holds a surrogate that is no byte.
        return bytes(LONGEST_INPUT + 1)
