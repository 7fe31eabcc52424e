"""Whether contents are well formed, in the format that their name or their looks suggest.

Libraries are imported on first use, so that a worker never loads one before its target does.
"""

import ast
import configparser
import functools
import io
import json
import re
import tomllib
import warnings
import zlib
from collections.abc import Callable

from argvfuzz.mutation import formats
from argvfuzz.mutation.contents.samples import suffix_of

_CONTROL = re.compile(r"[\0-\x08\x0e-\x1a\x1c-\x1f]")
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_MOST_UNPACKED = 1 << 24
# For contents whose name says nothing. The first that matches the start is the format.
_LOOKS = {
    ".png": re.escape(_PNG_SIGNATURE),
    ".zip": rb"PK\x03\x04",
    ".gz": rb"\x1f\x8b",
    ".db": rb"SQLite format 3\0",
    ".wav": rb"RIFF....WAVE",
    ".tar": rb".{257}ustar",
    ".html": rb"\s*<(?i:!doctype html|html|body|head|div|p|h[1-6]|table|ul|a)[\s>]",
    ".xml": rb"\s*<(\?xml|[A-Za-z][\w:.-]*(>|/>|\s+[\w:.-]+=))",
    ".ini": rb"([#;][^\n]*\n|\s)*+\[[A-Za-z][^\n\]\[,]*\]\r?\n\s*[\w.-]+ *[=:]",
    ".jsonl": rb"\{[^\n]*\}\r?\n\{",
    ".json": rb'\s*(\{\s*("|\}|\Z)|\[\s*([\[{"\]]|\Z|(-?[\d.]+|true|false|null)\s*(,|\]\s*\Z)))',
    ".yaml": rb"(%YAML[^\n]*\n)?---\r?\n(?!.*\n---\r?\n)|[\w-]+:\r?\n +(- |[\w-]+:\s)",
    ".py": rb"#![^\n]*python|(.*\n)?(def \w+\([^\n]*:\r?\n|from [\w.]+ import )",
    ".sql": rb"\s*(?i:select\s.*\bfrom|create table|insert into)\s",
}
_C_QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|/\*.*?\*/"""
_SQL_QUOTED = r"""'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?\*/"""


def is_valid_part(name: str, data: bytes) -> bool:
    """`name` is a file's, or `STDIN`. In a format that is unknown, text that decodes is enough."""
    return is_valid_as(format_of(name, data), data)


def format_of(name: str, data: bytes) -> str:
    """The format's usual suffix, or "" if it is unknown."""
    suffix = suffix_of(name)
    if suffix in _TEXT_CHECKS or suffix in _BINARY_CHECKS:
        return suffix
    start = data[:4096].removeprefix(b"\xef\xbb\xbf")
    found = next((it for it, looks in _LOOKS.items() if re.match(looks, start, re.DOTALL)), "")
    return ".toml" if found == ".ini" and is_valid_as(".toml", data) else found


@functools.lru_cache(maxsize=64)
def is_valid_as(suffix: str, data: bytes) -> bool:
    try:
        if suffix in _BINARY_CHECKS:
            return _BINARY_CHECKS[suffix](data)
        text = data.decode("utf-8-sig")
        return not _CONTROL.search(text) and _TEXT_CHECKS.get(suffix, _any_text)(text)
    except Exception:  # Parsers refuse with all from LookupError to RecursionError.
        return False


def parse_python(source: str | bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source)


def _any_text(text: str) -> bool:
    return True


def _read_by(parse: Callable[[str], object]) -> Callable[[str], bool]:
    def check(text: str) -> bool:
        parse(text)
        return True

    return check


def _preserved(name: str) -> Callable[[str], bool]:
    return lambda text: formats.load(name).accepts(text.encode())


def _compile(text: str) -> None:
    """The parser alone lets a `return` outside a function through."""
    with warnings.catch_warnings(action="ignore"):
        compile(text, "<contents>", "exec", dont_inherit=True)


def _read_yaml(text: str) -> None:
    """A tag is the program's to know, so no value is built."""
    import yaml

    list(yaml.compose_all(text, yaml.SafeLoader))


def _read_ini(text: str) -> None:
    configparser.RawConfigParser(allow_no_value=True).read_string(text)


def _read_json_lines(text: str) -> None:
    for line in filter(str.strip, text.split("\n")):
        json.loads(line)


def _has_whole_tags(text: str) -> bool:
    """HTML may leave elements open, but no tag or comment."""
    text = re.sub(r"(?is)<!--.*?-->|<(script|style)\b.*?</\1\s*>", "", text)
    rest = re.sub(r"""<(?!!--)[A-Za-z/!?](?:=\s*"[^"]*"|=\s*'[^']*'|[^<>"])*+>""", "", text)
    return not re.search(r"<[A-Za-z/!?]", rest)


def _balanced(quoted: str, openers: str) -> Callable[[str], bool]:
    """For a language with no parser at hand: its brackets, strings and comments all end."""

    def check(text: str) -> bool:
        opened: list[str] = []
        for mark in re.findall(rf"[][(){{}}]|{openers}", re.sub(f"(?s){quoted}", " ", text)):
            if mark in "([{":
                opened.append(mark)
            elif not opened or opened.pop() + mark not in ("()", "[]", "{}"):
                return False
        return not opened

    return check


def _is_png(data: bytes) -> bool:
    at, kind = len(_PNG_SIGNATURE), b""
    while at < len(data):
        end = at + 8 + int.from_bytes(data[at : at + 4])
        if zlib.crc32(data[at + 4 : end]).to_bytes(4) != data[end : end + 4]:
            return False
        at, kind = end + 4, data[at + 4 : at + 8]
    return data.startswith(_PNG_SIGNATURE) and kind == b"IEND"


def _is_gzip(data: bytes) -> bool:
    stream = zlib.decompressobj(wbits=31)
    return len(stream.decompress(data, _MOST_UNPACKED)) == _MOST_UNPACKED or stream.eof


def _is_zip(data: bytes) -> bool:
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        is_vast = sum(it.file_size for it in archive.infolist()) > _MOST_UNPACKED
        return is_vast or archive.testzip() is None


def _is_tar(data: bytes) -> bool:
    import tarfile

    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        return all(it.offset_data + it.size <= len(data) for it in archive)


def _is_sound(data: bytes) -> bool:
    import wave

    with wave.open(io.BytesIO(data)) as sound:
        size: int = sound.getnframes() * sound.getnchannels() * sound.getsampwidth()
    return size < len(data)


def _is_database(data: bytes) -> bool:
    import sqlite3

    database = sqlite3.connect(":memory:")
    try:
        if data:  # An empty file is an empty database.
            database.deserialize(data)
        return database.execute("pragma quick_check").fetchall() == [("ok",)]
    finally:
        database.close()


_TEXT_CHECKS: dict[str, Callable[[str], bool]] = {
    ".py": _read_by(_compile),
    ".json": _preserved("json"),
    ".ipynb": _preserved("json"),
    ".jsonl": _read_by(_read_json_lines),
    ".yaml": _read_by(_read_yaml),
    ".toml": _read_by(tomllib.loads),
    ".ini": _read_by(_read_ini),
    ".csv": _preserved("csv"),
    ".xml": _preserved("xml"),
    ".svg": _preserved("xml"),
    ".html": _has_whole_tags,
    ".sql": _balanced(_SQL_QUOTED, r"""['"`]|/\*"""),
    ".c": _balanced(rf"{_C_QUOTED}|//[^\n]*", r'"|/\*'),
    ".js": _balanced(rf"{_C_QUOTED}|//[^\n]*|`[^`]*`", r"`|/\*"),
    ".css": _balanced(_C_QUOTED, r'"|/\*'),
    ".md": _any_text,
    ".rst": _any_text,
}
_BINARY_CHECKS: dict[str, Callable[[bytes], bool]] = {
    ".png": _is_png,
    ".gz": _is_gzip,
    ".zip": _is_zip,
    ".tar": _is_tar,
    ".wav": _is_sound,
    ".db": _is_database,
}
