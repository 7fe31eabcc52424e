"""What an executable's file tells without being run."""

import functools
import mmap
import os
import re
import struct
from collections.abc import Iterator

from argvfuzz.errors import UserError
from argvfuzz.observe.crashes import GO, NODE, RUST

SERVER_VARIABLE = "ARGVFUZZ_FORK_SERVER_1"

_ELF = b"\x7fELF\2\1"  # 64 bits, little-endian.
_MOVABLE = b"\3\0"  # ET_DYN.
_MARKS = {RUST: [b"RUST_BACKTRACE"], GO: [b"GOTRACEBACK"], NODE: [b"NODE_OPTIONS", b"libnode.so"]}
_SECTION = struct.Struct("<I20xQQ")
_STRING = re.compile(rb"[\t\n\x20-\x7e]{2,}")
# The sanitizer pads the strings of the program, and not its own.
_PADDED_STRING = re.compile(rb"(?<![^\0])[\t\n\x20-\x7e]{2,}(?=\0{16})")
_LARGEST_READ = 4 << 20


def has_runtime(path: str) -> bool:
    """Whether one of our compilers has built it. Raises UserError if another release's has."""
    data = _mapped(behind_wrapper(path))
    if data[:4] != _ELF[:4] or data.find(SERVER_VARIABLE[:-1].encode()) < 0:
        return False
    if data.find(SERVER_VARIABLE.encode() + b"\0") < 0:
        raise UserError(f"{path} was built by another release of argvfuzz. Build it again.")
    return True


def has_coverage(path: str) -> bool:
    """For a library, which has no runtime of its own."""
    return _mapped(path).find(b"__sancov_cntrs") >= 0


def has_sanitizer(path: str) -> bool:
    return is_compiled(path) and _mapped(behind_wrapper(path)).find(b"__asan_init") >= 0


def is_movable(path: str) -> bool:
    """Whether the kernel chooses its address."""
    return _mapped(behind_wrapper(path))[16:18] == _MOVABLE


def behind_wrapper(path: str) -> str:
    """In a build tree, libtool puts a script in the place of a program that has libraries."""
    folder, name = os.path.split(path)
    real = os.path.join(folder, ".libs", name)
    return real if os.path.isfile(real) and b"libtool" in _mapped(path)[:500] else path


def strings_of(path: str) -> list[str]:
    """The texts among a compiled program's constants; a script's whole source."""
    data = _mapped(behind_wrapper(path))
    if data[: len(_ELF)] != _ELF:
        return [data[:_LARGEST_READ].decode(errors="replace")]
    pattern = _PADDED_STRING if data.find(b"__asan_register_") >= 0 else _STRING
    return [text.decode() for section in _constants(data) for text in pattern.findall(section)]


def is_compiled(path: str) -> bool:
    return _mapped(behind_wrapper(path))[:4] == _ELF[:4]


def is_script(path: str) -> bool:
    return _mapped(behind_wrapper(path))[:2] == b"#!"


def is_shell_script(path: str) -> bool:
    return bool(re.match(rb"#! *\S*/(env +)?(ba|da)?sh\b", _mapped(behind_wrapper(path))[:200]))


@functools.cache
def has_language(path: str, language: str) -> bool:
    """Whether the runtime of Rust, Go or Node is in a program, or is a script's interpreter."""
    data = _mapped(behind_wrapper(path))
    if data[:2] == b"#!":
        return language == NODE and b"node" in data[:200].partition(b"\n")[0]
    return data[:4] == _ELF[:4] and any(data.find(mark) >= 0 for mark in _MARKS[language])


def way_to_coverage(path: str) -> str:
    """Nothing for a program that none of our compilers could build."""
    if is_script(path) or has_language(path, GO) or has_language(path, NODE):
        return ""
    rust = has_language(path, RUST)
    return f"For coverage, build it with argvfuzz-{'rustc' if rust else 'cc or argvfuzz-c++'}."


def _constants(data: mmap.mmap | bytes) -> Iterator[bytes]:
    try:
        table, size, count, names_at = struct.unpack_from("<Q10xHHH", data, 0x28)
        sections = [_SECTION.unpack_from(data, table + size * index) for index in range(count)]
        names = sections[names_at][1]
    except (struct.error, IndexError):  # A packed program has no sections.
        return
    for name, offset, length in sections:
        if data[names + name : names + name + 8] == b".rodata\0":
            yield data[offset : offset + min(length, _LARGEST_READ)]


def _mapped(path: str) -> mmap.mmap | bytes:
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if size else b""
    except OSError as error:
        raise UserError(f"{path} can't be read: {error.strerror}.") from error
