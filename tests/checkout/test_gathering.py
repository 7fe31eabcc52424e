"""What is taken from a project, and what is not."""

import ast
import itertools
import subprocess
import textwrap

import pytest

from argvfuzz.checkout.gathering import gather
from argvfuzz.checkout.material import load
from argvfuzz.checkout.real_code import pieces_of
from argvfuzz.inputs.input import Input


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(textwrap.dedent(text).lstrip("\n").encode())


def commit(folder):
    subprocess.run("git init -q && git add -A", shell=True, cwd=folder, check=True)


def taken(folder, files):
    write(folder, files)
    return gather(str(folder), {"tool"}, clock=lambda: 0).material


def inputs(material):
    return [it.given for it in material.examples]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README.md", "Run:\n\n```sh\n$ tool build --fast 'a b'  # why\nDone\n```\n"),
        ("README.md", "\ufeff```\r\nuv run tool build \\\r\n  --fast 'a b' > log\r\n```\r\n"),
        ("README.md", "Run:\n\n    python -m tool build --fast 'a b' | head\n"),
        ("README.md", "- Run:\n\n    ```bash\n    ./tool build --fast 'a b'\n    ```\n"),
        ("README", "Just type `tool build --fast 'a b'`, or `tool [options] FILE...`."),
        ("docs/use.rst", "Use\n~~~~~\n\nRun::\n\n  $ tool build --fast 'a b'\n\nNext\n"),
        ("docs/use.rst", ".. code-block:: console\n   :name: x\n\n   tool build --fast 'a b'\n"),
        ("docs/use.adoc", "[source]\n----\ntool build --fast 'a b'\n----\n"),
        ("man/tool.1", ".TH TOOL 1\n.PP\n\\fBtool\\fR build \\-\\-fast \\(aqa b\\(aq\n"),
        ("tests/build.sh", "\"$TOOL\" build --fast 'a b' 2>&1 || exit 1\nother --slow\n"),
        ("tests/test_a.py", "def test():\n    run(['tool', 'build', '--fast', 'a b'])\n"),
        ("tests/test_a.py", "def test():\n    runner.invoke(cli, \"build --fast 'a b'\")\n"),
        ("tests/test_a.py", "def test(it):\n    it.run('build', '--fast', 'a b')\n"),
        ("tests/test_a.py", "CASES = [('build', '--fast', 'a b')]\n"),
    ],
)
def test_a_line_is_found_however_it_is_shown(name, text, tmp_path):
    assert inputs(taken(tmp_path, {name: text})) == [Input(["build", "--fast", "a b"])]


def test_a_session_gives_stdin_variables_and_earlier_commands(tmp_path):
    page = """
        ```console
        $ tool init
        $ echo one | MODE=x tool add
        ```
        ```sh
        cat rows.csv | tool count
        ```
        """
    material = taken(tmp_path, {"README.md": page})
    added = Input(["add"], stdin=b"one\n", env={"MODE": "x"})
    assert inputs(material)[:3] == [Input(["init"]), added, added.replace(before=[["init"]])]
    assert material.examples[3].stdin == "rows.csv"


def test_a_test_gives_its_line_the_files_that_it_writes(tmp_path):
    test = '''
        def test(tmp_path):
            """A docstring is no document,
            however long."""
            config = tmp_path / "tool.toml"
            config.write_text(dedent("""
                [tool]
                level = 2
            """))
            with open("notes/a.txt", "w") as file:
                file.write("note")
            runner.invoke(cli, ["-c", str(config)], input="y", env={"A": "b"})
            assert parse("def f():\\n    pass\\n")
        '''
    material = taken(tmp_path, {"tests/test_a.py": test})
    files = {"tool.toml": b"[tool]\nlevel = 2\n", "notes/a.txt": b"note"}
    assert Input(["-c", "tool.toml"], files, b"y", {"A": "b"}) in inputs(material)
    constants = [(it.name, it.suffix) for it in material.documents if not it.is_file]
    assert constants == [("tool.toml", ".toml"), ("notes/a.txt", ".txt"), ("", ".py")]
    material.save(tmp_path / "saved")
    again = load(str(tmp_path / "saved"))
    assert (again.examples, again.documents) == (material.examples, material.documents)


def test_a_block_has_its_format_and_the_name_that_the_page_gives_it(tmp_path):
    page = "Put this in `.toolrc.yml`:\n\n```yaml\na: 1\n```\n\n```\n[main]\nname = a b\n```\n"
    blocks = [it for it in taken(tmp_path, {"README.md": page}).documents if not it.is_file]
    assert [(it.name, it.suffix) for it in blocks] == [(".toolrc.yml", ".yaml"), ("", ".ini")]


@pytest.mark.parametrize("has_repository", [True, False])
def test_nothing_private_or_ignored_is_taken(has_repository, tmp_path):
    write(tmp_path, {"README.md": "`tool --open`", ".gitignore": "drafts/\nlocal.py\n"})
    write(
        tmp_path, {"drafts/a.md": "`tool --hidden`", "local.py": "hidden", "tests/.env": "hidden"}
    )
    (tmp_path / "link.md").symlink_to("drafts/a.md")
    if has_repository:
        commit(tmp_path)
        write(tmp_path, {"tests/untracked.json": "hidden"})
    write(tmp_path, {"untracked.json": "hidden", "tests/tokens.json": "hidden"})
    found = gather(str(tmp_path), {"tool"}, clock=lambda: 0)
    assert inputs(found.material) == [Input(["--open"])]
    assert [it for it in found.material.documents if b"hidden" in it.data] == []
    assert "that git doesn't track" in str(found)


def test_a_home_folder_is_no_project(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert taken(tmp_path, {"README.md": "`tool -a`"}).summary() == ""


def test_reading_ends_on_time_with_something_from_each_folder(tmp_path):
    write(tmp_path, {f"tests/{it}/{n}.md": str(n) for it in "ab" for n in range(100)})
    ticks = itertools.count(0, 0.01)
    found = gather(str(tmp_path), {"tool"}, clock=lambda: next(ticks))
    assert next(ticks) < 2
    assert "what there was time for" in str(found)
    assert {"tests/a/0.md", "tests/b/0.md"} <= found.material.files.keys()


def test_files_that_cannot_be_parsed_are_passed_over(tmp_path):
    files = {
        "tests/test_a.py": "def (:\n",
        "tests/test_b.py": "a = " + "+".join(["'b'"] * 3000),
        "tests/test_c.py": "run(['-\\ud800', '\\0'])\nrun(['--a=\\ud800'])",
        "pyproject.toml": "project = 1",
        "README.md": "```\ntool 'open\ntool $$(a\ntool \0\n",
    }
    material = taken(tmp_path, files)
    assert [it for it in material.examples if not it.is_guess] == []
    material.save(tmp_path / "saved")


def test_the_pieces_of_a_module_are_small_valid_and_whole():
    methods = "".join(f"    @wrap\n    def m{n}(self):\n        return {n}\n\n" for n in range(200))
    pieces = pieces_of(f"import a\n\n@wrap\nclass A(B):\n{methods}last = 1\n".encode())
    nodes = [node for piece in pieces for node in ast.walk(ast.parse(piece))]
    assert sum(isinstance(it, ast.FunctionDef) and len(it.decorator_list) for it in nodes) == 200
    assert max(map(len, pieces)) < 4000
