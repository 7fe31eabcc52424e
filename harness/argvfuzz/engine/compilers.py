"""Finds a C compiler that can add libFuzzer's coverage, and runs it.

`python -m argvfuzz.engine.compilers` exits 1 if there is none.
"""

import importlib.util
import os
import shutil
import sys
import sysconfig
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from subprocess import STDOUT

from argvfuzz.errors import UserError
from argvfuzz.execute.child import run
from argvfuzz.execute.processes import python_environment

# Comparison tracing is left out: in mypyc's C it sees reference counts, not words.
COVERAGE = ("-fsanitize-coverage=inline-8bit-counters,pc-table",)
ASAN = ("-fsanitize=address", "-fno-omit-frame-pointer", "-gline-tables-only")
_SHARED = ("-fPIC", "-fno-plt", "-fno-semantic-interposition")


@dataclass(frozen=True)
class Compiler:
    name: str
    command: tuple[str, ...]


@dataclass(frozen=True)
class Workshop:
    """A folder in which extensions are made, until `cancel` is set."""

    compiler: Compiler
    folder: Path
    cancel: threading.Event

    def compile_extension(self, name: str, sources: dict[str, list[str]]) -> None:
        """Compile each source with its own flags, and link them as `native/<name>.so`."""
        cc = self.compiler.command
        common = [*_SHARED, "-DNDEBUG", f"-I{sysconfig.get_path('include')}", "-c"]

        def compile_source(source: str) -> str:
            self.run([*cc, *common, *sources[source], "-O2", "-w", source, "-o", f"{source}.o"])
            return f"{source}.o"

        largest_first = sorted(sources, key=lambda source: -(self.folder / source).stat().st_size)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(compile_source, largest_first))
        (self.folder / "native").mkdir(exist_ok=True)
        self.run([*cc, "-shared", "-Wl,-Bsymbolic", *objects, "-o", f"native/{name}.so"])

    def run(self, command: list[str]) -> None:
        environment = python_environment(os.environ)
        ended = run(command, environment, self.folder, stderr=STDOUT, cancel=self.cancel)
        if ended.status != 0:
            output = ended.out[-3000:].decode(errors="replace").strip()
            raise UserError(f"the native build failed:\n{output}")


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
        return run([clang, *flags, "-c", "probe.c"], cwd=folder).status == 0


if __name__ == "__main__":
    sys.exit(find_compiler(asan=False) is None)
