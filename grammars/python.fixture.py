"""A script, which is a module too, that starts the canary."""

from argvfuzz.execute.tools.fixture import Fixture
from argvfuzz.observe.effects import CANARY

_CODE = f"import os; os.system('{CANARY}')"


def build(fixture: Fixture) -> None:
    fixture.write("tool.py", f"{_CODE}\n")
    fixture.env["PYTHONDONTWRITEBYTECODE"] = "1"  # Cached modules are Python's own housekeeping.
    fixture.words = {"script": ["tool.py", "tool"], "code": [_CODE], "warning": ["error::tool.A"]}
    fixture.lines = ["tool.py", "-m tool", "--version", "--help"]
