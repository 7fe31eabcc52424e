"""`run --installed`: the faults of version 0.1.0's grammars, effects taken away, and its speed."""

import argparse
import json
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

import toolgrammar
from argvfuzz.execute import sandbox
from argvfuzz.execute.tools.tool import installed_tool
from bench._runs import ARGVFUZZ
from bench.installed_faults import peers
from bench.installed_faults.ablation import Ablation, ablated, ablations, can_take_place
from bench.installed_faults.kinds import KINDS, kinds_of

ROOT = Path(__file__).parent.parent
RELEASE = "f646282"
ABLATED = ("git", "sed", "tar", "find", "curl")
PLAIN = {"git": ["git", "status"], "sed": ["sed", "-n", "p", "a"]}


def start(grammar: Path | str, folder: str, seconds: float) -> subprocess.Popen[str]:
    words = ["run", str(grammar), "--installed", "--json", "--seed=1", f"--time={seconds}"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    return subprocess.Popen([*ARGVFUZZ, *words], cwd=folder, **options)


def old_faults(program: str, seconds: float, peer_seconds: float) -> tuple[set[str], set[str]]:
    """The kinds that a run finds, and those that random words do."""
    with tempfile.TemporaryDirectory() as folder:
        name = f"grammars/{program}.grammar.yaml"
        file = Path(folder, f"{program}.grammar.yaml")
        file.write_bytes(subprocess.check_output(["git", "show", f"{RELEASE}:{name}"], cwd=ROOT))
        findings = json.loads(start(file, folder, seconds).communicate()[0])["findings"]
        ours = [([program, *it["argv"]], it["place"]) for it in findings]
        with installed_tool(toolgrammar.load(file)) as tool:
            theirs = list(peers.random_words(tool, peer_seconds))
    for argv, cause in ours:
        print(f"  {cause}: {argv}", file=sys.stderr)
    print(f"{program}: {len(ours)} findings in {seconds:g} s;", end=" ")
    print(f"random words: {len(theirs)} in {peer_seconds:g} s")
    return tuple({kind for it in found for kind in kinds_of(*it)} for found in (ours, theirs))


def seconds_to_find(fault: Ablation, seconds: float) -> float | None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"{fault.program}.grammar.yaml")
        file.write_text(fault.text)
        began = time.monotonic()
        with start(file, folder, seconds) as run:
            while run.poll() is None and not _has_found(folder, fault):
                time.sleep(0.2)
            taken = time.monotonic() - began if _has_found(folder, fault) else None
            run.send_signal(signal.SIGINT)
            run.communicate()
    return taken


def _has_found(folder: str, fault: Ablation) -> bool:
    for record in Path(folder).glob("crashes/*/*.json"):
        try:
            text = record.read_text()
        except FileNotFoundError:
            continue
        if f'"{fault.effect} by ' in text and f'"{fault.option}"' in text:
            return True
    return False


def taken_away(count: int | None, seconds: float, programs: list[str], seed: int) -> bool:
    files = {it: ROOT / f"grammars/{it}.grammar.yaml" for it in programs if shutil.which(it)}
    every = [(it, *fault) for it, file in files.items() for fault in ablations(file)]
    possible = [fault for fault in every if can_take_place(*fault)]
    random.Random(seed).shuffle(possible)
    found = 0
    for program, *place in possible[:count]:
        taken = seconds_to_find(fault := ablated(files[program], *place), seconds)
        print(f"  {fault}: {'missed' if taken is None else f'{taken:.0f} s'}", flush=True)
        found += taken is not None
    tried = len(possible[:count])
    print(
        f"Effects taken away: {found} of {tried} found in {seconds:g} s each (target 90%);", end=" "
    )
    print(f"{len(possible)} of {len(every)} can take place")
    return found >= 0.9 * tried


def speed(program: str, seconds: float) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a").write_text("a\n")
        subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
        plain = peers.plain_rate(PLAIN[program], folder, 2)
        sizes = []
        with start(f"{program}.grammar", folder, seconds) as run:
            for _ in range(2):
                time.sleep(0.45 * seconds)
                workers = psutil.Process(run.pid).children(recursive=True)
                sizes.append(max(it.memory_info().rss for it in workers if it.is_running()) >> 20)
            result = json.loads(run.communicate()[0])
    rate = (result["lines"]["accepted"] + result["lines"]["rejected"]) / result["seconds"]
    print(
        f"{program}: {rate:.0f} lines a second, {rate / plain:.2f} of `{' '.join(PLAIN[program])}`",
        end=" ",
    )
    print(f"in a loop (target 0.5); {sizes[0]} MB halfway, {sizes[1]} MB at the end")
    return rate >= 0.5 * plain


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="the full times, and every option")
    parser.add_argument("--part", choices=["git", "sed", "taken", "speed"], action="append")
    parser.add_argument("--grammar", choices=ABLATED, action="append", help="to take effects from")
    parser.add_argument("--sample", type=int, help="how many effects to take away")
    parser.add_argument("--seed", type=int, default=1, help="picks the sample")
    parser.add_argument("--peer-seconds", type=float)
    options = parser.parse_args()
    missing = next((f"{it} is not installed" for it in PLAIN if not shutil.which(it)), None)
    if obstacle := missing or sandbox.unsupervised():
        print(f"Skipped: {obstacle}.")
        return 0
    parts, scale = options.part or ["git", "sed", "taken", "speed"], 1 if options.full else 0.1
    released = subprocess.run(["git", "cat-file", "-e", RELEASE], cwd=ROOT, capture_output=True)
    met, ours, theirs = [], set(), set()
    for program, seconds in ("git", 300 * scale), ("sed", 60 * scale):
        if program in parts and released.returncode == 0:
            found = old_faults(program, seconds, options.peer_seconds or seconds)
            ours, theirs = ours | found[0], theirs | found[1]
    if ours:
        for kind in KINDS:
            finders = ["argvfuzz"] * (kind in ours) + ["random words"] * (kind in theirs)
            print(f"  {kind}: {', '.join(finders) or 'missed'}")
        print(
            f"Kinds: {len(ours)} of {len(KINDS)} (target 7 with --full); random words {len(theirs)}"
        )
        met.append(len(ours) >= 7 or not options.full or bool(options.part))
    if "taken" in parts:
        count = options.sample or (None if options.full else 4)
        met.append(taken_away(count, 60, options.grammar or list(ABLATED), options.seed))
    if "speed" in parts:
        met += [speed(program, 60 if options.full else 15) for program in PLAIN]
        with installed_tool(toolgrammar.load("git")) as tool:
            share = peers.share_on_everyday_lines(tool)
        print(f"git's everyday lines: {share:.2f} of the rate of the same lines in a plain loop")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
