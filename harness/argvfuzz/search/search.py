"""Runs the stages' jobs in turn, keeps the corpus, and counts what each stage cost and found."""

import math
import os
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from time import monotonic  # A target may replace the one in `time`.
from typing import TypeVar, cast

from argvfuzz.execute.executor import Executor, Observed, Outcome
from argvfuzz.inputs.codec import encode_input
from argvfuzz.inputs.input import LONGEST_INPUT, Input
from argvfuzz.mutation.argv.vocabulary import Vocabulary
from argvfuzz.observe.changes import Changes
from argvfuzz.observe.instruments import Instruments
from argvfuzz.observe.trace import NO_TRACE
from argvfuzz.rng import Rng
from argvfuzz.search.corpus import Corpus, Seed
from argvfuzz.search.cost import Stopwatch, Ticks
from argvfuzz.search.progress import complaint_of, merit, message_of
from argvfuzz.search.scheduler import Queue, Scheduler, Turn
from argvfuzz.search.slowness import SlowCommands
from argvfuzz.search.stage import PAUSE, SKIPPED, Job, Pause, Request, Stage, Traced, stages_for
from argvfuzz.syntax.learning import Learner
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.syntax import MANY_COMMANDS, Syntax
from argvfuzz.syntax.tree import Slot

T = TypeVar("T")

WITHOUT = "ARGVFUZZ_WITHOUT"  # Names the stages to leave out, to measure what each is worth.

_URGENCY = 4  # A stage's urgent jobs have this many times its share.
_RECALL_COST = 0.1
_MOST_ATTEMPTS = 200  # For one suggestion, so that libFuzzer gets to look at its clock.
_PATIENT_ATTEMPTS = 150  # After so many, there is no quicker work than a slow command's.
_YIELDS, _MOST_YIELDS = 4, 20  # For each other worker, and in all.
_MOST_REMEMBERED = 4000
_KEPT_OUTPUT = 600
_MOST_WAITING = 2000
_BASES_A_TURN = 4  # To look through so many takes a small part of the quickest input's time.
_OPENING_TICKS = 100  # Seeds wait for every command's base, unless finding those takes longer.
# These count the inputs that no stage has asked for. The engine's mutator runs when none has work.
_UNASKED = _CORPUS, _PLAN, _MUTATOR = "corpus", "plan", "mutator"


@dataclass(eq=False)
class _Work:
    """A job, and what it waits for."""

    stage: type[Stage]
    steps: Job
    request: Request = PAUSE
    urgent_turns: float = math.inf  # After so many, an urgent job goes on as an ordinary one.
    yielded: int = 0  # The turns that this request has given up, as another worker has run it.


@dataclass
class _Asked:
    turn: Turn[_Work]
    given: Input
    line: Line | None
    key: int


class Search:
    def __init__(
        self,
        syntax: Syntax,
        executor: Executor,
        instruments: Instruments,
        *,
        tick: float = 0.01,
        timed: bool = False,
        avoids: Callable[[Input], bool] = lambda given: False,
        parts: Iterable[object] = (),
        watch: Callable[[Input, Outcome], None] = lambda given, outcome: None,
    ) -> None:
        """`parts` is what only some kinds of target have, for the stages that need it.

        `watch` is told of every run, whoever asked for it.

        An input's cost is counted in ticks of so many seconds, unless the search is `timed`.
        """
        self.syntax, self.executor, self.instruments = syntax, executor, instruments
        self.observed = executor.observed
        if instruments.comparison is not None:
            self.observed |= Observed.OTHER_PROGRAM
        self.seconds = self.aimed_seconds = 0.0  # Of all inputs, and of those that are `aimed`.
        self.corpus = Corpus(syntax)
        self.rng = Rng(instruments.seed)
        self._tick, self._avoids, self._watch = tick, avoids, watch
        self._parts: dict[type, object] = {Learner: Learner(syntax)}
        self._parts |= {type(part): part for part in parts}
        self._scheduler: Scheduler[_Work] = Scheduler()
        self._slow = SlowCommands()
        self._asked: _Asked | None = None
        # Of the latest inputs, by the hash of their bytes.
        self._outcomes: OrderedDict[int, Outcome] = OrderedDict()
        self._done: set[object] = set()
        self._growth = -1
        self._quiet_turns = 0  # Until the stages next hear of the syntax.
        self._waiting: list[Seed] = []  # For the openings to end.
        left_out = os.environ.get(WITHOUT, "").split(",")
        kinds = stages_for(self.observed) if instruments.searching else []
        self._stages = [kind(self) for kind in kinds if kind.name not in left_out]
        self._queues = {
            (type(stage), urgent): Queue[_Work](stage.share * (_URGENCY if urgent else 1))
            for stage in self._stages
            for urgent in (False, True)
        }
        opening = (self._queues[type(it), True] for it in self._stages if it.opens)
        self._opening = next(opening, Queue[_Work](1))
        self._opening_ticks = 0.0
        self._ticks_of = Ticks(tick)
        self._cost_of = Stopwatch() if timed else self._ticks_of
        self._counts = instruments.stage_counts([*(it.name for it in self._stages), *_UNASKED])
        self._unasked, self._counted_at = _CORPUS, 0.0
        for stage in self._stages:
            stage.start()

    # What stages call.

    def add(
        self,
        stage: type[Stage],
        job: Job,
        price: float = 1,
        *,
        urgent: bool = False,
        urgent_turns: float = math.inf,
    ) -> None:
        """The higher its price, the later and the rarer a job's turns within its stage."""
        if queue := self._queues.get((stage, urgent)):
            self._scheduler.add(queue, _Work(stage, job, urgent_turns=urgent_turns), price)

    def set_share(self, stage: type[Stage], share: float) -> None:
        self._queues[stage, False].share = share

    def add_part(self, part: object) -> None:
        self._parts[type(part)] = part

    def part(self, kind: type[T]) -> T:
        return cast("T", self._parts[kind])

    def is_first(self, *key: object) -> bool:
        """Whether this is the first time that anyone asks about this key."""
        first = key not in self._done
        self._done.add(key)
        return first

    def new_slots(self, stage: Stage) -> Iterator[Slot]:
        """The slots with a base that the stage has not been given since they got that base."""
        for node in self.corpus.bases:
            state = stage, node, self.corpus.improved[node]
            if self.is_first(*state, len(node.options), *node.operands):
                slots = (it for it in node.slots if "--help" not in it.flags)
                yield from (slot for slot in slots if self.is_first(*state, slot))

    def keep(self, line: Line, outcome: Outcome) -> None:
        """Put a line into the corpus, whether or not it did anything new."""
        self._waiting.append(Seed(line.input(), line, _lean(outcome)))

    def forget(self, given: Input) -> None:
        """The next request for this input is not answered from memory."""
        self._outcomes.pop(key := _key(given), None)
        self.instruments.others.forget(key)

    def set_base(self, line: Line, outcome: Outcome) -> None:
        outcome = _lean(outcome, fresh=outcome.coverage)
        self.corpus.set_base(line, outcome)
        self._growth = -1
        self.keep(line, outcome)

    # What the pipeline calls.

    def vocabulary(self) -> Vocabulary:
        return self.syntax.vocabulary()

    def suggestion(self) -> Input | None:
        """The next input, or nothing if no stage has one."""
        self._unasked = _PLAN if self.instruments.has_plan else _CORPUS
        for attempt in range(1, _MOST_ATTEMPTS):
            self._answer(SKIPPED, 1)  # A request that is still open has been passed over.
            self._announce()
            alone = self._opening.waiting and not self.corpus.bases
            if (turn := self._scheduler.take(self._opening if alone else None)) is None:
                break
            if (asked := self._ask(turn, patient=attempt < _PATIENT_ATTEMPTS)) is None:
                continue
            self._asked, given = asked, asked.given
            known = self._outcomes.get(asked.key)
            if known is not None and (known.hung or not isinstance(turn.job.request, Traced)):
                # Many in a row show jobs that have run out of new lines.
                self._answer(known, min(1, _RECALL_COST * attempt))
            elif known is None and attempt < _PATIENT_ATTEMPTS and self._leaves_to_others(asked):
                self._asked = None
                self._scheduler.charge(turn, 1, False, again=True)
            elif asked.key and self._allows(given, learning=turn.queue is self._opening):
                return given
            else:
                self._answer(SKIPPED, _RECALL_COST)
        self._unasked = _MUTATOR
        return None

    def traced(self, given: Input) -> Traced | None:
        """The request for this input, if that is for a closely watched run."""
        request = self._asked.turn.job.request if self._asked else None
        return request if isinstance(request, Traced) and self._is_asked(given) else None

    def passes_over(self, given: Input) -> bool:
        """Whether an input that no stage has asked for is barred, or is a useless repeat."""
        if self._is_asked(given):
            return False
        known = self._outcomes.get(_key(given))
        is_settled = known and (known.hung or not known.failed)
        # A policy's verdict depends on the line alone.
        if known and is_settled and (known.seconds > self._tick or known.allowed is not None):
            return True
        return not self._allows(given, learning=False)

    def learn(self, given: Input, outcome: Outcome, failed: bool, findings: int) -> None:
        """`failed` is the oracles' verdict, and `findings` counts the failures that are new."""
        asked = self._asked if self._is_asked(given) else None
        line, key = (asked.line, asked.key) if asked else (None, _key(given))
        if outcome.status or failed or outcome.broke:
            outcome = outcome.but(
                err=outcome.err + message_of(outcome.error),
                complaint=complaint_of(given, outcome),
                failed=failed or outcome.broke,
            )
        if line is not None and self.corpus.places.unwatched:
            outcome = self.corpus.places.with_unwatched(line, outcome)
        if outcome.traced:
            node = (line or self.syntax.line_of(given)).node
            self.part(Learner).learn(given.argv, node, outcome.trace)
        self._remember(key, outcome)
        self._watch(given, outcome)
        self.seconds += outcome.seconds
        self.aimed_seconds += outcome.seconds * outcome.aimed
        now = monotonic()
        seconds = now - self._counted_at if self._counted_at else outcome.seconds
        self._counted_at = now
        cost, ticks = self._cost_of(outcome, seconds), self._ticks_of(outcome, seconds)
        if line is not None and not outcome.traced:
            is_plain = not (outcome.status or line.ends_run)
            self._slow.note(line.node, ticks, worked=is_plain)
        self._consider(given, line, outcome)
        if asked is not None:
            self._opening_ticks += ticks * (asked.turn.queue is self._opening)
            self._answer(outcome, cost, found=bool(outcome.fresh or outcome.lead or findings))
        stage = asked.turn.job.stage.name if asked else self._unasked
        self._counts.add(stage, seconds, outcome.fresh.bit_count(), findings)

    def _ask(self, turn: Turn[_Work], *, patient: bool) -> _Asked | None:
        """Nothing, if the job has ended or has to wait."""
        job = turn.job
        while isinstance(job.request, Pause):
            try:
                job.request = next(job.steps)
            except StopIteration:
                return None
        subject = job.request.subject if isinstance(job.request, Traced) else job.request
        if not isinstance(subject, Line):
            return _Asked(turn, subject, None, _key(subject))
        is_opening = turn.queue is self._opening
        if patient and not is_opening and (wait := self._slow.wait_for(subject.node)):
            self._scheduler.postpone(turn, wait)
            return None
        given = subject.input()
        return _Asked(turn, given, subject, _key(given))

    def _leaves_to_others(self, asked: _Asked) -> bool:
        """Workers have the same orderly jobs, so each slows those on which another is ahead.

        It doesn't drop them, since their outcomes teach it what its later jobs build on.
        """
        others, work = self.instruments.others, asked.turn.job
        if asked.turn.queue is self._opening or not others.have_run(asked.key):
            others.note(asked.key)
            work.yielded = 0
            return False
        work.yielded = (work.yielded + 1) % (1 + min(_MOST_YIELDS, _YIELDS * others.count))
        return bool(work.yielded)

    def _answer(self, outcome: Outcome, cost: float, found: bool = False) -> None:
        """Give the outcome to the job that asked for it, which acts on it at once."""
        if self._asked is None:
            return
        turn, self._asked, again = self._asked.turn, None, True
        try:
            turn.job.request = turn.job.steps.send(outcome)
        except StopIteration:
            again = False
        turn.job.urgent_turns -= 1
        if again and turn.job.urgent_turns == 0:
            again = False
            self._scheduler.add(self._queues[turn.job.stage, False], turn.job, turn.price)
        # The stage chose to trace, but can't know which line is slow.
        self._scheduler.charge(turn, cost, found, again=again, unforeseen=not outcome.traced)

    def _is_asked(self, given: Input) -> bool:
        asked = self._asked
        if asked is None:
            return False
        same_script = given.script is not None and given.script == asked.given.script
        if given is not asked.given and (same_script or asked.key == _key(given)):
            asked.given = given  # The engine's copy, which is asked about several times.
        return given is asked.given

    def _allows(self, given: Input, learning: bool) -> bool:
        guide = self.syntax.guide
        if not all(guide.allows(argv, learning) for argv in (*given.before, given.argv)):
            return False
        has_secret = guide.secrets and guide.secrets.are_in(encode_input(given))
        return not has_secret and not self._avoids(given)

    def _remember(self, key: int, outcome: Outcome) -> None:
        if len(self._outcomes) > _MOST_REMEMBERED:
            self._outcomes.popitem(last=False)
        if outcome.access.written:
            outcome = outcome.but(access=replace(outcome.access, written={}), changes=Changes())
        is_bare_verdict = outcome.allowed is not None and not outcome.fresh  # A copy costs time.
        self._outcomes[key] = (
            outcome if is_bare_verdict else _lean(outcome, fresh=0, novel=False, lead=False)
        )

    def _consider(self, given: Input, line: Line | None, outcome: Outcome) -> None:
        """Random changes to words and bytes bring new messages without end, so they need more."""
        corpus = self.corpus
        complains = line is not None and corpus.is_new_complaint(outcome.complaint)
        asks = line is not None and corpus.is_new_access(line.node, outcome.access)
        is_promising = bool(outcome.fresh) or complains or asks or outcome.lead
        if (is_promising or outcome.novel) and len(self._waiting) < _MOST_WAITING:
            nearest = line or Line(self.syntax.root)
            seed = Seed(given, nearest, _lean(outcome), line is not None, is_promising, complains)
            seed.is_stored = self._asked is None and self._unasked == _CORPUS
            self._waiting.append(seed)

    def _announce(self) -> None:
        """Tell the stages what is new."""
        self._quiet_turns -= 1
        if self._growth != self.syntax.growth and self._quiet_turns <= 0:
            self._growth = self.syntax.growth
            # Each stage looks through all the bases.
            count = len(self.corpus.bases)
            self._quiet_turns = count // _BASES_A_TURN if count > MANY_COMMANDS else 0
            for stage in self._stages:
                stage.on_syntax()
        if not self._waiting or (self._opening.waiting and self._opening_ticks < _OPENING_TICKS):
            return
        waiting, self._waiting = self._waiting, []
        for seed in sorted(waiting, key=self._rank):
            if not seed.is_exact:  # It may have run before its command was known.
                seed.line = self.syntax.line_of(seed.given)
            self.corpus.add(seed)
            for stage in self._stages:
                stage.on_seed(seed)

    def _rank(self, seed: Seed) -> tuple[bool, float]:
        """Bases first, then the deep and quick: what they ask for is first tried with them."""
        is_base = self.corpus.bases.get(seed.line.node, (None,))[0] is seed.line
        return not is_base, -merit(seed.outcome) / (1 + seed.outcome.seconds // self._tick)


def _key(given: Input) -> int:
    """0 for an input that libFuzzer can't hold."""
    try:
        data = encode_input(given)
    except UnicodeEncodeError:  # A word holds a surrogate that is no byte.
        return 0
    return (hash(data) or 1) if len(data) <= LONGEST_INPUT else 0


def _lean(outcome: Outcome, **changes: object) -> Outcome:
    """Without what takes much memory."""
    out, err = outcome.out[-_KEPT_OUTPUT:], outcome.err[-_KEPT_OUTPUT:]
    return outcome.but(out=out, err=err, error=None, later_errors=(), trace=NO_TRACE, **changes)
