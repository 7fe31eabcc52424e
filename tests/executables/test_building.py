import os
import subprocess

from argvfuzz.execute.executable.files import has_runtime, is_movable
from argvfuzz.execute.executable.libraries import unwatched
from tests.executables.building import build, compiler, needs


@needs("clang")
def test_a_program_by_itself_is_as_usual_whatever_its_build_asks_for(tmp_path):
    (tmp_path / "twice.c").write_text("int twice(int *n) { return 2 * *n; }\n")
    (tmp_path / "main.c").write_text(
        "#include <stdio.h>\n#include <stdlib.h>\nint twice(int *);\n"
        'int main(int n, char **v) { return !malloc(1) + puts(getenv("WORD")), twice(&n); }\n'
    )
    build(tmp_path / "twice.c", tmp_path / "libtwice.so", "-shared", "-fPIC", "-Wl,-O1,-z,defs")
    flags = ["-static", "-s", "-std=c89", f"-L{tmp_path}", "-ltwice", f"-Wl,-rpath,{tmp_path}"]
    program = build(tmp_path / "main.c", tmp_path / "main", *flags)
    done = subprocess.run([program, "a"], env={"WORD": "hello"}, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (4, "hello\n", "")
    assert has_runtime(str(program))


def cc_with(tmp_path, *words):
    variables = os.environ | {"PATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    command = [*compiler("cc"), *words]
    return subprocess.run(command, env=variables, capture_output=True, text=True)


def test_a_missing_clang_or_runtime_says_what_to_install(tmp_path):
    done = cc_with(tmp_path, "a.c")
    assert (done.returncode, "apt install clang" in done.stderr) == (2, True)
    (tmp_path / "clang").write_text('#!/bin/sh\necho "$@" >&2\n[ "$1" != -fsanitize=address ]\n')
    (tmp_path / "clang").chmod(0o755)
    done = cc_with(tmp_path, "a.c")
    assert (done.returncode, "apt install libclang-rt" in done.stderr) == (2, True)
    assert cc_with(tmp_path, "--version").stderr == "--version\n"
    assert "--wrap" not in cc_with(tmp_path, "-c", "a.c").stderr


FOR_GCC = """\
#include <string.h>
int same(int n) { n = n; if (n) return; return 0; }
int main(void) { %s return same(0); }
"""


@needs("clang")
def test_flags_that_are_meant_for_gcc_stop_no_build(tmp_path):
    (source := tmp_path / "a.c").write_text(FOR_GCC % "")
    flags = ["-Wall", "-Werror", "-Werror=unused", "-Wlogical-op", "-fconserve-stack", "-pie"]
    program = build(source, tmp_path / "a", *flags)
    assert not is_movable(str(program))
    # A configure script must still learn that a function is not declared.
    source.write_text(FOR_GCC % "undeclared();")
    done = subprocess.run(
        [*compiler("cc"), "-Werror", "-fsyntax-only", source], capture_output=True
    )
    assert (done.returncode, b"undeclared" in done.stderr) == (1, True)


@needs("clang")
@needs("gcc")
def test_what_only_gcc_compiles_is_left_to_it(tmp_path):
    (nested := tmp_path / "n.c").write_text(
        "int f(int n) { int g(void) { return n; } return g(); }"
    )
    (main := tmp_path / "main.c").write_text("int f(int); int main(void) { return f(7); }")
    command = [*compiler("cc"), main, nested, "-o", tmp_path / "a"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert f"only gcc can compile {nested}, so that gives no coverage" in done.stderr
    assert subprocess.run([tmp_path / "a"]).returncode == 7
    nested.write_text("no C at all")
    assert subprocess.run([*compiler("cc"), "-c", nested], capture_output=True).returncode == 1


@needs("clang")
def test_a_library_of_the_project_without_coverage_is_told_of(tmp_path):
    (source := tmp_path / "one.c").write_text("int one(void) { return 1; }\n")
    for folder in "lib/.libs", "tools", "other":
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "Makefile").touch()
    ours = build(source, tmp_path / "lib/.libs/libone.so.1.0", "-shared", "-fPIC")
    plain = tmp_path / "other/libone.so.1"
    subprocess.run(["clang", "-shared", source, "-o", plain], check=True)
    program = str(tmp_path / "tools/tool")
    (remark,) = unwatched(program, [str(plain), "/bin/sh"])
    assert remark.endswith(f"--env LD_LIBRARY_PATH={ours.parent}")
    assert not list(unwatched(program, [str(ours)]))
