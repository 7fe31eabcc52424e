import contextlib
import json
import os
import subprocess
import zipfile

import pytest

from argvfuzz.campaign.corpus import WorkingCorpus
from argvfuzz.engine.builds import Build
from argvfuzz.engine.flags import Flags
from argvfuzz.engine.loading import unit_name
from argvfuzz.engine.staging import Staging
from argvfuzz.execute.privacy.files import PrivateFiles
from argvfuzz.execute.variables import Secrets
from argvfuzz.export.reproducer import write_reproducer
from argvfuzz.inputs.input import Input
from argvfuzz.project_files import ProjectFiles
from argvfuzz.store.state import State, stored_inputs
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker
from tests.project import needs_atheris, needs_sandbox


def git(project, *words):
    subprocess.run(["git", *words], cwd=project.folder, check=True, capture_output=True)


def secrets_in(project, offered=()):
    return Secrets(files=PrivateFiles((str(project.folder),), None, offered))


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        (".env", "export DB_PASS=hunter # old\r\n", "hunter"),
        (".env", "\ufeffNAME='two plain words'\n", "two plain words"),
        (".env.local", "DB=postgres://me:p%40ssy@db/app\n", "p@ssy"),
        (".env", 'KEY="-----BEGIN\nMIIEvQIBADANBg\n-----END"\n', "MIIEvQIBADANBg"),
        (".git/config", '[remote "o"]\n\turl = https://me:opensesame@h/r.git\n', "opensesame"),
        (".git/config", "[user]\n\temail = someone@corp.test\n", "someone@corp.test"),
        ("a.json", '{"a": {"port": 1, "token": "x\\"y\\u00e9z"}}', 'x"yéz'),
        ("a.json", '{"hosts": [\n  "inner.corp.test"\n]}', "inner.corp.test"),
        ("a.yaml", "db:\n  password: |\n    letmein\n", "letmein"),
        ("a.yaml", "db: {user: a, password: letmein}\n", "letmein"),
        ("a.yaml", "hosts:\n  - inner.corp.test\n", "inner.corp.test"),
        ("a.toml", '[a]\nkeys = ["first-of-them", "second-of-them"]\n', "second-of-them"),
        ("deep/er/a.ini", "[a]\nphrase: correct horse\n", "correct horse"),
        ("a.xml", "<a><password>me&amp;you</password></a>", "me&you"),
        (".netrc", "machine h login me password letmein\n", "letmein"),
        ("token", "zq-wobbly-lantern\n", "zq-wobbly-lantern"),
        ("a.csv", "id,account\n1,40817810099\n", "40817810099"),
        ("a.db", "SQLite format 3\0\1ab12cd34ef56\0", "ab12cd34ef56"),
    ],
)
def test_a_value_is_a_secret_once_its_file_is_opened(project, name, text, value):
    path = project.write(name, text)
    secrets = secrets_in(project)
    assert secrets.hide_in(value) == value
    path.read_bytes()
    assert secrets.hide_in(f"({value})") == f"({'*' * len(value.encode())})"


def test_common_values_and_words_of_the_source_are_no_secrets(project):
    project.write("tool.py", "FLAGS = ['--account', 'eu-central-north']")
    text = "A=true\nB=main\nPORT=8080\nAUTH=false\nZONE=eu-central-north\nWHO=ZqAccountOfMine\n"
    path = project.write(".env", text)
    secrets = secrets_in(project)
    path.read_bytes()
    plain = "true main 8080 false eu-central-north --account ZONE"
    assert secrets.hide_in(f"{plain} ZqAccountOfMine") == f"{plain} {'*' * 15}"


def test_tracked_and_offered_data_is_no_secret(project):
    names = "tracked.json", "samples/a.json", "samples/.env", "untracked.json"
    paths = [project.write(name, f"word=Zq{n}{n}Wobbly{n}") for n, name in enumerate(names)]
    git(project, "init")
    git(project, "add", "tracked.json")
    secrets = secrets_in(project, (str(project.folder / "samples"),))
    assert [secrets.are_in(path.read_bytes()[5:11]) for path in paths] == [0, 0, 1, 1]


def test_data_that_a_source_distribution_publishes_is_not_watched(project):
    paths = [project.write(name, "a") for name in ("docs/figure.svg", "figure.svg")]
    files = PrivateFiles((str(project.folder),), None, ())
    assert [files.is_private(str(path)) for path in paths] == [False, True]


def test_which_files_are_private(project):
    public = [".env.example", ".gitignore", "a.json", "new.py", "docs/new.md"]
    private = [".env", "b.json", "build/a.py"]
    for name in (*public, *private, "venv/pyvenv.cfg", "crashes/a/b", "node_modules/a.json"):
        project.write(name, "build/\n")
    without_git = ProjectFiles(str(project.folder))
    assert set(without_git.public()) == {"new.py", "docs/new.md", "build/a.py"}
    git(project, "init")
    git(project, "add", ".env", ".env.example", ".gitignore", "a.json")
    files = ProjectFiles(str(project.folder))
    hidden = list(filter(files.is_private, files.present))
    assert (list(files.public()), hidden) == (public, [".git/config", *private])
    assert (files.is_ignored("build/a.py"), files.is_ignored("b.json")) == (True, False)


def test_code_outside_the_project_has_private_files_too(project, monkeypatch):
    path = project.write("elsewhere/tool.ini", "word=zq-wobbly-lantern")
    monkeypatch.setenv("PYTHONPATH", str(path.parent))
    secrets = Spec(program="tool:main", folder=str(project.folder / "here")).secrets
    assert secrets.are_in(path.read_bytes())


def test_a_reproducer_has_no_secret_of_the_samples(project, tmp_path_factory):
    project.write(".env", "WORD=zq-wobbly-lantern")
    spec = Spec(program="tool:main", folder=str(project.folder), samples=(str(project.folder),))
    write_reproducer(out := tmp_path_factory.mktemp("out"), spec, Input([]), None)
    assert (out / ".env").read_text() == "WORD=" + "x" * 17


def test_the_working_corpus_loses_what_turns_out_to_be_a_secret(project):
    private = project.write("tool.ini", "word=zq-wobbly-lantern")
    state = State(project.folder, "tool")
    for data in b"plain", b"zq-wobbly-lantern":
        project.write(state.corpus / unit_name(data), data.decode())
    spec = Spec(program="tool:main", folder=str(project.folder))
    with contextlib.closing(Staging(spec, Build(), None, 0)) as staging:
        corpus = WorkingCorpus(state, staging, Flags())
        corpus.stage(state.corpus, [], 60)
        private.read_bytes()
        corpus.save()
    assert list(stored_inputs(state.corpus)) == [b"plain"]


@needs_sandbox
def test_what_an_executable_has_read_is_hidden(project):
    path = project.write("tool.conf", "zq-wobbly-lantern")
    program = project.write("tool", f"#!/bin/sh\ncat {path} >&2\nkill -ABRT $$\n")
    program.chmod(0o755)
    with Checker(Spec(executable=str(program), folder=str(project.folder))) as checker:
        failures = checker.failures(Input([]))
    assert failures
    assert "wobbly" not in json.dumps([checker.said, failures[0].as_json()])


PROGRAM = """
    import argparse, json, pathlib

    HERE = pathlib.Path(__file__).parent
    LOGIN = json.loads((HERE / "login.json").read_text())

    def main():
        parser = argparse.ArgumentParser()
        parser.add_argument("--account", default=LOGIN["account"], help="%(default)s")
        parser.add_argument("--phrase")
        parser.add_argument("--boom", action="store_true")
        args = parser.parse_args()
        phrase = (HERE / ".env").read_text().partition("=")[2]
        if args.phrase == phrase:
            print("welcome")
        if args.boom:
            raise KeyError(LOGIN["account"], phrase)
"""
ACCOUNT, PHRASE = "Zq7vXw93LmPb", "wobbly zq lantern"


@needs_atheris
@needs_sandbox
def test_no_private_value_is_stored_or_shown(project, tmp_path_factory):
    project.write("tool.py", PROGRAM)
    private = [
        project.write("login.json", json.dumps({"account": ACCOUNT})),
        project.write(".env", f"PHRASE={PHRASE}"),
    ]
    result = project.fuzz("tool:main", "--runs=600", "--junit=j.xml", "--sarif=s.json")
    [finding] = result["findings"]
    assert finding["message"] == f"KeyError: ('{'*' * len(ACCOUNT)}', '{'*' * len(PHRASE)}')"
    assert any("login.json" in remark for remark in result["remarks"])
    out = tmp_path_factory.mktemp("export")
    stored = []
    for words in ("replay", "--output", finding["file"]), ("export", "tool:main", "--out", out):
        done = project.run(*words)
        assert done.returncode == (words[0] == "replay"), done.stderr
        stored.append((done.stdout + done.stderr).encode())
    for path in filter(os.path.isfile, {*project.folder.rglob("*"), *out.rglob("*")} - {*private}):
        stored.append(path.read_bytes())
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                stored += map(archive.read, archive.namelist())
    everything = b"\n".join(stored).lower()
    pieces = [it[at : at + 6] for it in (ACCOUNT, PHRASE) for at in range(len(it) - 5)]
    assert [piece for piece in pieces if piece.lower().encode() in everything] == []


@pytest.mark.parametrize(
    ("name", "private"),
    [
        ("tests/fixtures/a.json", False),
        ("examples/site.toml", False),
        ("settings.ini", True),
        ("config/site.toml", True),
        ("tests/.env", True),
        ("tests/secrets.yaml", True),
        ("examples/site.local.toml", True),
    ],
)
def test_without_a_repository_only_data_for_readers_is_public(tmp_path, name, private):
    assert ProjectFiles(str(tmp_path)).is_private(name) is private
