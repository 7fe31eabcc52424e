"""What a campaign tells its reporters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from argvfuzz.campaign.shallowness import Shallowness
from argvfuzz.campaign.tally import RefusedCall
from argvfuzz.engine.builds import Build
from argvfuzz.inputs.quoting import counted
from argvfuzz.observe.stage_counts import StageFigures
from argvfuzz.store.accepted import Acceptance
from argvfuzz.store.findings import Finding
from argvfuzz.targets.spec import Spec


@dataclass(frozen=True)
class Standing:
    """Where one target stands."""

    spec: Spec
    label: str  # Tells it from the run's other targets.
    program: str
    build: Build
    log: Path
    runs: int
    seconds: float
    edges: int
    goals_reached: int
    goals: int
    quiet_seconds: float  # Of fuzzing, since coverage grew or a finding was made.
    lines: Mapping[str, int]  # How many were accepted, rejected and so on.
    refusals: int  # Inputs to which the sandbox refused anything.
    refused_calls: tuple[RefusedCall, ...]
    remarks: tuple[str, ...]
    stages: tuple[StageFigures, ...]
    untested: str | None  # Why the run proves nothing, if it doesn't.
    always_fails: bool
    findings: tuple[Finding, ...]
    unrepeatable: tuple[Finding, ...]  # Kept, but not counted as findings.
    suspected: tuple[Finding, ...]  # They may hang, and the run ended too soon to tell.
    mended: tuple[Acceptance, ...]  # Accepted findings that no longer fail.
    shallowness: Shallowness | None = None  # Of a program.

    @property
    def reach(self) -> str:
        return counted(self.edges, "edge" if self.spec.kind.has_edges else "behaviour")

    @property
    def unsettled(self) -> str | None:
        if not self.suspected:
            return None
        inputs = counted(len(self.suspected), "input")
        return f"{self.label} may hang on {inputs}. The next run settles that first."


@dataclass(frozen=True)
class Notice:
    text: str


@dataclass(frozen=True)
class Rechecked:
    """A finding of an earlier run, tried again."""

    finding: Finding
    fails: bool


@dataclass(frozen=True)
class Started:
    """Sent once for each target."""

    standing: Standing
    flags: tuple[str, ...]
    crashes: Path
    alike: int  # The number of the campaign's targets that are of its kind.
    taken: str = ""  # From the project, in words.


@dataclass(frozen=True)
class Progress:
    standings: tuple[Standing, ...]
    current: Standing
    seconds_left: float | None


@dataclass(frozen=True)
class Found:
    finding: Finding


@dataclass(frozen=True)
class Finished:
    standings: tuple[Standing, ...]
    unreached: tuple[tuple[str, ...], ...]  # For each standing, its goals that no input reached.
    seed: int
    interrupted: bool
    unsaved: str | None = None  # Why a report of the run could not be written.

    @property
    def findings(self) -> list[Finding]:
        return [finding for standing in self.standings for finding in standing.findings]

    @property
    def error(self) -> str | None:
        """Why the run could not do its job. Findings are a result, however early it stops."""
        causes = [self.unsaved]
        found = any(finding.counts for finding in self.findings)
        for standing in self.standings:
            cut_short = self.interrupted or not standing.runs
            causes += [None if found and cut_short else standing.untested]
            causes += [None if found else standing.unsettled]
        return "\n".join(filter(None, causes)) or None


Event = Notice | Rechecked | Started | Progress | Found | Finished
Reporter = Callable[[Event], None]
