"""Finds a C compiler that can add libFuzzer's coverage.

`python -m argvfuzz.engine.compilers` exits 1 if there is none.
"""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

# Comparison tracing is left out: in mypyc's C it sees reference counts, not words.
COVERAGE = ("-fsanitize-coverage=inline-8bit-counters,pc-table",)
ASAN = ("-fsanitize=address", "-fno-omit-frame-pointer", "-gline-tables-only")


@dataclass(frozen=True)
class Compiler:
    name: str
    command: tuple[str, ...]


def find_compiler(asan: bool) -> Compiler | None:
    clang = shutil.which("clang")
    if clang and _accepts(clang, COVERAGE + ASAN if asan else COVERAGE):
        return Compiler("clang", (clang,))
    if not asan and importlib.util.find_spec("ziglang"):
        return Compiler("zig", (sys.executable, "-m", "ziglang", "cc"))
    return None


def _accepts(clang: str, flags: tuple[str, ...]) -> bool:
    with tempfile.TemporaryDirectory(prefix="argvfuzz-") as folder:
        Path(folder, "probe.c").write_text("int probe(int *p) { return *p; }\n")
        command = [clang, *flags, "-c", "probe.c"]
        return subprocess.run(command, cwd=folder, capture_output=True).returncode == 0


if __name__ == "__main__":
    sys.exit(find_compiler(asan=False) is None)
