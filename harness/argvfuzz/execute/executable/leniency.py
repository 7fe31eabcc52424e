"""Lets clang build what was written for gcc."""

import os
import re
import subprocess
import sys

# Clang makes errors of these, where gcc warns or says nothing.
_ONLY_WARNINGS = (
    "implicit-function-declaration",
    "implicit-int",
    "int-conversion",
    "incompatible-function-pointer-types",
    "return-type",
    "return-mismatch",
    "c++11-narrowing",
    "register",
    "reserved-user-defined-literal",
    "enum-constexpr-conversion",
    "non-pod-varargs",
)
# Both compilers warn of these alike, and configure scripts learn from them what a header declares.
_TELLING = ("implicit-function-declaration", "int-conversion", "incompatible-pointer-types")
_UNKNOWN = re.compile(r"error: (?:unknown argument:?|unsupported option) '(-[fm-][^']+)'")
_UNKNOWN_VALUE = re.compile(r"error: unsupported argument '([^']+)' to option '-?(f[^']+=)'")
_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".C")
_GCC_FLAGS = ("-fsanitize=address", "-g", "-fno-omit-frame-pointer", "-fno-lto", "-w")


def without_errors(words: list[str]) -> list[str]:
    """A project's `-Werror` was meant for another compiler's warnings."""
    first = ["-Wno-unknown-warning-option", *(f"-Wno-error={it}" for it in _ONLY_WARNINGS)]
    if "-Werror" in words:
        first += [f"-Werror={it}" for it in _TELLING]
        first.append("-Wno-error=incompatible-pointer-types-discards-qualifiers")
    return [*first, *(_as_warning(word) for word in words if word != "-Werror")]


def _as_warning(word: str) -> str:
    name = word.removeprefix("-Werror=")
    if name != word and name not in _TELLING:
        return f"-W{name}"
    return "-pedantic" if word == "-pedantic-errors" else word


def compile_with(clang: list[str], words: list[str], flags: list[str], gcc: str) -> int:
    """Run clang on a project's `words` and our `flags`. What it lacks is dropped or left to gcc."""
    source = sys.stdin.buffer.read() if "-" in words else None
    done = _run([*clang, *words, *flags], source)
    said = os.fsdecode(done.stderr) if done.returncode else ""
    unknown = {*_UNKNOWN.findall(said), *(f"-{b}{a}" for a, b in _UNKNOWN_VALUE.findall(said))}
    if unknown := unknown.intersection(words):
        _remark(f"clang doesn't know {' '.join(sorted(unknown))}, so that is left out.")
        words = [word for word in words if word not in unknown]
        done = _run([*clang, *words, *flags], source)
    sources = [word for word in words if word.endswith(_SOURCES) and os.path.isfile(word)]
    refused = [it for it in sources if _is_refused(done.stderr, it, len(sources))]
    if done.returncode and refused and _compiles_by(gcc, clang, words, flags, refused):
        _remark(f"only gcc can compile {' '.join(refused)}, so that gives no coverage.")
        return 0
    sys.stderr.buffer.write(done.stderr)
    return done.returncode if done.returncode >= 0 else 1


def _is_refused(said: bytes, source: str, sources: int) -> bool:
    is_named = sources == 1 or os.fsencode(f"{source}:") in said
    return is_named and bool(re.search(rb"errors? generated", said))


def _compiles_by(
    gcc: str, clang: list[str], words: list[str], flags: list[str], sources: list[str]
) -> bool:
    """For what clang has never had, such as nested functions."""
    import shutil
    import tempfile

    if not shutil.which(gcc) or not {"-E", "-S", "-M", "-MM", "-fsyntax-only"}.isdisjoint(words):
        return False
    known = [it for it in words if not it.startswith("-Wno-error=")]  # They are clang's names.
    if "-c" in words:
        return not _run([gcc, *known, *_GCC_FLAGS]).returncode
    named = (word for before, word in zip(["", *known], known, strict=False) if before != "-o")
    options = [word for word in named if not word.startswith("-o") and not word.endswith(_SOURCES)]
    with tempfile.TemporaryDirectory(prefix="argvfuzz-") as folder:
        objects = {source: f"{folder}/{number}.o" for number, source in enumerate(sources)}
        for source, made in objects.items():
            if _run([gcc, *options, *_GCC_FLAGS, "-c", source, "-o", made]).returncode:
                return False
        return not _run([*clang, *(objects.get(it, it) for it in words), *flags]).returncode


def _run(command: list[str], source: bytes | None = None) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, input=source, stderr=subprocess.PIPE, close_fds=False)


def _remark(text: str) -> None:
    print(f"{os.path.basename(sys.argv[0])}: {text}", file=sys.stderr)
