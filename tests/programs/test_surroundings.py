"""Each program has one planted fault, which lies behind more than its command line."""

import json
import subprocess
import sys

import pytest

PARSER = """
import argparse, configparser, json, os, re, sqlite3, sys, tomllib
def new(): return argparse.ArgumentParser(description="Keeps a SQLite database.")
"""

PLANTED = {
    "a nested key of a file that it looks for": """
def main():
    new().parse_args()
    if not os.path.exists("pyproject.toml"): return
    try:
        table = tomllib.load(open("pyproject.toml", "rb"))
        for key in "tool", "tidy", "lint":
            table = table[key]
    except Exception: return
    if isinstance(table, dict) and table.get("skipped") == [1]: raise LookupError
""",
    "an option in the home folder's INI file": """
def main():
    new().parse_args()
    config = configparser.ConfigParser(interpolation=None)
    try: config.read(os.path.expanduser("~/.tidyrc"))
    except (configparser.Error, ValueError): return 1
    shade = config.get("theme", "shade", fallback="")
    if shade in ("umber", "ochre"): raise LookupError
""",
    "a key on stdin": """
def main():
    new().parse_args()
    try: order = json.load(sys.stdin)
    except ValueError: return 1
    if isinstance(order, dict) and order.get("quantity") == -1: raise LookupError
""",
    "a line that matches a pattern": """
MARK = re.compile(r"^Signed-off: (\\d{4} )?\\w+$")
def main():
    parser = new()
    parser.add_argument("file", type=argparse.FileType(errors="replace"))
    for line in parser.parse_args().file:
        if MARK.match(line): raise LookupError
""",
    "a variable that is read at import": """
MODE = os.environ.get("TIDY_LEVEL", "1")
def main():
    new().parse_args()
    if MODE == "-1": raise LookupError
""",
    "two earlier commands": """
def main():
    parser = new()
    commands = parser.add_subparsers(dest="command", required=True)
    for name in "init", "add", "show": commands.add_parser(name)
    command = parser.parse_args().command
    if command == "init": return open("store", "w").write("zero") and 0
    if not os.path.isfile("store") or open("store", "rb").read()[:4] != b"zero": return "no store"
    if command == "add": return open("store", "a").write("+entry") and 0
    if open("store", "rb").read() == b"zero+entry": raise LookupError
""",
    "a database with a table": """
def main():
    parser = new()
    parser.add_argument("path")
    try: tables = sqlite3.connect(parser.parse_args().path).execute("select * from sqlite_master")
    except (sqlite3.Error, ValueError): return 1
    if tables.fetchall(): raise LookupError
""",
    "a counted flag": """
def main():
    parser = new()
    parser.add_argument("-l", action="count", default=0)
    if parser.parse_args().l > 5: raise LookupError
""",
    "one pair among many switches": """
def main():
    parser = new()
    for number in range(30): parser.add_argument(f"--s{number}", action="store_true")
    on = vars(parser.parse_args())
    if on["s7"] & on["s23"]: raise LookupError
""",
}

CHOOSY = """
import argparse
def main():
    parser = argparse.ArgumentParser()
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("serve")
    build = commands.add_parser("build")
    build.add_argument("-w", "--watch", action="store_true")
    build.add_argument("--key", default="")
    build.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    if options.command == "serve": raise ConnectionError
    if options.watch: raise TimeoutError
    if sum(map(ord, options.key)) == 1072 and options.jobs < 0: raise LookupError
"""


@pytest.mark.parametrize("source", PLANTED.values(), ids=PLANTED)
def test_the_planted_fault_is_reached(explore, source):
    assert [it["exception"] for it in explore(PARSER + source, runs=700)["failures"]] == [
        "LookupError"
    ]


def test_an_example_is_built_on_and_what_is_skipped_never_runs(explore):
    choice = {"example": ("build --key opensesame",), "only": ("build",), "skip": ("-w",)}
    report = explore(CHOOSY, runs=150, findings=3, **choice)
    assert [it["exception"] for it in report["failures"]] == ["LookupError"]


BUSY_AT_IMPORT = """
import argparse, os
def prepare(number):
    if number % 2: number += 1
    if number % 3: number += 1
    if number % 5: number += 1
    return number
TABLE = [prepare(it) for it in range(30)]
os.path.exists(".toolrc")
def main():
    argparse.ArgumentParser().parse_args()
"""


def test_an_input_that_needs_an_import_of_its_own_is_no_deeper_for_that(write, tmp_path):
    pytest.importorskip("atheris")
    write(BUSY_AT_IMPORT)
    run = subprocess.run(
        [sys.executable, "-m", "argvfuzz", "run", "tool:main", "--runs=100", "--json"],
        cwd=tmp_path,
        capture_output=True,
    )
    assert json.loads(run.stdout)["depth"]["blocks"] <= 1
