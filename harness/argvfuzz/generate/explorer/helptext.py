"""Reads a help text, in the manner of GNU tools, argparse, click or docopt."""

import re
from dataclasses import replace

from argvfuzz.generate.explorer.syntax import FLAG, Syntax, switch, undeclared_operands
from argvfuzz.generate.explorer.values import guess, one_of
from argvfuzz.generate.vocabulary import Operand, Option, Takes

_DECORATION = re.compile(r"\x1b\[[\d;]*m|.\x08|[│|]\s*$|^\s*│", re.MULTILINE)
_ENTRY = re.compile(r"^[ \t]*(-{1,2}\w.*?)(?:(?:\s{2,}|\t| : )(.*))?$((?:\n {6,}[^-\s].*)*)", re.M)
_INLINE = re.compile(rf"(?<![\w-])({FLAG.pattern})(=\S|[ ]<|[ ][A-Z]{{2,}}\b)?")
_USAGE = re.compile(r"usage:\s*(.*?)(?:\n\s*\n|\Z)", re.IGNORECASE | re.DOTALL)
_COMMANDS = re.compile(r"^.{0,40}commands\b.{0,30}\n+((?:[ \t]+\S.*\n\n?)+)", re.I | re.M)
_PLACEHOLDER = r"<[^>]*>|(?<![\w-])[A-Z][A-Z_]+\b"
_OPERAND = re.compile(
    rf"({_PLACEHOLDER}|(?<![\w-])[a-z][\w-]*(?: ?\| ?[a-z][\w-]*)*)[\]) ]*(\.\.\.)?"
)
_MOST_EXAMPLES = 60


def read(text: str) -> Syntax:
    text = _DECORATION.sub("", text) + "\n"
    usage = "\n".join(_USAGE.findall(text))
    options = [_option(*entry) for entry in _ENTRY.findall(text)]
    known = {flag for option in options for flag in option.flags}
    for flag, value in _INLINE.findall(text):
        if flag not in known and (flag.startswith("--") or flag in usage):
            known.add(flag)
            options.append(Option((flag,), Takes.VALUE, guess(flag)) if value else switch((flag,)))
    commands = {name: Syntax() for section in _COMMANDS.findall(text) for name in _names(section)}
    examples = [_example(line) for line in usage.splitlines()[:_MOST_EXAMPLES]]
    options = [option for option in options if option.flags]
    return Syntax(
        options, undeclared_operands(usage), commands, examples=[e for e in examples if e]
    )


def read_docopt(text: str) -> Syntax:
    """For docopt the usage patterns are the parser, so each becomes a command."""
    options = read(text).options
    words = " ".join(_USAGE.findall(text + "\n")).split()
    patterns = f" {' '.join(words)} ".split(f" {words[0]} ")[1:]
    syntax = Syntax()
    for number, pattern in enumerate(patterns):
        name = re.sub(r"(?s)^([a-z][\w-]*)?.*", r"\1", pattern, count=1)
        key = name if name and name not in syntax.commands else f"{name}#{number}"
        syntax.commands[key] = _pattern(pattern.removeprefix(name), options)
    return syntax


def _pattern(pattern: str, options: list[Option]) -> Syntax:
    bare = _required_part(pattern)
    syntax = Syntax()
    for option in options:
        if "[options]" in pattern or not {*option.flags}.isdisjoint(FLAG.findall(pattern)):
            needed = not {*option.flags}.isdisjoint(FLAG.findall(bare))
            syntax.options.append(replace(option, required=needed))
        for flag in option.flags:
            value = "" if option.takes is Takes.NOTHING else r"(?:[= ]?(?:<[^>]*>|[A-Z_]+))?"
            pattern = re.sub(rf"(?<![\w-]){flag}(?![a-z-]){value}", "", pattern)
    for word, more in _OPERAND.findall(pattern.replace("[options]", "")):
        literal = word[0].islower()
        values = one_of(re.findall(r"[\w-]+", word)) if literal else guess(word)
        least = int(word.partition("|")[0].strip() in bare)
        syntax.operands.append(Operand(values, least, None if more else 1))
    return syntax


def _option(head: str, first: str, rest: str) -> Option:
    flags = tuple(dict.fromkeys(re.findall(rf"(?<![\w<-]){FLAG.pattern}", head)))
    placeholder = FLAG.sub("", head).strip(" ,/|")
    if not placeholder:
        return switch(flags, first + rest)
    takes = Takes.MAYBE_NEXT if placeholder.startswith("[") else Takes.VALUE
    return Option(flags, takes, guess(head, " ".join((first + rest).split())))


def _names(section: str) -> list[str]:
    """The first word of each of a list's entries, which are its least indented lines."""
    entries = re.findall(r"^([ \t]+)([\w:-]*\w)", section, re.MULTILINE)
    margin = min((len(indent) for indent, _ in entries), default=0)
    return [name for indent, name in entries if len(indent) == margin and name[0].islower()]


def _example(pattern: str) -> list[str]:
    """A line that fits a usage pattern."""
    filled = re.sub(_PLACEHOLDER, lambda m: guess(m[0]).usual[0], _required_part(pattern))
    return filled.split()[1:]


def _required_part(pattern: str) -> str:
    """No optional part, and the first of any alternatives."""
    count = 1
    while count:
        pattern, count = re.subn(r"\[[^\[\]]*\]", "", pattern)
    return re.sub(r"\s*\|[^)]*|[()]|\.\.\.", "", pattern)
