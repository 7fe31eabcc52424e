"""The runtime as an object file: compiled at its first use, and then kept in the user's cache."""

import os
import sys
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

_SOURCES = os.path.join(os.path.dirname(__file__), "runtime")
_PARTS = ("server.c", "comparisons.c", "hooks.c", "stacks.c", "handlers.c", "lines.c")
_FLAGS = ("-O2", "-fPIC", "-fno-builtin", "-fno-omit-frame-pointer", "-U_FORTIFY_SOURCE")


class Flavour:
    """What is compiled, for each use."""

    C = _PARTS
    RUST = ("-DARGVFUZZ_RUST", *_PARTS)
    STUBS = ("stubs.c",)


def give_up(reason: str) -> "NoReturn":
    print(f"{os.path.basename(sys.argv[0])}: {reason}", file=sys.stderr)
    sys.exit(2)


def find_program(name: str, advice: str) -> str:
    paths = [name] if os.sep in name else [os.path.join(it, name) for it in os.get_exec_path()]
    found = next((it for it in paths if os.path.isfile(it) and os.access(it, os.X_OK)), None)
    return found or give_up(f"{name} is needed, and is not on the PATH. {advice}")


def runtime(compiler: str, flavour: tuple[str, ...]) -> str:
    """A path from which this process and its children can read the object file."""
    key = zlib.crc32(repr((flavour, _FLAGS, compiler, os.stat(compiler).st_mtime)).encode())
    for name in sorted(os.listdir(_SOURCES)):
        with open(os.path.join(_SOURCES, name), "rb") as source:
            key = zlib.crc32(source.read(), key)
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    path = os.path.abspath(os.path.join(cache, "argvfuzz", "runtimes", f"{key:08x}.o"))
    if os.path.isfile(path) and os.path.getsize(path):
        return path
    code = _compile(compiler, flavour)
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(f"{path}.{os.getpid()}", "wb") as file:
            file.write(code)
        os.replace(file.name, path)
    except OSError:  # Packages are built with a home that doesn't exist.
        from argvfuzz.execute.sandbox import kernel

        descriptor = kernel.memory_file("runtime", inherited=True)
        os.write(descriptor, code)
        return f"/proc/{os.getpid()}/fd/{descriptor}"
    return path


def _compile(compiler: str, flavour: tuple[str, ...]) -> bytes:
    import subprocess
    import tempfile

    def run(*words: str, source: str = "") -> str | None:
        command = [os.path.abspath(compiler), *words, "-o", output]
        done = subprocess.run(command, input=source, cwd=_SOURCES, capture_output=True, text=True)
        return done.stderr.strip()[-2000:] if done.returncode else None

    with tempfile.TemporaryDirectory(prefix="argvfuzz-") as folder:
        output = os.path.join(folder, "runtime.o")
        probe = ("-fsanitize=address", "-xc", "-")
        if flavour is Flavour.C and (error := run(*probe, source="int main(void) { return 0; }")):
            give_up(
                f"clang can't link AddressSanitizer's runtime:\n{error}\nOn Debian or Ubuntu: "
                "apt install libclang-rt-$(clang -dumpversion | cut -d. -f1)-dev"
            )
        if error := run(*_FLAGS, "-r", "-nostdlib", *flavour):
            give_up(f"the runtime, which needs glibc's headers, did not compile:\n{error}")
        with open(output, "rb") as file:
            return file.read()
