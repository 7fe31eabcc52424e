import os
import subprocess

from argvfuzz.execute.executable.files import has_runtime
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
