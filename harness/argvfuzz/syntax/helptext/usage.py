"""The usage lines of a help text, such as `tool add [-f] [--mode M] (fast|slow) FILE...`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from argvfuzz.syntax.helptext.options import FLAG, Listed, choices_in, options_in, split
from toolgrammar.schema import SWITCHES, Mode

_BLOCK = re.compile(r"^ *(?:usage\b:?|synopsis:?$)\s*?( *\S.*(?:\n.+)*)", re.I | re.M)
_ANY_OPTIONS = re.compile(r"\W*(\w+[ _-])?(options?|opts|flags|switches)\W*", re.IGNORECASE)
_DEEPEST = 8


@dataclass(frozen=True)
class Positional:
    """An operand, or a word that stands for itself."""

    name: str  # Without its brackets.
    required: bool
    repeats: bool = False
    choices: tuple[str, ...] = ()
    bare: bool = False  # In small letters: a command word to docopt, and a name to argparse.
    description: str = ""


@dataclass
class Usage:
    """One way to call the program. Of alternatives, only the first counts as required."""

    text: str  # Without the program's name.
    positionals: list[Positional] = field(default_factory=list)
    options: list[Listed] = field(default_factory=list)
    required: set[str] = field(default_factory=set)  # Flags.
    any_options: bool = False  # It has `[options]` or the like.


def usages(text: str, known: Mapping[str, Listed]) -> list[Usage]:
    """`known` gives the options of the text's tables by their flags."""
    found = [Usage(pattern) for block in _BLOCK.findall(text) for pattern in _patterns(block)]
    for usage in found:
        _read(usage.text, usage, known, required=True, depth=0)
    return found


def _patterns(block: str) -> list[str]:
    first, *others = block.splitlines()
    program, _, rest = first.strip().partition(" ")
    patterns = [rest]
    for line in others:
        word, _, rest = re.sub(r"(?i)^\s*(or|usage):?\s", "", line).strip().partition(" ")
        if word == program:
            patterns.append(rest)
        elif re.match(r"\s+[\[<({]|\s{8,}\S+( \S+)*$", line):
            patterns[-1] += line
        else:
            break
    return [" ".join(re.sub(r"\s\s+(#|[A-Z][a-z]+ ).*", "", each).split()) for each in patterns]


def _read(text: str, usage: Usage, known: Mapping[str, Listed], required: bool, depth: int) -> None:
    words = split(text)
    while words and depth < _DEEPEST:
        word = words.pop(0)
        body = word.removesuffix("...")
        count = len(usage.positionals)
        if word == "|":
            required = False
        elif FLAG.match(body):
            head = " ".join([body, *_values(body, words, known, depth)])
            options = [known.get(it.flags[0], it) for it in _options(head, known)]
            usage.options += options
            usage.required.update(it.flags[0] for it in options[:1] if required)
        elif _ANY_OPTIONS.fullmatch(body) and (depth or not body.isalpha() or body.isupper()):
            usage.any_options = True
        elif choices := choices_in(body):
            needed = required and body[0] != "["
            usage.positionals.append(Positional(body.strip("[]()"), needed, choices=choices))
        elif re.fullmatch(r"\[.*\]|\(.*\)|\{.*\}", body):
            inner = re.sub(r"\|(?=[-\[])", " | ", body[1:-1])
            _read(inner, usage, known, required and body[0] != "[", depth + 1)
        elif name := body.strip("<>-"):
            bare = re.fullmatch(r"[a-z][\w-]*", body) is not None
            if not (depth and usage.positionals and usage.positionals[-1].name == name):
                usage.positionals.append(Positional(name, required, bare=bare))
        if word != body and usage.positionals and _repeats_operand(body, text, count, usage):
            usage.positionals[-1] = replace(usage.positionals[-1], repeats=True)


def _values(flag: str, words: list[str], known: Mapping[str, Listed], depth: int) -> list[str]:
    """Takes the flag's values off the words that follow it."""
    if not words or re.match(r"[|.]|\[?-\D", words[0]) or not FLAG.fullmatch(flag):
        return []
    if flag in known:
        count = 0 if Mode.NONE in known[flag].modes else known[flag].arity or 1
    else:
        count = int(depth > 0 or (words[0].isupper() and (flag[1] == "-" or len(flag) == 2)))
    count += bool(count) and words[1:2] == [f"[{words[0]} ...]"]
    values, words[:count] = words[:count], []
    return values


def _repeats_operand(body: str, text: str, before: int, usage: Usage) -> bool:
    """Whether the dots after `body` belong to the last operand, and not to an option."""
    last = usage.positionals[-1].name
    return len(usage.positionals) > before or last in (body or text)


def _options(head: str, known: Mapping[str, Listed]) -> Iterator[Listed]:
    """A word with one dash is a cluster, a long flag, or a letter with its value's name."""
    letters = head[1:]
    if head in known or not letters.isalnum() or len(letters) < 2:
        yield from options_in(head.replace("|-", ", -"))
    elif re.fullmatch(r"[A-Z][a-z]{4,}", letters) and list(letters) != sorted(letters):
        yield from (replace(it, guessed=True) for it in options_in(f"{head[:2]}<{head[2:]}>"))
    elif len(letters) < 4 or not letters.islower() or list(letters) == sorted(set(letters)):
        yield from (Listed((f"-{letter}",), SWITCHES, head, guessed=True) for letter in letters)
    else:
        yield from (replace(it, guessed=True) for it in options_in(head))
