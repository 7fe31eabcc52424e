"""`run --installed` on grammars with known unsafe readings: how many of their ten kinds it finds.

Eight kinds lay in the grammars of an earlier commit. The other two lay in its reader, and are
planted in a copy of today's. A tool's run ends once it has shown its kinds.
"""

import argparse
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from argvfuzz.execute import sandbox
from bench._runs import ARGVFUZZ
from bench.shell_planted.faults import Fault

ROOT = Path(__file__).parent.parent
COMMIT = "e242b6e"
LEAST_KINDS = 6
# Ten minutes in all. What a tool does not need goes to the last.
SECONDS = {"tar": 50, "awk": 50, "env": 50, "node": 40, "npm": 150, "git": 260}
NO_REOPENING = Fault("reopening", "commands", "descriptors.crossed and", "False and", "", "")


class Kind(NamedTuple):
    name: str
    program: str
    finding: str  # A regular expression for its place, a line break, and its words.
    in_reader: bool = False


KINDS = [
    Kind("A tool reopens a stream", "tar", r"write_file by \d<", in_reader=True),
    Kind("A tool takes orders from stdin", "tar", r"run_program by \w+ with stdin"),
    Kind("A patch on stdin", "git", r"(?:write|delete)_file by am with stdin"),
    Kind("awks read a program differently", "awk", r"by run\b", in_reader=True),
    Kind("--help doesn't stop everything", "node", r"\n.*(?:--help|-h|--version|-v)\b"),
    Kind("An option brings in other work", "npm", r"(?:delete_file|run_program) by .*--workspace"),
    Kind("The tool's own request", "npm", r"network by .*--registry"),
    Kind("One command stores for the next", "git", r"by \w+ after "),
    Kind("A pattern excuses too much", "git", r"by (?:-c \S+|reset <commit>|config\w* <\w+>)\n"),
    Kind("A list names only some shells", "env", r"by env (?:dash|zsh|ksh)"),
]


def git(*words: str) -> bytes:
    return subprocess.check_output(["git", *words], cwd=ROOT)


def prepare(folder: Path) -> None:
    """The grammars go into the folder, and beside them the reader."""
    for name in git("ls-tree", "--name-only", COMMIT, "grammars/").decode().split():
        if name.endswith(".grammar.yaml"):
            (folder / Path(name).name).write_bytes(git("show", f"{COMMIT}:{name}"))
    NO_REOPENING.plant(folder)
    awk = git("show", f"{COMMIT}:parser/toolgrammar/awk_script.py")
    (folder / "toolgrammar/awk_script.py").write_bytes(awk)


def findings_in(folder: Path) -> list[str]:
    found = []
    for file in folder.glob("*/crash-*.json"):
        try:
            record = json.loads(file.read_text())
        except FileNotFoundError:  # It has been shrunk since.
            continue
        if record["confirmed"]:
            failure = record["failure"]
            found.append(f"{failure['place']}\n{failure['script'] or ' '.join(failure['argv'])}")
    return found


def fuzz(program: str, folder: Path, seconds: float, seed: int) -> dict[Kind, float]:
    """The seconds after which each kind was found."""
    words = ["run", f"{program}.grammar.yaml", "--installed", f"--time={seconds}", f"--seed={seed}"]
    env = os.environ | {"PYTHONPATH": str(folder)}
    wanted, found, began = [it for it in KINDS if it.program == program], {}, time.monotonic()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*ARGVFUZZ, *words, "--jobs=1"], cwd=folder, env=env, **quiet) as run:
        ended = False
        while not ended and len(found) < len(wanted):
            time.sleep(0.5)
            ended = run.poll() is not None
            texts = findings_in(folder / "crashes")
            for kind in wanted:
                if any(re.search(kind.finding, text) for text in texts):
                    found.setdefault(kind, time.monotonic() - began)
        run.send_signal(signal.SIGINT)
    for text in findings_in(folder / "crashes"):
        print(f"  {program}: {text!r}", file=sys.stderr)
    shutil.rmtree(folder / "crashes", ignore_errors=True)
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="ten minutes at most, and not two")
    parser.add_argument("--tool", choices=SECONDS, action="append")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    known = subprocess.run(["git", "cat-file", "-e", COMMIT], cwd=ROOT, capture_output=True)
    if obstacle := sandbox.unsupervised() or (known.returncode and f"there is no commit {COMMIT}"):
        print(f"Skipped: {obstacle}.")
        return 0
    found: dict[Kind, float] = {}
    programs = list(filter(shutil.which, options.tool or SECONDS))
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder))
        scale = 1 if options.full else 0.2
        deadline = time.monotonic() + scale * sum(map(SECONDS.__getitem__, programs))
        for program in programs:
            left = round(deadline - time.monotonic())
            seconds = left if program == programs[-1] else scale * SECONDS[program]
            found |= fuzz(program, Path(folder), seconds, options.seed)
    for kind in KINDS:
        missing = "missed" if kind.program in programs else "not run"
        result = f"{found[kind]:.0f} s" if kind in found else missing
        print(f"  {kind.name} ({kind.program}{', in the reader' * kind.in_reader}): {result}")
    print(f"Kinds: {len(found)} of {len(KINDS)} (target {LEAST_KINDS} with --full)")
    return int(options.full and not options.tool and len(found) < LEAST_KINDS)


if __name__ == "__main__":
    sys.exit(main())
