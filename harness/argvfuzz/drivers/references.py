"""Passages of the user's documents and example folders that are about a function."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

_DOCUMENT_CHARACTERS = 6000
_LARGEST_EXAMPLE = 1 << 20
_BEFORE, _AFTER = 25, 20
_TOP_LEVEL = re.compile(r"[A-Za-z_@]")


@dataclass(frozen=True)
class References:
    documents: Sequence[Path] = ()
    folders: Sequence[Path] = ()
    suffixes: tuple[str, ...] = ()

    def documentation(self, name: str) -> str:
        """Short documents whole; of long ones, the paragraphs that name it and those after."""
        share = _DOCUMENT_CHARACTERS // max(1, len(self.documents))
        passages = []
        for path in self.documents:
            text = _read(path)
            if len(text) > share:
                paragraphs = re.split(r"\n\s*\n", text)
                word = re.compile(rf"\b{re.escape(name)}\b")
                naming = [place for place, part in enumerate(paragraphs) if word.search(part)]
                kept = sorted({place + step for place in naming for step in range(3)})
                text = "\n\n".join(paragraphs[n] for n in kept if n < len(paragraphs)) or text
            passages.append(text[:share].strip())
        return "\n\n".join(passages)

    def uses(self, name: str, count: int) -> list[str]:
        """The code around calls, one call from each file before a second from any."""
        call = re.compile(rf"^\s+(?![\s*#]|/[/*]).*\b{re.escape(name)}\s*\(|=.*\b{name}\s*\(")
        found = []
        for path, text in self._examples:
            if name in text:
                lines = text.splitlines()
                calls = [
                    number
                    for number, line in enumerate(lines)
                    if call.search(line) and not re.search(rf"\bdef {name}\b", line)
                ]
                cuts = dict.fromkeys(_cut(lines, number) for number in calls[:count])
                found += [(rank, f"From {path.name}:\n{cut}") for rank, cut in enumerate(cuts)]
        return [use for _, use in sorted(found, key=lambda pair: (pair[0], len(pair[1])))[:count]]

    @cached_property
    def _examples(self) -> list[tuple[Path, str]]:
        return [(path, _read(path)) for folder in self.folders for path in self._files(folder)]

    def _files(self, folder: Path) -> Iterator[Path]:
        if folder.is_file():
            yield folder
        for parent, children, names in os.walk(folder):
            children[:] = sorted(child for child in children if not child.startswith("."))
            for path in (Path(parent, name) for name in sorted(names)):
                wanted = path.suffix in self.suffixes and path.is_file()
                if wanted and path.stat().st_size <= _LARGEST_EXAMPLE:
                    yield path


def _cut(lines: list[str], call: int) -> str:
    """The function that holds a line, or as much of it as is near."""
    first, last = max(0, call - _BEFORE), min(len(lines), call + _AFTER)
    start = next((n for n in range(call, first, -1) if _TOP_LEVEL.match(lines[n])), first)
    end = next((n for n in range(call + 1, last) if _TOP_LEVEL.match(lines[n])), last)
    return "\n".join(line[:200] for line in lines[start:end]).strip("\n")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")
