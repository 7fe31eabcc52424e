"""This very argvfuzz as a wheel. No index has it, so an export carries it."""

import base64
import hashlib
from importlib import metadata
from pathlib import Path

import argvfuzz
import toolgrammar
from argvfuzz.export.archive import zipped
from toolgrammar.library import bundled_folder

PACKAGES = ("argvfuzz", "toolgrammar")

_WHEEL = b"Wheel-Version: 1.0\nGenerator: argvfuzz\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def own_wheel() -> tuple[str, bytes]:
    """Its file name and its bytes."""
    distribution = metadata.distribution("argvfuzz")
    stem = f"argvfuzz-{distribution.version}"
    folders = {
        "argvfuzz": Path(argvfuzz.__file__).parent,
        "toolgrammar": Path(toolgrammar.__file__).parent,
        **{f"toolgrammar/{name}": bundled_folder(name) for name in ("grammars", "corpus")},
    }
    files = {
        f"{place}/{file.relative_to(folder)}": file.read_bytes()
        for place, folder in folders.items()
        for file in sorted(folder.rglob("*"))
        if file.is_file() and file.parent.name != "__pycache__"
    }
    for name in ("METADATA", "entry_points.txt"):
        files[f"{stem}.dist-info/{name}"] = (distribution.read_text(name) or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL
    record = f"{stem}.dist-info/RECORD"
    rows = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[record] = "".join([*rows, f"{record},,\n"]).encode()
    return f"{stem}-py3-none-any.whl", zipped(files)


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
