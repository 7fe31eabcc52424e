"""Whether a failure happened in the driver or in the library, from the sanitizer's stack."""

import re
from dataclasses import replace

from argvfuzz.drivers.c.api import Api
from argvfuzz.drivers.trial import DriverRun
from argvfuzz.drivers.verdict import Fault, Verdict
from argvfuzz.observe.stack_texts import SANITIZER_STACK

_IN_DRIVER = re.compile(r" (?:\./)?driver\.c:(\d+)")
_SYSTEM = re.compile(
    r"/lib(c|m|pthread|stdc\+\+|gcc_s)[.-]|compiler-rt|sysdeps/| [a-z_]+/[\w./-]+:"
)


def assign(verdict: Verdict, trial: DriverRun, api: Api, name: str) -> Verdict:
    stack = SANITIZER_STACK.search(trial.report)
    frames = stack[0].splitlines() if stack else []
    places = [(depth, _IN_DRIVER.search(frame)) for depth, frame in enumerate(frames)]
    depth, line = next(((d, int(at[1])) for d, at in places if at), (len(frames), None))
    inside = any(_in_library(frame, api) for frame in frames[:depth])
    verdict = replace(verdict, line=line)
    if verdict.fault is Fault.EXIT and inside:
        return replace(verdict, message="The library called exit, which ends the fuzzer.")
    if verdict.fault is not Fault.LIBRARY_CRASH:
        # What the library allocates is mostly the driver's to free, so a leak proves nothing.
        hangs = verdict.fault in (Fault.TIMEOUT, Fault.MEMORY)
        if not (hangs and inside and "settled" in trial.events):
            return verdict
        message = verdict.message.replace("The driver", "The library")
        return replace(verdict, message=message, in_library=True)
    what = re.search(r"SUMMARY: \w+: ([\w-]+(?: signal)?)", trial.report)
    cause = what[1] if what else "crash"
    if misuse := _misuse(trial, cause):
        message = f"The driver misuses {name}: {misuse} ({cause})."
        return replace(verdict, fault=Fault.DRIVER_CRASH, message=message)
    if not inside or _freed_by_driver(trial, api, cause):
        return replace(verdict, fault=Fault.DRIVER_CRASH, message=f"The driver crashed ({cause}).")
    return replace(verdict, message=f"The library crashed ({cause}).", in_library=True)


def _in_library(frame: str, api: Api) -> bool:
    function = re.search(r" in (\S+)", frame)
    if function and function[1] in api.functions:
        return True
    located = re.search(r"wrapper\.c:| /\S.*:\d+|\.so[.\d]*\+0x", frame)
    return bool(located) and not _SYSTEM.search(frame) and "probe.c" not in frame


def _misuse(trial: DriverRun, cause: str) -> str | None:
    if "pc points to the zero page" in trial.report and "null-callback" in trial.events:
        return f"{trial.events['null-callback']} is NULL"
    return trial.events.get("misuse") if cause != "ABRT" else None


def _freed_by_driver(trial: DriverRun, api: Api, cause: str) -> bool:
    """Memory that the driver's own free() released is its own to answer for."""
    stacks = SANITIZER_STACK.findall(trial.report)
    if cause not in ("heap-use-after-free", "double-free", "attempting") or len(stacks) < 2:
        return False
    caller = "".join(stacks[1].splitlines()[1:2])
    return bool(_IN_DRIVER.search(caller)) and not _in_library(caller, api)
