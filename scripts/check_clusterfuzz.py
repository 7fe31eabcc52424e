"""Builds exported fuzzers with their build.sh, and has ClusterFuzz's own engine drive them.

python scripts/check_clusterfuzz.py [--work DIR] [--only FUZZER]

It needs a package index, for PyInstaller and `clusterfuzz`, which each get a venv in DIR.
"""

import argparse
import importlib
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ARGVFUZZ = [sys.executable, "-P", "-m", "argvfuzz"]
SECONDS = 600  # The most for each step of a bot. On an idle machine one takes a few.

PARSER = """\
import toolgrammar

def make(grammar_file):
    grammar = toolgrammar.load(grammar_file)

    def parse(args):
        reading = grammar.parse(args).as_dict()
        fields = reading["fields"]
        if fields.get("verbose") and fields.get("one_file_system") and fields.get("dir"):
            del fields["dir"]
        return reading

    return parse
"""
# The fault lies behind a data file, a late import and a module of the standard library that
# nothing else needs: all that freezing tends to lose.
PROGRAM = """\
import argparse, importlib, pathlib

def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--unit", choices=pathlib.Path(__file__).with_name("units").read_text().split())
    parser.add_argument("--parts", type=int, default=1)
    args = parser.parse_args()
    if args.unit:
        print(importlib.import_module("divide." + "sharing").share(args.unit, args.parts))
"""  # noqa: E501
SHARING = """\
import sqlite3

def share(unit, parts):
    return 1024 / parts if unit == "kibibyte" else sqlite3.sqlite_version
"""
# The bot has neither the library nor a symbolizer.
LIBRARY = """\
#include <stdlib.h>
#include <string.h>

int weigh(const char *unit)
{
    char *volatile pan = malloc(2);
    return strcmp(unit, "carat") ? 0 : pan[2];
}
"""
C_PROGRAM = """\
#include <unistd.h>

int weigh(const char *);

int main(int argc, char **argv)
{
    return getopt(argc, argv, "u:") == 'u' && weigh(optarg);
}
"""
BUILD = (
    "$CC -shared -fPIC weigh.c -o libweigh.so && $CC scale.c -L. -lweigh -Wl,-rpath,$PWD -o scale"
)
# tee writes a file, of which this grammar says nothing.
GRAMMAR = """\
format: 1
version: 1
name: tee
program: tee
effects: {write_file: Creates or changes a file}
shell:
  copy:
    usage: tee [options] [<files>...]
    options:
      append: {flag: -a}
"""
PYPROJECT = """\
[project]
name = "divide"
version = "1"
scripts = {divide = "divide:main"}
[tool.setuptools]
packages = ["divide"]
package-dir = {"" = "src"}
package-data = {divide = ["units"]}
"""
FILES = {
    "parser.py": PARSER,
    "weigh.c": LIBRARY,
    "scale.c": C_PROGRAM,
    "tee.grammar.yaml": GRAMMAR,
    "pyproject.toml": PYPROJECT,
    "src/divide/__init__.py": PROGRAM,
    "src/divide/sharing.py": SHARING,
    "src/divide/units": "byte kibibyte\n",
}
# Each fuzzer's target, and a word that names its planted fault.
TARGETS = {
    "divide_fuzzer": (["divide"], "ZeroDivisionError"),
    "rm_parser_parser_make_fuzzer": (["rm", "--parser", "parser:make"], "disagreement"),
    "scale_fuzzer": (["./scale"], "heap_buffer_overflow_in_weigh_c_weigh"),
    "tee_installed_fuzzer": (["./tee.grammar.yaml", "--installed"], "write_file"),
}
# ClusterFuzz has to keep all of these apart.
PLACES = [
    f"{kind} in tool.c:{function}"
    for kind in ("heap-buffer-overflow", "stack-buffer-overflow", "SIGSEGV")
    for function in (
        "f",
        "g",
        "read_option",
        "read_options",
        "a_long_name_" * 9,
        "a_long_name_" * 10,
    )
]


def run(*command: str | Path, status: int = 0, **options: Any) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", **options)
    if done.returncode != status:
        sys.exit(f"{command} exited {done.returncode}:\n{(done.stdout + done.stderr)[-4000:]}")
    return str(done.stdout)


def require(holds: object, claim: str) -> None:
    print(f"{'ok' if holds else 'FAILED'}: {claim}", flush=True)
    if not holds:
        sys.exit(1)


def venv(folder: Path, requirement: str) -> Path:
    if not (folder / "bin/pip").exists():
        run(sys.executable, "-m", "venv", folder)
    run(folder / "bin/pip", "install", requirement)
    return folder / "bin"


def check(work: Path, names: list[str]) -> None:
    from argvfuzz.engine.standalone import frame_names

    builder = venv(work / "builder", "pyinstaller>=6.10")
    bot = venv(work / "bot", "clusterfuzz==2.6.0")
    with tempfile.TemporaryDirectory(dir=work) as folder:
        project, site, out = (Path(folder, name) for name in ("project", "site", "out"))
        for name, text in FILES.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_text(text)
        run(builder / "pip", "install", "--target", site, project)
        user: dict[str, Any] = {"cwd": project, "env": os.environ | {"PYTHONPATH": str(site)}}
        compiler = os.environ | {"CC": str(Path(sys.executable).with_name("argvfuzz-cc"))}
        run("sh", "-c", BUILD, cwd=project, env=compiler)
        for words, _ in map(TARGETS.__getitem__, names):
            words = [*words, *["--build-command", BUILD] * (words == ["./scale"])]
            run(*ARGVFUZZ, "export", *words, "--out", ".clusterfuzzlite", **user)

        # The bot has neither the project nor the place where it was built.
        source = shutil.copytree(project, Path(folder, "src"))
        out.mkdir()
        image = os.environ | {"PATH": f"{builder}{os.pathsep}{os.defpath}", "OUT": str(out)}
        run("bash", ".clusterfuzzlite/build.sh", cwd=source, env=image)
        shutil.rmtree(source)

        states = json.dumps(["\n".join(frame_names(("sanitizer", it))) for it in PLACES])
        merged = run(bot / "python", Path(__file__).resolve(), "--compare", states).strip()
        require(merged == "0", f"its comparer merges {merged} pairs of {len(PLACES)} like findings")

        for name in names:
            (target, *options), fault = TARGETS[name]
            job = Path(tempfile.mkdtemp(dir=folder))
            bare = {"PATH": os.defpath, "TMPDIR": str(job)}
            hidden = project.rename(project.with_name("hidden"))
            run(bot / "python", Path(__file__).resolve(), "--drive", out / name, cwd=job, env=bare)
            hidden.rename(project)
            result = json.loads((job / "result.json").read_text())
            require(result["recognised"], f"ClusterFuzz takes {name} for a fuzzer")
            require(result["seeds"] and result["dictionary"], "it uses the seeds and dictionary")
            require(result["merged"], "it merges a corpus")
            require(fault in result["state"], f"it finds the fault: {result['state']}")
            require(result["reproduced"], "it reproduces the crash")
            replay = ["replay", result["artifact"], "--target", target, *options]
            shown = run(*ARGVFUZZ, *replay, status=1, **user)
            named = fault in re.sub(r"\W+", "_", shown)
            require(named, f"argvfuzz replays it: {shown.splitlines()[0].split(': ')[1]}")


def drive(fuzzer: Path) -> None:
    """One session of a bot, in the venv that has `clusterfuzz`."""

    def stay_offline(event: str, arguments: object) -> None:
        if event in ("socket.connect", "socket.getaddrinfo"):
            raise OSError("this check uses no network")

    sys.addaudithook(stay_offline)
    os.environ.update(JOB_NAME="libfuzzer_asan", BUILD_DIR=str(fuzzer.parent))
    fuzz = importlib.import_module("clusterfuzz.fuzz")
    stacktraces = importlib.import_module("clusterfuzz.stacktraces")
    corpus, merged, crashes = (tempfile.mkdtemp() for _ in range(3))
    engine, target = fuzz.get_engine("libFuzzer"), str(fuzzer)
    options = engine.prepare(corpus, target, str(fuzzer.parent))
    options.analyze_dictionary = False  # It would be kept in a cloud's storage.
    seeds = len(os.listdir(corpus))
    engine.minimize_corpus(target, [], [corpus], merged, crashes, SECONDS)
    session = engine.fuzz(target, options, crashes, SECONDS)
    if not session.crashes:
        sys.exit(f"No crash in {SECONDS} s:\n{session.logs}")
    [crash] = session.crashes
    again = engine.reproduce(target, crash.input_path, crash.reproduce_args, SECONDS)
    states = [
        stacktraces.StackParser().parse(it).crash_state for it in (session.logs, again.output)
    ]
    result = {
        "recognised": target in fuzz.get_fuzz_targets(str(fuzzer.parent)),
        "seeds": seeds,
        "dictionary": "\nDictionary: " in f"\n{session.logs}",
        "merged": len(os.listdir(merged)),
        "state": states[0].partition("\n")[0],
        "reproduced": again.return_code != 0 and states[0] == states[1],
        "artifact": crash.input_path,
    }
    Path("result.json").write_text(json.dumps(result))


def merged_pairs(states: list[str]) -> int:
    """In the venv that has `clusterfuzz`, which keeps the first 80 characters of a frame."""
    comparer = importlib.import_module("clusterfuzz._internal.crash_analysis.crash_comparer")
    cut = ["".join(f"{line[:80]}\n" for line in state.splitlines()) for state in states]
    return sum(comparer.CrashComparer(*it).is_similar() for it in itertools.combinations(cut, 2))


def main() -> None:
    parser = argparse.ArgumentParser(description="Drive exported fuzzers with ClusterFuzz.")
    parser.add_argument("--work", type=Path, metavar="DIR", help="keep the venvs here")
    parser.add_argument("--drive", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--compare", type=json.loads, help=argparse.SUPPRESS)
    parser.add_argument("--only", action="append", choices=TARGETS, help="one of the fuzzers")
    args = parser.parse_args()
    if args.compare:
        print(merged_pairs(args.compare))
        return
    if args.drive:
        drive(args.drive)
        return
    with tempfile.TemporaryDirectory() as temporary:
        check((args.work or Path(temporary)).resolve(), args.only or list(TARGETS))


if __name__ == "__main__":
    main()
