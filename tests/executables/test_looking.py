"""From a run to what it missed, and from a finding to its cause."""

import pytest

from argvfuzz.inputs.codec import encode, encode_input
from argvfuzz.inputs.input import Input
from argvfuzz.report import compiled_lines
from argvfuzz.targets.naming import resolve
from tests.executables.building import build, needs
from tests.project import needs_sandbox

pytestmark = [needs_sandbox, needs("clang")]

LIBRARY = """\
int sign(int n)
{
    if (n > 2)
        return 1;
    return -1;
}
"""
PROGRAM = """\
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
int sign(int);
static int peek(const char *block, int at, int typed, int outside)
{
    return block[at];
}
int main(int argc, char **argv)
{
    if (argc == 4)
        return peek(malloc(1), argv[1][1], getchar(), creat(argv[3], 0600));
    if (sign(argc) < 0)
        exit(3);
    return puts("never");
}
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("looking")
    (folder / "sign.c").write_text(LIBRARY)
    (folder / "main.c").write_text(PROGRAM)
    build(folder / "sign.c", folder / "libsign.so", "-shared", "-fPIC")
    return build(
        folder / "main.c", folder / "tool", f"-L{folder}", "-lsign", f"-Wl,-rpath,{folder}"
    )


@needs("readelf")
def test_the_lines_that_a_corpus_misses_in_a_program_and_its_library(program, tmp_path):
    (tmp_path / "input").write_bytes(encode(["a"]))
    lines = compiled_lines.measure(resolve(str(program)), [tmp_path / "input"])
    missed = {it.name: [it.text[n - 1].strip() for n in sorted(it.missed)] for it in lines.files}
    assert missed["sign.c"] == ["return 1;"]
    assert {"return block[at];", 'return puts("never");'} <= set(missed["main.c"])
    assert "exit(3);" not in missed["main.c"]
    assert (lines.replayed, lines.fatal) == (1, 0)


@needs("gdb")
def test_gdb_stops_at_the_fault_in_the_sandbox(program, project):
    outside = project.folder / "outside"
    given = Input(["$\n'", "", str(outside)], stdin=b"A")
    (project.folder / "input").write_bytes(encode_input(given))
    words = ["replay", "input", f"--target={program}"]
    done = project.run(*words, "--gdb", input="info args\n")
    assert "\nat = 10\ntyped = 65\noutside = -1\n" in done.stdout
    assert not outside.exists()
    assert "Use --gdb" in project.run(*words, "--pdb").stderr


def test_the_output_has_names_in_place_of_addresses(program, project):
    (project.folder / "input").write_bytes(encode(["a\n", "", ""]))
    shown = project.run("replay", "input", f"--target={program}", "--output").stdout
    assert f"heap-buffer-overflow at peek {program.parent}/main.c:7\n" in shown
    assert "+0x" not in shown.partition("ERROR")[2].replace("malloc", "")
