"""What a campaign is asked to do."""

import dataclasses
import math
import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from argvfuzz.engine.flags import Flags
from argvfuzz.engine.shared_stats import MOST_WORKERS
from argvfuzz.errors import UserError
from argvfuzz.execute.limits import MEMORY_LIMIT_MB
from argvfuzz.targets.spec import Spec

DEFAULT_SECONDS = 30.0

# These make libFuzzer do something other than fuzz under a supervisor.
_REFUSED_FLAGS = ("jobs", "merge", "minimize_crash", "cleanse_crash", "exact_artifact_path", "help")


@dataclass(frozen=True)
class Settings:
    specs: tuple[Spec, ...]
    project: Path = Path()
    seconds: float | None = None
    runs: int | None = None
    jobs: int = 1
    seed: int = field(default_factory=lambda: secrets.randbelow(2**31))
    fail_fast: bool = False
    build: str = "auto"
    asan: bool = False
    plan: str | None = None
    fork: bool = False  # Whether libFuzzer, rather than the supervisor, starts the jobs.
    crashes_prefix: str | None = None  # What comes before a target's name, in place of crashes/.
    flags: Flags = field(default_factory=Flags)  # Passed on to libFuzzer as they are.

    def with_flags(self, given: Flags) -> "Settings":
        """Take over the libFuzzer flags that the supervisor has to know of."""
        for name in _REFUSED_FLAGS:
            if name in given:
                raise UserError(f"-{name} is for the standalone entry point, not for run.")
        timeout, fork, runs = map(given.number, ("timeout", "fork", "runs"))
        if fork > MOST_WORKERS // 2:
            raise UserError(f"-fork is at most {MOST_WORKERS // 2}.")
        own = ("max_total_time", "timeout", "fork", "runs", "seed", "artifact_prefix")
        return dataclasses.replace(
            self,
            specs=tuple(
                spec.replace(timeout=float(timeout)) if timeout > 0 else spec for spec in self.specs
            ),
            seconds=max(0, given.number("max_total_time")) or self.seconds,
            runs=runs if runs > 0 else self.runs,
            jobs=fork if fork > 0 else self.jobs,
            fork=fork > 0,
            seed=given.number("seed") or self.seed,
            crashes_prefix=given.get("artifact_prefix"),
            flags=Flags((name, value) for name, value in given.items() if name not in own),
        )

    @property
    def time_limit(self) -> float | None:
        return self.seconds or (None if self.runs else DEFAULT_SECONDS)

    def crashes(self, slug: str) -> Path:
        if self.crashes_prefix is None:
            return self.project / "crashes" / slug
        return Path(self.crashes_prefix + slug)

    def label(self, spec: Spec) -> str:
        """The target's name, with where it is if another target of the run has that name too."""
        if sum(other.name == spec.name for other in self.specs) == 1:
            return spec.name
        subject = spec[spec.kind.subject]
        if isinstance(subject, str) and os.path.isabs(subject):
            inside = Path(subject).is_relative_to(spec.folder)
            return os.path.relpath(subject, spec.folder) if inside else subject
        return f"{spec.name} ({spec.kind.noun})"

    def libfuzzer_flags(self, spec: Spec, seconds: float | None, artifact_prefix: str) -> Flags:
        flags = Flags()
        if seconds is not None:
            flags["max_total_time"] = str(max(1, math.ceil(seconds)))
        if self.fork:
            flags |= {"fork": str(self.jobs), "ignore_crashes": "1"}
        flags |= {
            "timeout": str(math.ceil(spec.kind.input_seconds)),
            "max_len": "4096",
            "artifact_prefix": artifact_prefix,
            "rss_limit_mb": str(MEMORY_LIMIT_MB),
            "print_funcs": "0",  # Naming each new function starts a symbolizer.
            "detect_leaks": "0",
        }
        flags |= spec.kind.libfuzzer_flags
        flags |= self.flags
        return flags
