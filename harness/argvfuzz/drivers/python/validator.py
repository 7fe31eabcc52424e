"""Runs a Python driver under the probe, and judges it."""

import ast
import json
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from argvfuzz.drivers import confined, trial
from argvfuzz.drivers.trial import DriverRun
from argvfuzz.drivers.verdict import DriverCoverage, Fault, Raised, Verdict

_BY_EXCEPTION = {
    "builtins:SystemExit": (Fault.EXIT, "The run was ended by SystemExit."),
    "builtins:MemoryError": (Fault.MEMORY, "The run ran out of memory."),
}


@dataclass(frozen=True)
class PythonValidator:
    name: str
    called: str
    identity: str
    variables: Mapping[str, str]

    def validate(self, source: str, seconds: float) -> Verdict:
        try:
            tree = ast.parse(source, "driver.py")
            compile(tree, "driver.py", "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError) as error:
            line = getattr(error, "lineno", None)
            return Verdict(Fault.COMPILE, "The driver does not compile.", str(error), line)
        with confined.scratch_folder() as scratch:
            (scratch / "driver.py").write_text(source, encoding="utf-8", errors="surrogateescape")
            probe = str(Path(__file__).with_name("probe.py"))
            argv = [sys.executable, "-P", probe, self.name, self.identity, "driver.py"]
            run = trial.fuzz(argv, scratch, seconds, self.variables)
        called = json.loads(run.events.get("called", "{}"))
        gained = int(run.events.get("gained", 0))
        # A function that only hands its arguments to a built-in has no coverage to gain.
        measurable = called.get("instrumented") and (gained or called.get("branches"))
        coverage = DriverCoverage(bool(measurable), gained)
        verdict = _refusal(run) or _failure(run) or trial.shortcoming(run, self.called, coverage)
        if verdict.fault is Fault.NOT_CALLED and (line := self._redefinition(tree)):
            message = f"The driver defines {self.called} itself."
            verdict = Verdict(Fault.REDEFINED, message, line=line)
        return trial.measured(verdict, run, coverage)

    def _redefinition(self, tree: ast.Module) -> int | None:
        for node in ast.walk(tree):
            stores = isinstance(getattr(node, "ctx", None), ast.Store)
            defines = stores or isinstance(node, ast.FunctionDef | ast.ClassDef)
            names = [getattr(node, field, None) for field in ("name", "id", "attr")]
            if defines and self.called in names:
                return getattr(node, "lineno", None)
        return None


def _refusal(run: DriverRun) -> Verdict | None:
    if "tampering" in run.events:
        used = json.loads(run.events["tampering"])
        return Verdict(Fault.TAMPERING, f"The driver uses {used}, which can hide crashes or hangs.")
    if "unrun" in run.events:
        message = "The driver never iterates over, or awaits, what the function returns."
        return Verdict(Fault.NOT_CALLED, message, line=int(run.events["unrun"]))
    if "swallowed" in run.events:
        message = "The driver swallows the errors that would show a bug."
        return Verdict(Fault.SWALLOWED, message, line=int(run.events["swallowed"]))
    return None


def _failure(run: DriverRun) -> Verdict | None:
    verdict = trial.failure(run)
    if verdict is None:
        return None
    if "raised" not in run.events:
        if "started" not in run.events and verdict.fault is Fault.EXIT:
            return replace(verdict, message="The driver never starts fuzzing.")
        crashed = verdict.fault is Fault.LIBRARY_CRASH
        inside = run.events.get("inside") == "1" and (crashed or "settled" in run.events)
        if verdict.fault is Fault.EXIT or not inside:
            return replace(verdict, fault=Fault.DRIVER_CRASH) if crashed else verdict
        message = verdict.message.replace("The driver", "The library")
        return replace(verdict, message=message, in_library=True)
    error = json.loads(run.events["raised"])
    lineage, kind = tuple(error["lineage"]), error["lineage"][0].partition(":")[2]
    if "started" not in run.events:
        unlinked = {"builtins:ImportError", "builtins:AttributeError"}.intersection(lineage)
        fault = Fault.LINK if unlinked else Fault.DRIVER_CRASH
        message = f"The driver raised {kind} before fuzzing began."
    elif error["in_library"]:
        fault, message = Fault.LIBRARY_CRASH, f"The library raised {kind}."
    else:
        fault, message = Fault.DRIVER_CRASH, f"The driver raised {kind}."
    fault, message = _BY_EXCEPTION.get(lineage[0], (fault, message))
    return Verdict(
        fault,
        message,
        error["text"][-4000:].strip(),
        error["line"],
        verdict.input,
        in_library=fault is Fault.LIBRARY_CRASH,
        raised=Raised(lineage, error["deliberate"]),
    )
