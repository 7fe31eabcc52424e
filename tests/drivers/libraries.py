"""The small C and Python libraries that the tests write drivers for."""

import importlib.util
import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from argvfuzz.cli.main import main
from argvfuzz.execute import sandbox

FOLDER = Path(__file__).with_name("library")
SECONDS = 0.1
NOTE = ["--header", str(FOLDER / "note.h"), "--source", str(FOLDER / "note.c")]
NOTES = ["--include", str(FOLDER)]


def _needs(*modules, program=None):
    missing = [name for name in modules if importlib.util.find_spec(name) is None]
    missing += [program] if program and shutil.which(program) is None else []
    reason = sandbox.unavailable() or (missing and f"needs {missing[0]}")
    return pytest.mark.skipif(bool(reason), reason=reason or "")


needs_c = _needs("clang", program="clang")
needs_python = _needs("atheris")
needs_model = _needs("atheris", "openai")


def driver(out, *words, env=None):
    """Run the verb. Gives its status, its JSON and its messages."""
    argv = [
        "driver",
        "--json",
        "--out",
        str(out),
        "--validate-seconds",
        str(SECONDS),
        *map(str, words),
    ]
    done = CliRunner().invoke(main, argv, env=env, catch_exceptions=False)
    return done.exit_code, json.loads(done.stdout or "null"), done.stderr


def python_driver(body, setup=""):
    lines = ["import sys", "import atheris", "with atheris.instrument_imports():"]
    lines += ["    import notes", setup, "@atheris.instrument_func", "def TestOneInput(data):"]
    lines += ["    text = data.decode('latin-1')", *(f"    {line}" for line in body.split("\n"))]
    return "\n".join([*lines, "atheris.Setup(sys.argv, TestOneInput)", "atheris.Fuzz()", ""])
