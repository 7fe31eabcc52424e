"""An executable's options and words, from its tables, its help and its strings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from argvfuzz.inputs.input import text_of
from argvfuzz.mutation.argv.vocabulary import Option, Takes
from argvfuzz.observe.runtime_log import Entry, Tag
from argvfuzz.syntax.declared import FLAG, Declared, from_help, switch, undeclared_operands
from argvfuzz.syntax.guessing import guess, unique

_TAKES = (Takes.NOTHING, Takes.VALUE, Takes.ATTACHED, Takes.VALUE)  # By getopt's has_arg.
_DASH_SUFFICES = 4
_LONG_FLAG = re.compile(r"--[a-z][a-z0-9]{1,15}(?:-[a-z0-9]{1,12}){0,4}(?![a-z0-9])")
_QUOTED = re.compile(r"""["'`]([^"'`\s]{1,40})["'`]""")
_MOST_FLAGS = 300
_LONGEST_TOKEN = 32


def tables_in(log: Iterable[Entry]) -> list[tuple[Entry, ...]]:
    tables: list[list[Entry]] = []
    for entry in log:
        if entry.tag == Tag.TABLE:
            tables.append([])
        elif entry.tag == Tag.OPTION and tables:
            tables[-1].append(entry)
    return [tuple(table) for table in tables if table]


def from_table(table: Iterable[Entry], help_text: str) -> Declared:
    """The table says what there is, and the help what the values mean."""
    described = from_help(help_text)
    by_flag = {flag: option for option in described.options for flag in option.flags}
    flags: dict[object, list[str]] = {}
    forms: dict[object, tuple[Takes, str]] = {}
    for entry in table:
        takes, name = _TAKES[entry.detail & 3], text_of(entry.first)
        key = (entry.site or name, takes)
        dashes = "-" if entry.detail & _DASH_SUFFICES else "--"
        spellings = [f"-{chr(entry.site)}"] * bool(entry.site) + [dashes + name] * bool(name)
        flags.setdefault(key, []).extend(spellings)
        forms.setdefault(key, (takes, text_of(entry.second)))
    options = []
    for each, (takes, value_name) in forms.items():
        names = unique(flags[each])
        known = next((by_flag[it] for it in names if it in by_flag), None)
        if takes is Takes.NOTHING:
            options.append(switch(names))
        elif known and known.takes is not Takes.NOTHING:
            options.append(replace(known, flags=names, takes=takes, count=1))
        else:
            options.append(Option(names, takes, guess(f"{' '.join(names)} {value_name}")))
    return Declared([it for it in options if it.flags], described.operands or undeclared_operands())


def tokens_in(strings: Iterable[str], is_script: bool) -> list[str]:
    """The strings that are too short to be messages."""
    texts = (it for text in strings for it in (_QUOTED.findall(text) if is_script else [text]))
    short = (it for it in texts if len(it) <= _LONGEST_TOKEN and it.count(" ") < 2)
    return list(unique(it for it in short if not re.search(r"%[-.\d*lz]*[sdcuxfg]|.\n", it)))


def flags_in(strings: Iterable[str], tokens: Iterable[str]) -> Iterator[str]:
    """Rust and Go put nothing between one string and the next, so flags are also cut out."""
    whole = (token for token in tokens if FLAG.fullmatch(token.rstrip("=")))
    cut = (flag for text in strings for flag in _LONG_FLAG.findall(text))
    yield from unique(whole, cut)[:_MOST_FLAGS]
