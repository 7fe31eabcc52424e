"""Samples that only some programs need. An input that uses one carries it."""

import functools
import io
import json
import os
import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from argvfuzz.execute.samples import FILES


class Sample(NamedTuple):
    signs: str  # A pattern for what a program that needs it says in its help.
    contents: str | Callable[[], bytes]
    suffixes: str = ""  # Others of the same format.


def _database() -> bytes:
    import sqlite3

    database = sqlite3.connect(":memory:")
    database.executescript(
        "pragma page_size = 512;"
        "create table items (id integer primary key, name text, count);"
        "insert into items values (1, 'a', 2), (2, null, 1.5);"
        "create table a (a, b); insert into a values ('a', 1), ('{\"a\": 1}', x'ff');"
    )
    return database.serialize()


def _tar() -> bytes:
    import tarfile

    member = tarfile.TarInfo("inner.txt")
    member.size = len(b"inner\n")
    return member.tobuf(tarfile.USTAR_FORMAT) + b"inner\n".ljust(3 * tarfile.BLOCKSIZE, b"\0")


def _sound() -> bytes:
    import wave

    data = io.BytesIO()
    with wave.open(data, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(range(32)))
    return data.getvalue()


_NOTEBOOK = {
    "cells": [
        {"cell_type": "markdown", "metadata": {}, "source": ["# Title"]},
        {
            "cell_type": "code",
            "execution_count": 1,
            "metadata": {},
            "source": ["x = 1"],
            "outputs": [{"output_type": "stream", "name": "stdout", "text": ["1\n"]}],
        },
    ],
    "metadata": {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}},
    "nbformat": 4,
    "nbformat_minor": 2,
}
_CATALOG = (
    'msgid ""\nmsgstr ""\n"Language: de\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
    '"PO-Revision-Date: 2020-01-02 03:04+0000\\n"\n'
    '"Plural-Forms: nplurals=2; plural=(n != 1);\\n"\n\n'
    '#: sample.py:1\n#, python-format\nmsgid "a %s"\nmsgstr "b %s"\n\n'
    'msgid "one"\nmsgid_plural "many"\nmsgstr[0] "eins"\nmsgstr[1] "viele"\n'
)

SAMPLES = {
    "sample.db": Sample(r"sqlite|database|db", _database, ".sqlite .sqlite3"),
    "sample.ipynb": Sample(r"ipynb|notebooks?|jupyter", json.dumps(_NOTEBOOK) + "\n"),
    "sample.po": Sample(r"pot?|gettext|catalogs?|translations?", _CATALOG, ".pot"),
    "sample.jsonl": Sample(r"jsonl|ndjson|newline-delimited", '{"a": 1}\n{"a": "b", "c": []}\n'),
    "sample.tsv": Sample(r"tsv|tab-(delimited|separated)", "name\tcount\na\t2\nb\t\n"),
    "sample.tar": Sample(r"tar|tarballs?|archives?", _tar),
    "sample.wav": Sample(r"wav|audio|sound", _sound),
    "sample.c": Sample(
        r"c\+\+|cpp|compiler|preprocessor",
        "#include <stdio.h>\n#define N 2\n\n/* A sample. */\nint main(void) {\n"
        '    if (N > 1) puts("a");\n    return 0;\n}\n',
        ".h .cc .cpp",
    ),
    "sample.js": Sample(
        r"javascript|js|typescript",
        '// A sample.\nfunction area(w, h = 2) {\n  return w > 0 ? [w * h] : {a: "b"};\n}\n',
        ".ts .mjs",
    ),
    "sample.css": Sample(r"s?css|stylesheets?", "a, .b > #c { color: #102030; margin: 1px }\n"),
    "sample.sh": Sample(r"bash|shell script", '#!/bin/sh\nfor a in 1 2; do echo "$a"; done\n'),
    "sample.env": Sample(r"dotenv|\.env", '# A sample.\nNAME=a\nexport PAIR="${NAME} b"\n'),
    "sample.in": Sample(r"requirements", "a==1.2\nb[c]>=2; python_version > '3'  # why\n"),
    "sample.j2": Sample(
        r"jinja2?",
        "{% for a in items %}{{ a | upper }}{% endfor %}{{ name }}\n",
        ".jinja",
    ),
    "sample.diff": Sample(
        r"patch(es)?",
        "--- a/folder/inner.txt\n+++ b/folder/inner.txt\n@@ -1 +1,2 @@\n inner\n+outer\n",
        ".patch",
    ),
    "sample.log": Sample(r"log ?files|logs", "2020-01-02 03:04:05 INFO a\n03:04:06 ERROR b=1\n"),
    "sample.svg": Sample(
        r"svg", '<svg xmlns="http://www.w3.org/2000/svg" width="2"><path d="M0 0L1 1z"/></svg>\n'
    ),
    "sample.tex": Sample(
        r"(la)?tex", "\\documentclass{article}\n\\begin{document}\nA $b^2$.\n\\end{document}\n"
    ),
    "sample.bib": Sample(r"bib(tex)?", "@book{a,\n  author = {B, C and D},\n  year = 2020\n}\n"),
    "sample.srt": Sample(r"srt|subtitles?", "1\n00:00:01,000 --> 00:00:02,500\nText\n\n"),
    "sample.ics": Sample(
        r"ics|i?calendars?",
        "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:a\nDTSTART:20200102T030405Z\nSUMMARY:b\n"
        "END:VEVENT\nEND:VCALENDAR\n",
    ),
    "sample.eml": Sample(r"eml|mbox|e-?mails?", "From: a@example.invalid\nSubject: b\n\nText\n"),
}
# The same for those that every input finds.
_BUILT_IN_SIGNS = {
    **{f"sample.{it}": it for it in ("json", "toml", "csv", "xml", "html", "sql", "zip")},
    "sample.py": r"py|python|pep ?\d+|docstrings?|imports",
    "sample.yaml": r"ya?ml",
    "sample.md": r"md|markdown",
    "sample.rst": r"rst|restructuredtext",
    "sample.ini": r"ini",
    "sample.png": r"png|images?",
    "sample.gz": r"gz|gzip",
}
_SIGNS = {name: sample.signs for name, sample in SAMPLES.items()} | _BUILT_IN_SIGNS
_SAME_FORMAT = {".yml": ".yaml", ".cfg": ".ini", ".conf": ".ini", ".htm": ".html", ".pyi": ".py"}
_SAME_FORMAT |= {
    other: os.path.splitext(name)[1]
    for name, it in SAMPLES.items()
    for other in it.suffixes.split()
}


@functools.cache
def contents_of(name: str) -> bytes:
    contents = SAMPLES[name].contents
    try:
        return contents.encode() if isinstance(contents, str) else contents()
    except ImportError:  # Python can be built without sqlite3.
        return b""


def suffix_of(name: str) -> str:
    """The usual suffix of the file's format."""
    suffix = os.path.splitext(name)[1].lower()
    return _SAME_FORMAT.get(suffix, suffix)


def sample_like(name: str) -> bytes | None:
    """A valid file of the format that a name suggests."""
    sample = "sample" + suffix_of(name)
    return contents_of(sample) if sample in SAMPLES else FILES.get(sample)


def mentioned_in(text: str) -> Counter[str]:
    """How often a text speaks of each sample's format."""
    lower = text.lower()
    found = {name: re.findall(rf"(?<![a-z])(?:{it})\b", lower) for name, it in _SIGNS.items()}
    return Counter({name: len(places) for name, places in found.items() if places})
