"""One libFuzzer run of a driver from an empty corpus, and the checks that both languages share.

A probe between the driver and the function appends a line to the events file, once each, for:
`started`, `warm` (many inputs have run), `called`, `settled` (many calls have returned) and
`varied` (the arguments follow the input). Each language adds events of its own.
"""

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from argvfuzz.drivers import confined
from argvfuzz.drivers.verdict import DriverCoverage, Fault, Verdict
from argvfuzz.execute.child import Child

QUICK_SECONDS = 10  # A driver that hasn't fed the function by now is not given the rest.
_WARM_UP_SECONDS = 3
_START_SECONDS = 120
_MEMORY_MB = 2048
_DIAGNOSTIC_LINES = 40
_REPORT = re.compile(r"^.*(ERROR: \w+|ALARM: working).*$", re.MULTILINE)
_ARTIFACTS = {
    "crash": (Fault.LIBRARY_CRASH, "crashed"),
    "leak": (Fault.LEAK, "leaked memory"),
    "timeout": (Fault.TIMEOUT, "hung"),
    "oom": (Fault.MEMORY, f"used more than {_MEMORY_MB} MB"),
}


@dataclass(frozen=True)
class DriverRun:
    events: Mapping[str, str]
    log: str
    artifact: tuple[str, bytes] | None
    completed: bool  # It ran until told to stop, and then ended well.
    hung: bool
    seconds: float

    @property
    def report(self) -> str:
        """The log from the first error on."""
        start = _REPORT.search(self.log)
        return self.log[start.start() :] if start else ""


def fuzz(
    argv: Sequence[str],
    scratch: Path,
    seconds: float,
    variables: Mapping[str, str],
    code: Sequence[str] = (),
) -> DriverRun:
    """Stopping is our decision, so a driver can't pass by ending the run itself."""
    events, stop, log = scratch / "events", scratch / "stop", scratch / "log"
    timeout = round(min(10, max(3, seconds)))
    flags = [
        f"-stop_file={stop}",
        f"-timeout={timeout}",
        f"-rss_limit_mb={_MEMORY_MB}",
        "-seed=1",
        "-len_control=0",
        "-close_fd_mask=3",
        "-print_final_stats=1",
    ]
    variables = {**variables, "ARGVFUZZ_EVENTS": str(events)}
    with (
        stop.open("xb", 0) as signal,
        confined.started([*argv, *flags], scratch, log, variables, code) as process,
    ):
        elapsed = _watch(process, events, seconds)
        lasted = process.wait(0) is None
        signal.write(b"stop")
        status = process.wait(6 * timeout + 20)
    text = confined.read_log(log).replace(f"{scratch}/", "")
    completed = lasted and status == 0 and "stat::number_of_executed_units" in text
    return DriverRun(_events(events), text, _artifact(scratch), completed, status is None, elapsed)


def _watch(process: Child, path: Path, seconds: float) -> float:
    """Wait until the run has ended or should end. Gives the time spent fuzzing."""
    launched = began = time.monotonic()
    while process.wait(0.05) is None:
        events, now = _events(path), time.monotonic()
        if "started" not in events:
            began = now
            if now - launched > _START_SECONDS:
                break
        elif now - began >= seconds + (0 if "warm" in events else _WARM_UP_SECONDS) or (
            now - began >= QUICK_SECONDS and "varied" not in events
        ):
            break
    return time.monotonic() - began


def _events(path: Path) -> dict[str, str]:
    lines = confined.read_log(path).split("\n")[:-1]
    return {name: detail for name, _, detail in (line.partition(" ") for line in lines)}


def _artifact(scratch: Path) -> tuple[str, bytes] | None:
    for kind in _ARTIFACTS:
        for path in scratch.glob(f"{kind}-{'[0-9a-f]' * 40}"):
            if path.is_file() and not path.is_symlink():
                return kind, path.read_bytes()
    return None


def failure(trial: DriverRun) -> Verdict | None:
    """What ended the run, if anything did. Whose fault a crash is, the caller decides."""
    if trial.completed:
        return None
    diagnostic = excerpt(trial.report) or "\n".join(trial.log.splitlines()[-10:])
    kind, data = trial.artifact or ("leak" if "LeakSanitizer: d" in trial.log else None, None)
    if trial.hung:
        kind = "timeout"
    if kind is None or "fuzz target exited" in trial.report:
        return Verdict(Fault.EXIT, "The driver ended the run early.", diagnostic, input=data)
    fault, what = _ARTIFACTS[kind]
    return Verdict(fault, f"The driver {what}.", diagnostic, input=data)


def shortcoming(trial: DriverRun, name: str, coverage: DriverCoverage) -> Verdict:
    """The verdict on a run that nothing cut short."""
    if "called" not in trial.events:
        return Verdict(Fault.NOT_CALLED, f"The driver never reached its call of {name}.")
    if "varied" not in trial.events:
        message = f"The data that {name} gets does not come from the fuzzer's input."
        return Verdict(Fault.CONSTANT_DATA, message)
    if coverage.instrumented and not coverage.gained:
        message = "No input reached more of the library than the empty one."
        return Verdict(Fault.NO_GROWTH, message)
    return Verdict(None, f"The driver feeds {name} and ran without a fault; {coverage}.")


def measured(verdict: Verdict, trial: DriverRun, coverage: DriverCoverage) -> Verdict:
    runs = re.findall(r"^(?:#|stat::number_of_executed_units: )(\d+)", trial.log, re.MULTILINE)
    return replace(
        verdict,
        settled="settled" in trial.events,
        runs=int(runs[-1]) if runs else 0,
        seconds=trial.seconds,
        coverage=coverage,
    )


def excerpt(text: str) -> str:
    """The start of a diagnostic, without libFuzzer's own frames and ASan's map of memory."""
    text = re.split(r"^(Shadow bytes around|MS: |stat::)", text, flags=re.MULTILINE)[0]
    noise = re.compile(r" in (fuzzer::|main |_start |__libc_start|argvfuzz_)|/probe\.c")
    lines = [re.sub(r" \(BuildId: \w+\)", "", line)[:300] for line in text.splitlines()]
    return "\n".join([line for line in lines if not noise.search(line)][:_DIAGNOSTIC_LINES]).strip()
