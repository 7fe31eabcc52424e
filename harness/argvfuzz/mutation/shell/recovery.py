"""Works out which recipe made a string. A saved input holds the string alone."""

import functools
import heapq
import itertools
import re
import shlex
from collections.abc import Iterator, Sequence

from argvfuzz.mutation.shell.deeds import DEEDS
from argvfuzz.mutation.shell.joinings import JOININGS, PLACE, PREFIXES, Joining
from argvfuzz.mutation.shell.recipes import Recipe, Respelling
from argvfuzz.mutation.shell.spellings import SPELLINGS, Spelled, quote

SIMPLE_COMMAND = re.compile(r"[\w./][\w@%+=:,./-]*(?: (?:[\w@%+=:,./-]+|'[\w .,:-]+'))*?", re.ASCII)

_MOST_TRIES = 400
_INNER = (*(step for steps in DEEDS.values() for step in steps), *PREFIXES)
# With its literal parts, and whether it is a prefix. Of two that fit, the longer says more.
_STEPS = [
    (step, list(dict.fromkeys(PLACE.split(step.template)[::2])), step not in JOININGS)
    for step in sorted((*JOININGS, *_INNER), key=lambda it: -len(it.template))
]
_SETUPS = re.compile(r"\A(?:v\d+=(?:[^;']|'[^']*')*; )*")
_PATTERNS = {
    "LINE": "(?P<LINE>.+)",
    "'LINE'": r"'(?P<SINGLE>(?:[^']|'\\'')+)'",
    '"LINE"': r'"(?P<DOUBLE>(?:[^"\\]|\\.)+)"',
    "$'LINE'": r"\$'(?P<ANSI>(?:[^'\\]|\\.)+)'",
}


def recipe_of(script: str, argvs: Sequence[Sequence[str]]) -> Recipe | None:
    """One that gives the script, from one of the argvs or from any simple command under a deed."""
    # What is left of the script, the shortest first, and the steps that were taken off it.
    waiting = [(0, 0, script, Recipe((), ""))]
    seen = set()
    for _ in range(_MOST_TRIES):
        if not waiting:
            break
        _, _, text, outer = heapq.heappop(waiting)
        bare = text if outer.prefixes else _SETUPS.sub("", text)
        for recipe in _cores(bare, outer, argvs):
            if recipe.script() == script:
                return recipe
        for step, literals, is_prefix in _STEPS:
            if (is_prefix or not outer.prefixes) and all(it in text for it in literals):
                line, harmless = _taken_off(step, bare if is_prefix else text, outer.harmless)
                if line and (line, harmless, is_prefix) not in seen:
                    seen.add((line, harmless, is_prefix))
                    inner = _with(outer, step, is_prefix, harmless)
                    heapq.heappush(waiting, (len(line), len(seen), line, inner))
    return None


def _with(outer: Recipe, step: Joining, is_prefix: bool, harmless: str) -> Recipe:
    if is_prefix:
        return outer._replace(prefixes=(step, *outer.prefixes), harmless=harmless)
    return outer._replace(joinings=(step, *outer.joinings), harmless=harmless)


def _cores(text: str, outer: Recipe, argvs: Sequence[Sequence[str]]) -> Iterator[Recipe]:
    under_deed = any(step not in PREFIXES for step in outer.prefixes)
    plain = [shlex.split(text)] if under_deed and SIMPLE_COMMAND.fullmatch(text) else []
    for argv in (*argvs, *plain):
        for respellings in itertools.islice(_respellings(text, tuple(argv), 0), 8):
            yield outer._replace(argv=tuple(argv), respellings=respellings)


def _respellings(text: str, argv: tuple[str, ...], index: int) -> Iterator[tuple[Respelling, ...]]:
    if index == len(argv):
        yield from [] if text else [()]
        return
    for written, steps in _writings(argv, index):
        if text.startswith(written):
            rests = _respellings(text[len(written) :], argv, index + 1)
            yield from (steps + rest for rest in rests)


@functools.lru_cache(64)
def _writings(argv: tuple[str, ...], index: int) -> list[tuple[str, tuple[Respelling, ...]]]:
    """Each way to write a word, with the gap before it. The plain one comes first."""
    found: dict[Spelled, tuple[Respelling, ...]] = {Spelled(quote(argv[index])): ()}
    for spelling, cut in itertools.product(SPELLINGS, range(min(len(argv[index]), 80))):
        respelling = Respelling(index, cut, spelling)
        found.setdefault(respelling.of(argv), (respelling,))
    start = "" if index else " "
    return [((it.gap + it.text).removeprefix(start), steps) for it, steps in found.items()]


def _taken_off(step: Joining, text: str, harmless: str) -> tuple[str, str]:
    """The line inside a step, or nothing; and the harmless command, once that is known."""
    match = _pattern(step.template, harmless).fullmatch(text)
    found = match.groupdict() if match else {}
    if "SINGLE" in found:
        line = found["SINGLE"].replace("'\\''", "'")
    elif escaped := found.get("DOUBLE") or found.get("ANSI"):
        line = re.sub(r"\\(.)", lambda it: "\n" if it[1] == "n" else it[1], escaped, flags=re.S)
    else:
        line = found.get("LINE", "")
    return line, found.get("HARMLESS", harmless)


@functools.lru_cache(1024)
def _pattern(template: str, harmless: str) -> re.Pattern[str]:
    unknown = itertools.chain(
        [f"(?P<HARMLESS>{SIMPLE_COMMAND.pattern})"], itertools.repeat("(?P=HARMLESS)")
    )
    companions = itertools.repeat(re.escape(harmless)) if harmless else unknown
    parts = [
        re.escape(part) if at % 2 == 0 else _PATTERNS.get(part) or next(companions)
        for at, part in enumerate(PLACE.split(template))
    ]
    return re.compile("".join(parts), re.ASCII | re.DOTALL)
