"""What a compared run mentions once. Workers send topics and items, which the summary joins."""

import enum
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator

from argvfuzz.inputs.quoting import counted, first_few

_MARK = "\0"
_MOST_NAMED = 12


class Topic(enum.StrEnum):
    HELP = "The two programs' help differs."
    WORDING = "The two programs word some errors differently."
    ONLY_OURS = "Only this program has {}."
    ONLY_THEIRS = "Only the other program has {}."
    VALUES = "This program takes some words that the other doesn't know."
    MENDED = "Good news: on some inputs only the other program ends in {}."
    CHANGED = "changed"
    RAN = "ran"


def remark(topic: Topic, items: Iterable[str] = ()) -> str:
    return _MARK.join(["", topic.name, *items])


def summary(remarks: Iterable[str], folder: str) -> Iterator[str]:
    """Other remarks stay as they are. Paths are shown as seen from the folder."""
    items: dict[Topic, set[str]] = defaultdict(set)
    for text in remarks:
        if text.startswith(_MARK):
            _, name, *named = text.split(_MARK)
            items[Topic[name]].update(named)
        else:
            yield text
    changed, ran = items.pop(Topic.CHANGED, set()), items.pop(Topic.RAN, set())
    yield from (it.format(first_few(sorted(items[it]), _MOST_NAMED)) for it in Topic if it in items)
    if unrun := changed - ran:
        places = first_few(list(_ranges(unrun, folder)), _MOST_NAMED)
        yield f"Changed lines that never ran, {len(unrun):,} of {len(changed):,}: {places}."
    elif changed:
        yield f"Every changed line ran ({counted(len(changed), 'statement')})."


def _ranges(places: Iterable[str], folder: str) -> Iterator[str]:
    lines: dict[str, set[int]] = defaultdict(set)
    for path, _, line in (it.rpartition(":") for it in places):
        lines[os.path.relpath(path, os.path.realpath(folder))].add(int(line))
    for path, numbers in sorted(lines.items()):
        firsts = sorted(it for it in numbers if it - 1 not in numbers)
        lasts = sorted(it for it in numbers if it + 1 not in numbers)
        for first, last in zip(firsts, lasts, strict=True):
            yield f"{path}:{first}" + f"-{last}" * (last > first)
