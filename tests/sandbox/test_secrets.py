import base64
import os
import zipfile

import pytest

from argvfuzz.execute.variables import Secrets
from tests.project import needs_atheris, needs_sandbox

TOKEN, OTHER, KEY = "tok_Zq7vXw93LmPb", "oth_Hh28KkdWq1", "key_Uu55RrtYe0"

PROGRAM = """
    import os, pathlib, sys, click

    @click.command()
    @click.option("--token", default=os.environ.get("TOKEN"), show_default=True)
    @click.option("--other", default=os.environ.get("OTHER"), show_default=True)
    @click.option("--boom", is_flag=True)
    def main(token, other, boom):
        mine = os.environ["TOKEN"]
        os.write(2, mine.encode() + b"\\n")
        if token == mine.upper() or token == mine[3:]:
            print("so close")
        texts = [mine, mine.upper(), os.environ.get("OTHER"), os.environ["MODE"]]
        for name in ("allowed", "key"):
            try:
                texts.append(pathlib.Path({home!r}, name).read_text())
            except OSError:
                pass
        if boom:
            raise KeyError(texts)
"""


@pytest.mark.parametrize(
    "shown",
    [TOKEN, TOKEN.upper(), TOKEN[5:11], base64.b64encode(f"me:{TOKEN}".encode()).decode()[4:24]],
)
def test_a_piece_of_a_secret_is_hidden(monkeypatch, shown):
    monkeypatch.setenv("TOKEN", TOKEN)
    monkeypatch.setenv("SHORT", "1")
    secrets = Secrets(["TOKEN", "SHORT", "PLAIN=visible"])
    message = {"texts": [f"1 visible {shown}."], "count": 1}
    assert secrets.hide_in(message) == {"texts": [f"1 visible {'*' * len(shown)}."], "count": 1}


@needs_atheris
@needs_sandbox
def test_no_secret_is_stored_or_shown(project, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "key").write_text(KEY)
    (home / "allowed").write_text("readable")
    project.write("tool.py", PROGRAM.format(home=str(home)))
    project.write("pyproject.toml", '[tool.argvfuzz]\nenv = ["MODE=plainly"]')
    env = {**os.environ, "HOME": str(home), "TOKEN": TOKEN, "OTHER": OTHER}
    target = ["tool:main", "--env=TOKEN", f"--allow-read={home}/allowed"]

    [finding] = project.fuzz(*target, "--runs=600", env=env)["findings"]
    stars = "*" * len(TOKEN)
    assert finding["message"] == f"KeyError: ['{stars}', '{stars}', None, 'plainly', 'readable']"
    stored = []
    for words in ("replay", finding["file"]), ("promote", finding["file"]), ("export", *target):
        done = project.run(*words, *["--out=out"] * (words[0] == "export"), env=env)
        assert done.returncode == (words[0] == "replay"), done.stderr
        stored.append((done.stdout + done.stderr).encode())
    for path in filter(os.path.isfile, project.folder.rglob("*")):
        stored.append(path.read_bytes())
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                stored += map(archive.read, archive.namelist())
    everything = b"\n".join(stored).lower()
    pieces = [it[at : at + 6] for it in (TOKEN, OTHER, KEY) for at in range(len(it) - 5)]
    assert [piece for piece in pieces if piece.lower().encode() in everything] == []
    assert not list(project.folder.rglob("allowed"))

    del env["TOKEN"]
    unset = project.run("replay", finding["file"], env=env)
    assert (unset.returncode, "TOKEN is not set" in unset.stderr) == (2, True)
