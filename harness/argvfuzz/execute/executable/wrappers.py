"""`argvfuzz-cc`, `argvfuzz-c++` and `argvfuzz-rustc`: each runs a compiler with our flags.

A configure script starts them hundreds of times, so they import next to nothing.
"""

import os
import sys

from argvfuzz.execute.executable.leniency import compile_with, without_errors
from argvfuzz.execute.executable.linking import Flavour, find_program, give_up, runtime

_WRAPPED = (
    "main",
    "_exit",
    "_Exit",
    "getopt",
    "__posix_getopt",
    "getopt_long",
    "getopt_long_only",
    "argp_parse",
    "stat",
    "stat64",
    "lstat",
    "lstat64",
    "opendir",
    "read",
    "exit",
    "sigaction",
    "signal",
    "__sysv_signal",
)
_WRAPPED_IN_RUST = (*_WRAPPED, "memcmp", "bcmp", "_Unwind_RaiseException")
# As built-ins these would be expanded in place, where no hook sees them.
_COMPARING = ("memcmp", "bcmp", "strcmp", "strncmp", "strcasecmp", "strncasecmp", "strstr")
_CLANG_FLAGS = (
    "-fsanitize=address",
    "-fsanitize-coverage=inline-8bit-counters,trace-cmp",
    "-g",
    "-fno-omit-frame-pointer",
    "-fno-optimize-sibling-calls",
    "-fno-lto",
    *(f"-fno-builtin-{name}" for name in _COMPARING),
    # The checked copies of the C library's functions hide faults from the sanitizer.
    "-Wp,-U_FORTIFY_SOURCE",
    "-Qunused-arguments",
)
# The sanitizer needs dynamic linking, a finding needs symbols, and a shared library gets the
# sanitizer's functions from the program that loads it.
_DROPPED = ("-static", "-static-pie", "-pie", "-s")
_DROPPED_FOR_LINKER = ("--no-undefined", "-z,defs", "-zdefs", "-s", "-S", "--strip-all", "-pie")
_MAKES_NO_PROGRAM = (
    "-c",
    "-S",
    "-E",
    "-M",
    "-MM",
    "-fsyntax-only",
    "-shared",
    "--shared",
    "-r",
    "-nostdlib",
    "-nostartfiles",
    "-nodefaultlibs",
    "c-header",
    "c++-header",
)
_LLVM_FLAGS = (
    "-sanitizer-coverage-level=3",
    "-sanitizer-coverage-inline-8bit-counters",
    "-sanitizer-coverage-trace-compares",
    "-max-loads-per-memcmp=0",
    "-max-loads-per-memcmp-opt-size=0",
)
_DEFAULT_OPTIONS = "-Wl,--defsym=__asan_default_options=argvfuzz_asan_options"
# Where vm.mmap_rnd_bits is 32, one start in four would put a movable program just where the
# sanitizer of clang 16 and earlier then puts its heap.
_FIXED_ADDRESS = "-no-pie"
_OLDEST_RUST = 81
_INSTALL_CLANG = "On Debian or Ubuntu: apt install clang libclang-rt-dev llvm"


def cc() -> None:
    _become_clang(cxx=False)


def cxx() -> None:
    _become_clang(cxx=True)


def _become_clang(*, cxx: bool) -> None:
    clang = find_program("clang", _INSTALL_CLANG)
    mode, words, gcc = ["--driver-mode=g++"] * cxx, sys.argv[1:], "g++" if cxx else "gcc"
    if all(word.startswith("-") and word != "-" for word in words):  # A question, such as -v.
        os.execv(clang, [clang, *mode, *words])
    words, flags = without_errors([*filter(None, map(_kept, words))]), [*_CLANG_FLAGS]
    if not _makes_program(words):
        sys.exit(compile_with([clang, *mode], words, flags, gcc))
    if cxx:
        # In its C++ mode clang links the sanitizer's `new`, which ends the program where the
        # usual one throws std::bad_alloc.
        parts = (["-xc++", word, "-xnone"] if word.endswith(".c") else [word] for word in words)
        words, flags = [word for part in parts for word in part], [*flags, "-lstdc++", "-lm"]
    # The runtime comes first, so that `main` is still found in a library that follows.
    linking = ["-Xlinker", runtime(clang, Flavour.C), _wrapping(_WRAPPED), _DEFAULT_OPTIONS]
    sys.exit(compile_with([clang, *linking], words, [*flags, _FIXED_ADDRESS], gcc))


def _makes_program(words: list[str]) -> bool:
    files = [word for word in words if word == "-" or not word.startswith("-")]
    precompiles = all(file.endswith((".h", ".hpp", ".gch", ".pch")) for file in files)
    return not precompiles and not any(word in _MAKES_NO_PROGRAM for word in words)


def _kept(word: str) -> str:
    if not word.startswith("-Wl,"):
        return "" if word in _DROPPED else word
    word += ","
    for flag in _DROPPED_FOR_LINKER:
        word = word.replace(f",{flag},", ",")
    return "" if word == "-Wl," else word[:-1]


def _wrapping(names: tuple[str, ...]) -> str:
    return "-Wl," + ",".join(f"--wrap={name}" for name in names)


def rustc() -> None:
    """Cargo gives the compiler as the first word. Without one it stands for `rustc` itself."""
    words = sys.argv[1:]
    named = words and not words[0].startswith(("-", "+", "@")) and not words[0].endswith(".rs")
    compiler = find_program(words.pop(0) if named else "rustc", "See https://rustup.rs.")
    if words == ["-vV"]:
        # Cargo builds everything again when this text changes, as it must with another wrapper.
        status = os.spawnv(os.P_WAIT, compiler, [compiler, *words])
        print("argvfuzz: coverage")
        sys.exit(status)
    is_question = any(word.startswith("--print") for word in words)
    if is_question or all(word.startswith("-") for word in words):
        os.execv(compiler, [compiler, *words])
    _require_recent(compiler)
    os.execv(compiler, [compiler, *words, *(f"-C{option}" for option in _rust_options(words))])


def _require_recent(compiler: str) -> None:
    """An older standard library takes its words from the C library, and not from `main`."""
    import subprocess

    said = subprocess.run([compiler, "-V"], capture_output=True, text=True).stdout
    minor = said.partition(" 1.")[2].partition(".")[0]
    if minor.isdigit() and int(minor) < _OLDEST_RUST:
        give_up(f"Rust 1.{_OLDEST_RUST} or later is needed, and this is {said.strip()}.")


def _rust_options(words: list[str]) -> list[str]:
    if not all(target.endswith("-linux-gnu") for target in _values("--target", words)):
        give_up("only a target that ends in -linux-gnu can be built for fuzzing.")
    types = set(_values("--crate-type", words)) or {"bin"}
    for_the_build = "proc-macro" in types or any(
        name.startswith("build_script_") for name in _values("--crate-name", words)
    )
    options = []
    if not for_the_build:
        options += ["passes=sancov-module", *(f"llvm-args={flag}" for flag in _LLVM_FLAGS)]
        has_lines = any(word.endswith(("debuginfo=1", "debuginfo=2")) for word in words)
        options += ["strip=none", *([] if has_lines or "-g" in words else ["debuginfo=1"])]
    if types - {"lib", "rlib", "staticlib"}:
        compiler = find_program("cc", "On Debian or Ubuntu: apt install gcc")
        if for_the_build or "bin" not in types:
            return [*options, f"link-arg={runtime(compiler, Flavour.STUBS)}"]
        linked = (runtime(compiler, Flavour.RUST), _wrapping(_WRAPPED_IN_RUST), "-lc")
        options += [f"link-arg={word}" for word in linked]
    return options


def _values(flag: str, words: list[str]) -> list[str]:
    separate = [words[at + 1] for at, word in enumerate(words[:-1]) if word == flag]
    attached = [word.partition("=")[2] for word in words if word.startswith(f"{flag}=")]
    return [value for each in separate + attached for value in each.split(",")]
