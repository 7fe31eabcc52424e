"""Faults that only the project's own material reaches. No comparison gives a checksum away."""

import shutil
import subprocess
import zlib

from tests.project import needs_atheris, needs_sandbox

pytestmark = [needs_atheris, needs_sandbox]

TOOL = """
    import argparse, os, sys, zlib

    def check(text, checksum, error):
        if zlib.crc32(text.encode(errors="replace")) == checksum:
            raise error

    def read(path):
        try:
            with open(path, errors="replace") as file:
                return file.read()
        except (OSError, ValueError):
            sys.exit("no file")

    def piped():
        return sys.stdin.buffer.read().decode(errors="replace")

    def main():
        parser = argparse.ArgumentParser()
        commands = parser.add_subparsers(dest="command", required=True)
        commands.add_parser("build")
        commands.add_parser("lint").add_argument("file")
        commands.add_parser("drop").add_argument("name")
        commands.add_parser("greet").add_argument("name")
        convert = commands.add_parser("convert")
        convert.add_argument("--route-table", action="store_true")
        merge = commands.add_parser("merge")
        merge.add_argument("--key", default="")
        merge.add_argument("file")
        it = parser.parse_args()
        if it.command == "build":
            check(read("tool.toml"), {config}, KeyError)
        elif it.command == "lint":
            check(read(it.file), {constant}, IndexError)
        elif it.command == "drop":
            check(it.name, {word}, OverflowError)
        elif it.command == "greet":
            check(it.name + os.environ.get("MOOD", "") + piped(), {example}, LookupError)
        elif it.command == "merge":
            check(it.key + read(it.file), {line}, ZeroDivisionError)
        elif it.route_table:
            check(piped(), {fixture}, AttributeError)
"""
TEXTS = {
    "config": '[tool]\nflavour = "quince"\n',
    "constant": "def quince():\n    return 7\n",
    "word": "medlar",
    "example": "quincesunnyhello\n",
    "line": "medlarleft,right\n",
    "fixture": "default via somewhere\n",
}


def checkout(project):
    sums = {name: zlib.crc32(text.encode()) for name, text in TEXTS.items()}
    project.write("tool.py", TOOL.format(**sums))
    lines = "tool merge --key medlar examples/rows.csv\n\ntool drop medlar\n"
    project.write("README.md", f"```toml\n{TEXTS['config']}```\n\n```sh\n{lines}```\n")
    project.write("examples/rows.csv", "left,right\n")
    project.write("tests/test_lint.py", f"SOURCE = {TEXTS['constant']!r}\n")
    project.write("tests/fixtures/linux/route_table-v6.out", TEXTS["fixture"])
    for number in range(50):
        project.write(f"tests/fixtures/linux/other-{number}.out", f"other {number}\n")
    subprocess.run("git init -q && git add -A", shell=True, cwd=project.folder, check=True)


def raised(result):
    return {finding["exception"] for finding in result["findings"]}


def test_each_thing_is_offered_where_it_is_read_and_replays_without_the_checkout(project):
    checkout(project)
    result = project.fuzz("tool:main", "--runs=500", "--skip=drop", "--skip=greet")
    assert raised(result) == {"KeyError", "IndexError", "ZeroDivisionError", "AttributeError"}
    for folder in "tests", "examples":
        shutil.rmtree(project.folder / folder)
    (project.folder / "README.md").unlink()
    replayed = project.run("replay", *(it.with_suffix("") for it in project.records()))
    assert all(name in replayed.stdout for name in raised(result))


def test_no_project_leaves_the_example_alone_to_find_its_fault(project):
    checkout(project)
    project.write("untracked.txt", "hello\n")
    example = "--example=MOOD=sunny greet quince < untracked.txt"
    done = project.run("run", "tool:main", "--runs=200", "--seed=1", "--no-project", example)
    assert "from the project" not in done.stderr
    assert "LookupError" in done.stdout
    assert len(project.records()) == 1


def test_an_executable_gets_the_lines_of_its_manual_page(project):
    script = '#!/bin/sh\n[ "$(echo "$2" | cat - "$3" | cksum)" = "{}" ] && kill -SEGV $$\nexit 0\n'
    checksum = subprocess.check_output(["cksum"], input="medlar\n# Rows\n", text=True).strip()
    project.write("tool", script.format(checksum)).chmod(0o755)
    project.write("docs/rows.md", "# Rows\n")
    project.write("docs/tool.1", ".TH TOOL 1\n.B tool \\-k medlar rows.md\n")
    done = project.run("run", "./tool", "--runs=200", "--seed=1", "--fail-fast")
    assert "from the project: 1 command line and 2 documents" in done.stderr
    assert "SIGSEGV" in done.stdout
