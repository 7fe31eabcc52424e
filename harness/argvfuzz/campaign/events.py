"""What a campaign tells its reporters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from argvfuzz.campaign.tally import RefusedCall
from argvfuzz.engine.builds import Build
from argvfuzz.store.accepted import Acceptance
from argvfuzz.store.findings import Finding
from argvfuzz.targets.spec import Spec


@dataclass(frozen=True)
class Standing:
    """Where one target stands."""

    spec: Spec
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
    untested: str | None  # Why the run proves nothing, if it doesn't.
    always_fails: bool
    findings: tuple[Finding, ...]
    unrepeatable: tuple[Finding, ...]  # Kept, but not counted as findings.
    mended: tuple[Acceptance, ...]  # Accepted findings that no longer fail.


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

    @property
    def findings(self) -> list[Finding]:
        return [finding for standing in self.standings for finding in standing.findings]

    @property
    def error(self) -> str | None:
        """Why the run could not do its job. One that the user has stopped is not held to it."""
        causes = [standing.untested for standing in self.standings if standing.untested]
        return "\n".join(causes) if causes and not self.interrupted else None


Event = Notice | Rechecked | Started | Progress | Found | Finished
Reporter = Callable[[Event], None]
