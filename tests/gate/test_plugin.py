import os
import subprocess
import sys

import pytest

from tests.gate.projects import write

pytestmark = pytest.mark.usefixtures("project")

CORPUS = """\
case:
  - {argv: [shelf, put, "a::b[1]"]}
  - {argv: [shelf, put, "a::b[1]"]}
  - {argv: [shelf, put, "\\udcff"], action: unmodeled}
"""


def run_pytest(*words):
    command = [sys.executable, "-m", "pytest", "-p", "argvfuzz.pytest_plugin", *words]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COLUMNS": "200"}
    return subprocess.run(command, capture_output=True, text=True, env=environment).stdout


def test_each_case_is_an_item_also_under_xdist():
    write("corpus/shelf.corpus.yaml", CORPUS)
    output = run_pytest("-v", "-p", "xdist.plugin", "-n", "1")
    assert r"PASSED corpus/shelf.corpus.yaml::shelf put 'a:\:b[1]' #2" in output
    assert r"FAILED corpus/shelf.corpus.yaml::shelf put $'\xff'" in output
    assert "corpus/shelf.corpus.yaml:4: wrong-reading" in output
    assert "1 failed, 2 passed" in output


def test_an_id_selects_its_case():
    write("corpus/shelf.corpus.yaml", CORPUS)
    assert " 1 passed in" in run_pytest(r"corpus/shelf.corpus.yaml::shelf put 'a:\:b[1]' #2")


def test_a_malformed_file_is_a_collection_error_without_a_traceback():
    write("corpus/shelf.corpus.yaml", "case:\n  - {argv: [shelf], actoin: put}\n")
    output = run_pytest()
    assert "shelf.corpus.yaml:2" in output
    assert "1 error" in output
    assert "GrammarError" not in output


def test_other_test_runs_load_nothing():
    write(
        "test_modules.py",
        "import sys\n"
        "def test_modules():\n"
        "    ours = [m for m in sys.modules if m.startswith(('argvfuzz', 'toolgrammar', 'yaml'))]\n"
        "    assert sorted(ours) == ['argvfuzz', 'argvfuzz.pytest_plugin']\n",
    )
    assert "1 passed" in run_pytest()
