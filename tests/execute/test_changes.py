"""Every kind of program has its changes in its outcome."""

import json
import subprocess
import sys

import pytest

from argvfuzz.targets.naming import resolve
from argvfuzz.targets.spec import Spec
from tests.project import needs_sandbox

PYTHON = """
import os, sys
def main():
    if sys.argv[1] == "first":
        open("early", "w").write("1")
    elif sys.argv[1] == "last":
        open("given", "a").write("2")
        open("new", "w").write("3")
        os.remove("empty.txt")
"""
SCRIPT = """#!/bin/sh
case $1 in
  first) printf 1 > early;;
  last) printf 2 >> given; printf 3 > new; rm empty.txt;;
esac
"""
RUNNING = """
import json, os, sys
from argvfuzz.inputs.input import Input
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.opening import open_target
from argvfuzz.targets.spec import Spec
out = os.dup(1)
target = open_target(Spec.from_json(json.loads(sys.argv[1]), "/"), Instruments(), sys.argv[2])
for word in "last", "idle":
    given = Input([word], {"given": b"1"}, before=[["first"]])
    changes = target.executor.run(given, target.timeouts.full_limits).changes
    told = [(path, it.kind.value, it.before, it.after) for path, it in changes.items()]
    os.write(out, f"{told}\\n".encode())
"""


@needs_sandbox
@pytest.mark.parametrize(
    ("name", "source"), [("tool.py", PYTHON), ("tool", SCRIPT)], ids=["python", "sh"]
)
def test_the_outcome_has_what_the_last_command_changed(tmp_path, name, source):
    (file := tmp_path / name).write_text(source)
    file.chmod(0o755)
    (scratch := tmp_path / "scratch").mkdir()
    word = "tool:main" if file.suffix else str(file)
    spec = resolve(word, Spec(folder=str(tmp_path), timeout=60.0))
    line = [sys.executable, "-P", "-c", RUNNING, json.dumps(spec.as_json("/")), scratch]
    last = [
        ("empty.txt", "removed", b"", None),
        ("given", "changed", b"1", b"12"),
        ("new", "made", None, b"3"),
    ]
    assert subprocess.check_output(line, text=True).splitlines() == [str(last), "[]"]
