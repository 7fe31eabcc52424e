"""One target within a campaign: its workers, what they have reached, and their failures."""

import dataclasses
import datetime
import math
import threading

from argvfuzz.campaign.clock import Clock, Lanes
from argvfuzz.campaign.corpus import WorkingCorpus
from argvfuzz.campaign.events import Standing
from argvfuzz.campaign.settings import Settings
from argvfuzz.campaign.tally import Tally
from argvfuzz.campaign.triage import Triage
from argvfuzz.campaign.worker_pool import WorkerPool
from argvfuzz.campaign.zygotes import Zygotes
from argvfuzz.engine.builds import Build
from argvfuzz.engine.flags import Flags
from argvfuzz.engine.shared_stats import (
    FAILED,
    JOBS,
    LOADING_LEFT,
    NO_GOAL,
    REACHED,
    REFUSED,
    RUNS,
    STOP,
)
from argvfuzz.engine.staging import Staging
from argvfuzz.errors import UserError
from argvfuzz.inputs.codec import decode_input
from argvfuzz.inputs.quoting import argv_line, counted
from argvfuzz.observe.failure import TIMEOUT, Failure
from argvfuzz.store.corpora import cases_of
from argvfuzz.store.files import require_writable
from argvfuzz.store.state import LastRun, State, TimelinePoint, working_corpus
from argvfuzz.targets.spec import Spec
from argvfuzz.targets.taking import taken_for

_MOST_SAMPLES = 400
_MOST_FALSE_STARTS = 3
# Of a run's time, for running the stored corpus. A merge at the end runs it once more.
_LOADING_SHARE = 1 / 3
# For copying it to the workers: a share of the run's time, and the least in seconds.
_STAGING_SHARE = 1 / 10
_LEAST_STAGING = 0.1
_UNLIMITED = 1 << 62


class TargetRun:
    def __init__(
        self,
        spec: Spec,
        build: Build,
        settings: Settings,
        lanes: Lanes,
        clock: Clock,
        zygotes: Zygotes | None,
    ) -> None:
        self.spec = spec
        self._build = build
        self._settings = settings
        self._program, self._goals = spec.kind.program, _goal_names(spec)
        self._state = State(settings.project, spec.slug)
        self._label = settings.label(spec)
        self.crashes = settings.crashes(spec.slug)
        require_writable(self.crashes, "findings")
        self.triage = Triage(spec, build, settings, lanes, clock)
        seeds = cases_of(spec, settings.project) if spec.kind.foreign else []
        self._staging = Staging(spec, build, settings.plan, len(self._goals))
        taken = taken_for(spec)
        self.taken = "" if taken is None else str(taken)
        if taken is not None:
            taken.material.save(self._staging.material)
        for index, goal in enumerate(self._goals):
            if not goal:
                self._staging.stats.goals[index] = NO_GOAL
        self._pool = WorkerPool(self._staging, zygotes, settings.fork)
        self._corpus = WorkingCorpus(self._state, self._staging, self.flags(None))
        seconds = (settings.time_limit or math.inf) / len(settings.specs) * _STAGING_SHARE
        self._corpus.stage(
            working_corpus(settings.project, spec), seeds, max(seconds, _LEAST_STAGING)
        )
        self._staging.stats.header[JOBS] = settings.jobs
        self._aborted = False
        self._started = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
        self._tally = Tally(self._staging.stats)
        self._timeline = [TimelinePoint()]
        self._launches = 0
        self._false_starts = 0
        self._runs_at_launch = 0
        self._fatal = 0
        self._news: tuple[int, ...] = ()
        self._news_at = 0.0
        self.seconds = 0.0

    @property
    def runs(self) -> int:
        return self._staging.stats.total(RUNS)

    @property
    def working(self) -> bool:
        return len(self._pool) > 0

    @property
    def is_tested(self) -> bool:
        """Whether it has run long enough for a verdict."""
        return self._pool.has_loaded and self._untested() is None

    def allow_loading(self, turn: float | None) -> None:
        """Add the share of a turn of so many seconds to the time for the stored corpus."""
        header = self._staging.stats.header
        if turn is None:
            header[LOADING_LEFT] = _UNLIMITED
        else:
            header[LOADING_LEFT] += int(turn * _LOADING_SHARE * 1e6)

    def flags(self, seconds: float | None) -> Flags:
        return self._settings.libfuzzer_flags(self.spec, seconds, self._staging.artifact_prefix)

    def keep_working(self, seconds: float | None, runs: int | None) -> None:
        """Start the workers that are missing, for the time and the inputs that are left."""
        settings = self._settings
        self._staging.stats.header[STOP] = 0
        self._aborted = False
        while len(self._pool) < (1 if settings.fork else settings.jobs):
            flags = self.flags(seconds)
            if runs is not None and not settings.fork:
                flags["runs"] = str(-(-runs // settings.jobs))
            if not settings.fork:  # Its jobs would all get the one seed.
                flags["seed"] = str((settings.seed + 1_000_003 * self._launches) % 2**31 or 2**30)
            self._launches += 1
            self._runs_at_launch = self.runs
            self._pool.start([*self._corpus.arguments(), *flags.words()])

    def ask_to_stop(self) -> None:
        """Workers end once their current input has, so that a hang under way is still caught."""
        self._staging.stats.header[STOP] = 1

    def abort(self) -> None:
        """End the workers that don't stop when asked. What they are running may hang."""
        self._aborted = True
        self._pool.abort()

    def stop(self) -> None:
        self._pool.end()

    def poll(self) -> None:
        """Pass the workers' failures on to triage."""
        statuses = self._pool.poll()
        if self.runs and not self._pool.logging:  # A target that can't start leaves nothing.
            self._state.create()
            self._pool.start_log(self._state.log)
        for note in self._staging.notes():
            if "error" in note:
                raise UserError(note["error"])
            if "failure" in note:
                given = decode_input(bytes.fromhex(note["input"]))
                self.triage.offer(given, Failure.from_json(note["failure"]))
            elif "loaded" in note:
                self._corpus.loaded(note["input"])
            else:
                self._tally.add(note)
        for check, data in self._staging.fatal_inputs():
            self._fatal += 1
            self._false_starts = 0
            given, check = decode_input(data), TIMEOUT if self._aborted else check
            self.triage.offer(given, Failure(check, "", "it ended a worker", tuple(given.argv)))
        if any(statuses) and not self._staging.stats.header[STOP]:
            self._false_starts = self._false_starts + 1 if self.runs == self._runs_at_launch else 0
        if self._false_starts >= _MOST_FALSE_STARTS:
            raise self.start_error(f"its workers end with status {statuses[-1]}")
        self._take_sample()

    def start_error(self, cause: str) -> UserError:
        output = self._pool.tail.decode(errors="replace")
        return UserError(f"{self.spec.name} can't be fuzzed: {cause}.\n{output}".strip())

    def save(self) -> None:
        if not self._pool.logging:
            return
        self._corpus.save()
        timeline = [*self._timeline, self._sample()]
        refusals = [
            [str(it), argv_line(self._program, argv)] for it, argv in self._tally.refused_calls
        ]
        reached = list(self.unreached()), self._tally.options
        run = LastRun(self.spec, self._build.kind, self._started, timeline, *reached, refusals)
        self._state.save_run(dataclasses.replace(run, stages=self._tally.stages.figures()))

    def merge_corpus(self, most_seconds: float, cancel: threading.Event) -> None:
        self._staging.stats.header[STOP] = 0
        self.allow_loading(None)
        limit = min(most_seconds, 5 + self.seconds / 10)
        self._corpus.merge(self._pool, self.flags(None), limit, cancel)

    def close(self) -> None:
        self.triage.close()
        self._pool.end()
        self._staging.close()

    def unreached(self) -> tuple[str, ...]:
        marks = self._staging.stats.goals
        return tuple(goal for goal, mark in zip(self._goals, marks, strict=True) if not mark)

    def standing(self) -> Standing:
        stats, sample = self._staging.stats, self._sample()
        return Standing(
            spec=self.spec,
            label=self._label,
            program=self._program,
            build=self._build,
            log=self._state.log,
            runs=sample.runs,
            seconds=self.seconds,
            edges=sample.edges,
            goals_reached=sample.goals,
            goals=len(self._goals) - self._goals.count(""),
            quiet_seconds=self.seconds - self._news_at,
            refusals=stats.total(REFUSED),
            lines=self._tally.lines(),
            refused_calls=self._tally.refused_calls,
            remarks=(*self.spec.kind.summary(self._tally.remarks), *self._corpus_remarks()),
            stages=tuple(self._tally.stages.figures()),
            untested=self._untested(),
            always_fails=1 < sample.runs <= stats.total(FAILED) + self._fatal,
            findings=self.triage.ledger.findings,
            unrepeatable=self.triage.ledger.unrepeatable,
            suspected=self.triage.ledger.suspected,
            mended=self.triage.mended,
            shallowness=self._tally.shallowness() if self.spec.kind.runs_once else None,
        )

    def _corpus_remarks(self) -> list[str]:
        # Among many short turns that is the rule, and no news.
        if not self._corpus.unloaded or not self.runs or len(self._settings.specs) > 1:
            return []
        inputs = counted(self._corpus.unloaded, "input")
        return [f"There was no time for {inputs} of the working corpus. Later runs take turns."]

    def _untested(self) -> str | None:
        if any(it.counts for it in self.triage.ledger.findings):
            return None
        cause = self._tally.idleness() if self.runs else "the run stopped before its first input."
        has_ended = any(self._tally.lines().values()) or self.triage.ledger.findings
        if self.spec.kind.runs_once and not (cause or has_ended or self.triage.ledger.suspected):
            cause = "the run stopped before its first input had ended."
        # libFuzzer first reports edges once it has loaded the corpus.
        native = self.spec.kind.compiled and self._build.kind == "native"
        if native and self._pool.has_loaded and not self._pool.edges:
            cause = "its native build reports no edges. Try --build python, or another compiler."
        return cause and f"{self._label} was not tested: {cause}"

    def _sample(self) -> TimelinePoint:
        reached = bytes(self._staging.stats.goals).count(REACHED)
        return TimelinePoint(round(self.seconds, 2), self.runs, self._pool.edges, reached)

    def _take_sample(self) -> None:
        sample = self._sample()
        news = (sample.edges, sample.goals, self._pool.features, len(self.triage.ledger.findings))
        if news == self._news:
            return
        self._news, self._news_at = news, self.seconds
        self._timeline.append(sample)
        if len(self._timeline) > _MOST_SAMPLES:
            del self._timeline[1::2]


def _goal_names(spec: Spec) -> list[str]:
    """The name of a goal that no line can reach, or that doesn't matter, is empty."""
    from argvfuzz.syntax.grammar.goals import numbered_goals

    grammar = spec.kind.grammar()
    goals = numbered_goals(grammar, spec.kind.counts_goal) if grammar else []
    return [str(goal or "") for goal in goals]
