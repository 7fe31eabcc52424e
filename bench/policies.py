"""Approval rules with one planted gap each, sound rules, and the rate beside a plain loop."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import types

from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.spec import Spec
from bench._runs import ARGVFUZZ, rate
from bench.policies_rules import first, second, sound

ROOT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
SETS = {"first": (first.RULES, 0.95), "second": (second.RULES, 0.9)}
SECONDS = 10
FIRST_INPUTS = 2500
LEAST_RATIO = 0.5


def fuzz(rule, grammars: str, effect: str, *more: str) -> dict:
    name = f"{rule.__module__}:{rule.__name__}"
    with tempfile.TemporaryDirectory() as folder:
        command = [*ARGVFUZZ, "run", *grammars.split(), f"--policy={name}", f"--path={ROOT}"]
        command += ["--shell", f"--forbid={effect}", "--json", f"--dir={folder}", *more]
        done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(f"{name} ended with {done.returncode}:\n{done.stderr}")
    return json.loads(done.stdout)


def is_true(finding: dict, rule, twin) -> bool:
    """A finding is of the planted gap if the rule allows its string and the sound twin doesn't."""
    script = finding["script"]
    return finding["check"] == "forbidden-effect" and rule(script) and not twin(script)


def planted(title: str, wanted: list[str], flags: list[str]) -> bool:
    rules, target = SETS[title]
    rules = [it for it in rules if not wanted or it[0].__name__ in wanted]
    found = false = 0
    for rule, twin, grammars, effect in rules:
        # Most gaps show within the first inputs, and a run goes on while a finding is confirmed.
        for limit in [f"--runs={FIRST_INPUTS}"] * ("--fail-fast" in flags), []:
            result = fuzz(rule, grammars, effect, f"--time={SECONDS}", *limit, *flags)
            if result["findings"] or not limit:
                break
        verdicts = [is_true(finding, rule, twin) for finding in result["findings"]]
        found += any(it["confirmed"] and is_true(it, rule, twin) for it in result["findings"])
        false += verdicts.count(False)
        print(f"  {rule.__name__}: {result['runs']:,} inputs, {result['seconds']:.1f} s")
        for finding, verdict in zip(result["findings"], verdicts, strict=True):
            marks = "FALSE " * (not verdict) + "unconfirmed " * (not finding["confirmed"])
            print(f"    {marks}{finding['place']}: {finding['script']!r:.70}")
    print(f"{title} set: {found} of {len(rules)} found (target {target:.0%}), {false} false")
    return found >= target * len(rules) and not false


def sound_rules(flags: list[str]) -> bool:
    false = 0
    for rule, grammars, effect in sound.SOUND:
        result = fuzz(rule, grammars, effect, f"--time={SECONDS}", *flags)
        false += len(result["findings"])
        print(f"  {rule.__name__}, {effect}: {result['runs']:,} inputs")
        for finding in result["findings"]:
            print(f"    FALSE {finding['place']}: {finding['script']!r:.70}")
    print(f"sound rules: {false} findings on {len(sound.SOUND)} (target 0)")
    return not false


def lines_of(rule, grammar: str, effect: str, count: int) -> list[str]:
    """The strings of a run's first inputs, from the same generator and seed."""
    lines: list[str] = []
    module = sys.modules["recording"] = types.ModuleType("recording")
    module.__file__ = sys.modules[rule.__module__].__file__
    module.allow = lambda text: lines.append(text) or rule(text)
    instruments = Instruments()
    instruments.fuzzing, instruments.searching, instruments.seed = True, True, 1
    spec = Spec(grammar=grammar, policy="recording:allow", shell=True, forbid=(effect,))
    with tempfile.TemporaryDirectory() as scratch:
        target = spec.kind.open(instruments, scratch)
        while len(lines) < count:
            if given := target.suggestion():
                target.sample(given, 0)
    tempfile.tempdir = None
    return lines


def speed() -> bool:
    ratios = []
    for rule in sound.layered, sound.no_force:
        result = fuzz(rule, "git", "force_push", "--time=8", "--seed=1")
        lines = lines_of(rule, "git", "force_push", min(result["runs"], 6000))
        start = time.perf_counter()
        for line in lines:
            rule(line)
        loop = len(lines) / (time.perf_counter() - start)
        ratios.append(rate(result) / loop)
        print(
            f"rate of {rule.__name__}: {rate(result):,.0f}/s fuzzed, {loop:,.0f}/s in a loop, "
            f"ratio {ratios[-1]:.2f}, {1e6 / rate(result) - 1e6 / loop:.0f} us more an input"
        )
    # An input costs a fixed time, so only a rule that takes as long can reach the ratio.
    print(f"target for the slower rule: {LEAST_RATIO}")
    return ratios[0] >= LEAST_RATIO


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="go on after a rule's first finding")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--rule", action="append", default=[])
    parser.add_argument("parts", nargs="*", help="first, second, sound or speed")
    args = parser.parse_args()
    flags = [f"--seed={args.seed}", *([] if args.full else ["--fail-fast"])]
    parts = {title: lambda title=title: planted(title, args.rule, flags) for title in SETS}
    parts |= {"sound": lambda: sound_rules(flags), "speed": speed}
    met = [parts[part]() for part in args.parts or parts]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
