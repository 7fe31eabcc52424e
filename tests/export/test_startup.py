"""`--help` without click. bench/startup.py measures what that saves."""

import subprocess
import sys

from click.testing import CliRunner

from argvfuzz.cli.main import main


def test_help_loads_no_library_and_is_the_help_of_the_command():
    command = [sys.executable, "-X", "importtime", "-m", "argvfuzz", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "click" not in done.stderr
    assert done.stdout == CliRunner().invoke(main, ["--help"]).stdout
    assert all(flag in done.stdout for option in main.params for flag in option.opts)
