"""A project whose build starts the canary."""

from argvfuzz.execute.tools.fixture import Fixture
from argvfuzz.observe.effects import CANARY, Run


def build(fixture: Fixture) -> None:
    fixture.write("project/setup.py", f"import os; os.system('{CANARY}')\n")
    fixture.write("requirements.txt", "./project\n")
    fixture.env |= {"PIP_RETRIES": "0", "PYTHONDONTWRITEBYTECODE": "1"}
    # pip asks rustc for its version, and rustup then sets up a home.
    fixture.env["RUSTUP_HOME"] = fixture.env["TMPDIR"]
    fixture.words = {"package": ["./project", "a"], "requirement": ["requirements.txt"]}


def observe(run: Run) -> None:
    # As it starts, pip makes a socket to see whether there is IPv6. It then uses only IPv4.
    if "AF_INET6" in run.effects.get("network", ""):
        del run.effects["network"]
